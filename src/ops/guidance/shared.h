/* What the guidance operations have in common. */
#ifndef OPS_GUIDANCE_SHARED_H
#define OPS_GUIDANCE_SHARED_H

#include "guidance/run.h"
#include "ops/guidance/guidance.h"

enum { MS_PER_SECOND = 1000 };

typedef bool CatalogHandler(const Request *request, const Catalog *catalog, Reply *reply, Error *err);

/* Opens the catalog that the request names, runs `handler`, and closes it. */
bool with_catalog(const Request *request, CatalogHandler *handler, Reply *reply, Error *err);

/* Only opens it. */
bool open_catalog(const Request *request, Catalog *catalog, Error *err);
/* The same without reading it: see catalog_locate. */
bool locate_catalog(const Request *request, Catalog *catalog, Error *err);

/* A stored run by its number or name; from the command line, also by its file. */
bool load_run(const Request *request, Str reference, Run *run, Error *err);

/* Checks an ask, adds it to the request's suite, and says so. */
bool save_ask(const Request *request, const Catalog *catalog, Ask *ask, Reply *reply, Error *err);

/* The ids of a repeated parameter whose values are lists with commas. */
StrList given_ids(const Request *request, const char *name);

/* A user's text on one line, cut to about `bytes`. */
Str clipped(Arena *arena, Str text, size_t bytes);
/* An ask's title, or else the start of its text. */
Str ask_name(Arena *arena, const Ask *ask);

/* An object with `value`, `low`, `high` and `asks`, or nothing without evidence. */
void put_estimate(JsonWriter *json, const char *key, const Estimate *estimate);

/* Checks `concurrency`, `timeout` and `retries`. */
bool check_model_limits(const Request *request, Error *err);

/* Appends a user's text on one line, with nothing in it that could steer a terminal. */
void add_inline(Arena *arena, Buf *out, Str text);
/* Appends ids with commas between them. */
void add_ids(Buf *out, const StrList *ids);

/* A catalog's problems: a section of text, or the member `problems`. */
void add_problems(Buf *out, const Catalog *catalog);
void put_problems(JsonWriter *json, const Catalog *catalog);

/* A tally's entries, the largest first: "a (3), b (1)" for at most `limit` of them, or a list of {name, count}. */
void add_tally(Arena *arena, Buf *out, const Map *tally, size_t limit);
void put_tally(Arena *arena, JsonWriter *json, const char *key, const char *name, const Map *tally);
/* The entries themselves, in `arena`. */
MapEntry *tally_sorted(Arena *arena, const Map *tally);

#endif
