/* Turns a request's parameters into what the guidance job works with: a catalog, a stored run, ids and limits. All of
 * it lives in the request's arena. */
#ifndef OPS_GUIDANCE_REQUEST_H
#define OPS_GUIDANCE_REQUEST_H

#include "guidance/bench/runs/run.h"
#include "ops/guidance/guidance.h"

enum { MS_PER_SECOND = 1000 };

typedef bool CatalogHandler(const Request *request, const Catalog *catalog, Reply *reply, Error *err);

/* Opens the catalog that the request names, runs `handler`, and closes it. */
bool with_catalog(const Request *request, CatalogHandler *handler, Reply *reply, Error *err);
/* As catalog_open, and catalog_locate. Only the command line's request starts an MCP server. */
bool open_catalog(const Request *request, Catalog *catalog, Error *err);
bool locate_catalog(const Request *request, Catalog *catalog, Error *err);

/* The suite: the request's `asks`, else the nearest asks.md, else "". */
Str suite_path(const Request *request);
/* The same for adding to it: where there is none, asks.md at the top of the project. */
Str suite_path_to_write(const Request *request);

/* A stored run by its number or name; from the command line, also by its file. */
bool load_run(const Request *request, Str reference, Run *run, Error *err);

/* The ids of a repeated parameter whose values are lists with commas. */
StrList given_ids(const Request *request, const char *name);

/* The name of the selector that the request asks for: its `model`, else its `agent`, else "". */
Str chosen_selector(const Request *request);

/* Checks `agent`, `concurrency`, `max_tokens`, `retries` and `timeout`. */
bool check_model_limits(const Request *request, Error *err);

#endif
