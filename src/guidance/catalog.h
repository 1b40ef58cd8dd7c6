/* A catalog is the guidance that an agent may choose from: its items, and the menu that the agent is shown.
 *
 * A format is one CatalogFormat in catalogs/ and one row in catalog.c. Everything lives in the arena given to
 * catalog_open, and nothing in the user's files is ever changed. */
#ifndef GUIDANCE_CATALOG_H
#define GUIDANCE_CATALOG_H

#include "base/json.h"
#include "base/map.h"

typedef struct {
    Str id;
    Str kind;        /* may be empty */
    Str description; /* all that the agent has to choose by; empty makes the item invisible */
    Str body;
    Str file; /* relative to the catalog */
    size_t materials;
    bool has_example;
    bool has_skeleton;
    const Json *reported; /* what the host program said of it, or NULL */
} Item;

typedef VEC(Item) ItemList;

typedef struct {
    Str name;
    Str purpose;
} Kind;

/* Something wrong that did not stop the rest from loading. */
typedef struct {
    Str file;    /* empty when it concerns the whole catalog */
    size_t line; /* or 0 */
    Str message;
    bool left_out; /* the file is not on the menu because of it */
} Problem;

typedef struct CatalogFormat CatalogFormat;

typedef struct {
    const CatalogFormat *format;
    Str path; /* absolute */
    Str name;
    Str program;    /* the host program that supplies the menu; empty for the built-in reader */
    ItemList items; /* the menu, in order */
    Map positions;  /* from id to position in `items` */
    Item cover;     /* always in the agent's context and never on the menu; its id is empty when there is none */
    VEC(Kind) kinds;
    VEC(Problem) problems;
    const Json *reported; /* the host's own account of the menu, or NULL */
    void *state;          /* the format's */
} Catalog;

typedef struct {
    Str path;
    Str ghost; /* the ghost program; empty to look in PATH, "none" for the built-in reader */
} CatalogOptions;

/* What an agent receives when it asks for one item. */
typedef struct {
    Str text;
    const Json *details; /* an object */
} Pull;

struct CatalogFormat {
    const char *name;
    bool (*recognises)(Arena *arena, Str path);
    /* Fills in all but `format`, `path` and `positions`. */
    bool (*load)(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err);
    bool (*menu)(Arena *arena, const Catalog *catalog, Str ask, Str *out, Error *err);
    bool (*pull)(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err);
    void (*close)(Catalog *catalog);
};

/* The absolute path of the catalog that `path` names: itself, or the .ghost package inside it. */
bool catalog_locate(Arena *arena, Str path, Str *out, Error *err);

/* One broken file is a Problem, not a failure. After success, call catalog_close. */
bool catalog_open(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err);
void catalog_close(Catalog *catalog);

/* The text that an agent is shown for `ask`. Any thread may call it, with an arena of its own. */
bool catalog_menu(Arena *arena, const Catalog *catalog, Str ask, Str *out, Error *err);
/* Pulls an item of the menu, or the cover. Fails with ERROR_NOT_FOUND for any other id. */
bool catalog_pull(Arena *arena, const Catalog *catalog, Str id, Pull *out, Error *err);

/* Why `id` is not on the menu, with the nearest id that is: a clause for an error message. */
Str catalog_explain_missing(Arena *arena, const Catalog *catalog, Str id);

/* "ghost" or "built-in": who wrote the menu. */
static inline const char *catalog_reader(const Catalog *catalog) {
    return catalog->program.len ? catalog->format->name : "built-in";
}

static inline bool item_is_concrete(const Item *item) {
    return item->materials || item->has_example || item->has_skeleton;
}

#endif
