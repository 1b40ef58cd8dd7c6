/* A catalog is the guidance that an agent may choose from: its items, and the menu that the agent is shown.
 *
 * A format is one CatalogFormat in formats/ and one row in catalog.c. Everything lives in the arena given to
 * catalog_open (open.h), and nothing in the user's files is ever changed. */
#ifndef GUIDANCE_CATALOG_H
#define GUIDANCE_CATALOG_H

#include "base/hash/map.h"
#include "base/json/json.h"
#include "guidance/catalog/host_setup.h"
#include "guidance/catalog/yaml.h"
#include "hosts/host.h"

/* What brings an item into an agent's context. */
typedef enum { TRIGGER_MODEL, TRIGGER_ALWAYS, TRIGGER_FILES, TRIGGER_MANUAL, TRIGGERS } Trigger;

/* How much of an item its host's menu shows. */
typedef enum { FIT_WHOLE, FIT_SHORTENED, FIT_NAME_ONLY, FIT_UNLISTED, FITS } Fit;

typedef struct {
    Str id;          /* unique: `name`, with the scope before it when an earlier item has that name */
    Str name;        /* what the item calls itself */
    Str scope;       /* its plugin or its server, if it has one */
    Str kind;        /* may be empty */
    Str description; /* all that the agent has to choose by; empty makes the item invisible */
    Str body;
    Str file; /* relative to the catalog, if it is inside */
    Str path; /* absolute; empty for a live server's tool */
    const CatalogFormat *format;
    Origin origin;
    size_t setup_place; /* its position among the setup's places, if it is from one */
    size_t place;       /* among the items of its file */
    Yaml fields;        /* its frontmatter */
    bool starts_late;   /* something stands before that, so hosts take it for the body */
    bool has_bom;
    Trigger trigger;
    bool is_reworded; /* `description` is on trial, and is not what the file says */
    bool is_copy;     /* an earlier item has the same name and text */
    size_t materials;
    bool has_example;
    bool has_skeleton;
    bool has_old_key;     /* its package calls `for` by its earlier name */
    const Json *reported; /* what the host program said of it, or NULL */

    /* The rest is its host's doing: see menu.h. */
    Str obstacle; /* why the host never loads its file, or empty */
    Str label;    /* its name on the menu */
    Str shown;    /* its description there */
    Str line;     /* its whole entry, without the line end */
    Fit fit;
    Str why;             /* for any fit but FIT_WHOLE */
    bool is_crowded_out; /* the budget left no room for any of its description */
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

/* What a host allows its list of skills. `limit` is 0 when it has none. */
typedef struct {
    const char *unit; /* a plural in "s" */
    size_t limit;
    size_t reserved; /* taken by the host's own skills */
    size_t wanted;   /* by the catalog's skills, uncut */
} MenuBudget;

/* Of a menu that was taken from the real host: see capture/capture.h. */
typedef struct {
    Str program;      /* its path; empty for any other menu */
    size_t surprises; /* the items that it showed otherwise than was worked out */
} Capture;

typedef struct {
    const CatalogFormat *package; /* the format of a catalog that is one package with its own menu; else NULL */
    const MenuStyle *style;       /* of any other */
    const Host *host;             /* whose style that is; NULL for the plain one */
    Str path;                     /* absolute */
    Str name;
    Str program;    /* the host program that supplies the menu; empty for the built-in reader */
    ItemList items; /* in the menu's order, the unlisted ones among them */
    Map positions;  /* from each id, and each other name that a host gives an item, to its position in `items` */
    Item cover;     /* always in the agent's context and never on the menu; its id is empty when there is none */
    VEC(Kind) kinds;
    VEC(Problem) problems;
    HostSetup setup;
    MenuBudget budget;
    Capture capture;
    const Json *reported; /* the host's own account of the menu, or NULL */
    void *state;          /* the package's */
} Catalog;

/* A description to try in place of an item's own. */
typedef struct {
    Str id;
    Str description;
} Rewording;

typedef struct {
    Str path;              /* empty for what the current project has, unless there are listings */
    StrList also;          /* further files and folders */
    StrList listings;      /* of live servers, as mcp_list_tools gives them */
    Str host;              /* empty for a plain menu with no cuts */
    size_t context_window; /* in tokens; 0 for the host's usual one */
    Str host_model;        /* empty for the one that the host is set to use */
    bool project_only;     /* nothing that the user has installed or set is read */
    bool is_for_agent;     /* it will be put to the real host, in a project of its own: see agents/agent.h */
    Str ghost;             /* the ghost program; empty to look in PATH, "none" for the built-in reader */
    VEC(Rewording) rewordings;
} CatalogOptions;

/* What an agent receives when it asks for one item. */
typedef struct {
    Str text;
    const Json *details; /* an object, or NULL */
} Pull;

/* One file, for a format to read. */
typedef struct {
    Str path; /* as an Item's */
    Str file;
    Str text;
    bool has_bom;
    const Place *place; /* of the host's setup, if it is from one; else NULL */
} Source;

/* A format is either files of items, which mix freely in a catalog, or a package, which is a whole catalog. */
struct CatalogFormat {
    const char *name;
    bool (*recognises)(Arena *arena, Str path);
    /* The file's bytes with another description for `item`, and nothing else changed. */
    bool (*reword)(Arena *arena, const Item *item, Str bytes, Str description, Str *out, Error *err);

    /* Files. */
    const char *places; /* where a project keeps them, with spaces between; NULL if one must be named */
    void (*read)(Arena *arena, const Source *source, Catalog *catalog); /* adds items and problems */

    /* A package. `load` fills in the items, with the rewordings applied, and whatever else it has. */
    const char *folder;   /* its name inside a project */
    const char *selector; /* the default one, unless a model is configured */
    bool (*load)(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err);
    /* When `is_shuffled`, the items must stand in just the order that they have. */
    bool (*menu)(Arena *arena, const Catalog *catalog, Str ask, bool is_shuffled, Str *out, Error *err);
    bool (*pull)(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err);
    void (*close)(Catalog *catalog);
};

/* Ends with NULL. */
extern const CatalogFormat *const CATALOG_FORMATS[];

void catalog_close(Catalog *catalog);

/* The text that an agent is shown for `ask`, with the items in `order`, a permutation of their positions, unless that
 * is NULL. Any thread may call it, with an arena of its own. */
bool catalog_menu(Arena *arena, const Catalog *catalog, Str ask, const size_t *order, Str *out, Error *err);
/* Pulls an item, or the cover. Fails with ERROR_NOT_FOUND for any other id. */
bool catalog_pull(Arena *arena, const Catalog *catalog, Str id, Pull *out, Error *err);

/* NULL when no item goes by that name. */
const Item *catalog_find(const Catalog *catalog, Str name);
/* Why `id` is not on the menu, with the nearest id that is: a clause for an error message. */
Str catalog_explain_missing(Arena *arena, const Catalog *catalog, Str id);

/* For formats. */
void catalog_warn(Arena *arena, Catalog *catalog, Str file, size_t line, Str message);
void catalog_leave_out(Arena *arena, Catalog *catalog, Str file, size_t line, Str message);
/* Makes `positions` from the items. */
void catalog_index(Arena *arena, Catalog *catalog);
/* Gives each reworded item its new description. Fails with ERROR_USAGE for an unknown id. */
bool catalog_apply_rewordings(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err);

/* "whole", "shortened", "name-only" or "unlisted". */
const char *fit_name(Fit fit);
/* "project", "user", "plugin" or "host". */
const char *origin_name(Origin origin);
/* "model", "always", "files" or "manual". */
const char *trigger_name(Trigger trigger);

/* "ghost" or "built-in": who wrote the menu. */
static inline const char *catalog_reader(const Catalog *catalog) {
    return catalog->package && catalog->program.len ? catalog->package->name : "built-in";
}

/* What its users call an item. */
static inline const char *catalog_noun(const Catalog *catalog) { return catalog->package ? "node" : "item"; }

/* Whether the user can mend it: a plugin's files are replaced when it is updated. */
static inline bool item_is_users(const Item *item) {
    return item->origin == ORIGIN_PROJECT || item->origin == ORIGIN_USER;
}

static inline bool item_is_listed(const Item *item) { return item->fit != FIT_UNLISTED; }

static inline bool item_is_concrete(const Item *item) {
    return item->materials || item->has_example || item->has_skeleton;
}

#endif
