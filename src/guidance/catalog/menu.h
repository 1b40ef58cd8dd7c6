/* How a host turns items into its menu: which it lists, under what names, in what order, and how it cuts them.
 *
 * A host is one MenuStyle in menus/ and one row in menu.c. */
#ifndef GUIDANCE_MENU_H
#define GUIDANCE_MENU_H

#include "guidance/catalog/catalog.h"

struct MenuStyle {
    const char *name; /* for --host */
    const char *title;
    const char *kinds;     /* of the items that it reads, with spaces between; NULL for all */
    const char *places;    /* where it looks in a project; NULL for every format's */
    const char *note;      /* what a user should know of it, or NULL */
    size_t context_window; /* the usual one, in tokens */
    /* Each item comes listed under its id, with its description on one line, or else unlisted. This changes that, may
     * sort the items, and may set `line` where it is not "- LABEL: SHOWN". */
    void (*arrange)(Arena *arena, Catalog *catalog, size_t context_window);
};

/* An empty name gives the plain menu. Fails with ERROR_USAGE. */
bool menu_style_find(Arena *arena, Str name, const MenuStyle **out, Error *err);
/* The names for --host. */
StrList menu_style_names(Arena *arena);

/* Sets each item's `label`, `shown`, `line`, `fit` and `why`, and the catalog's `budget`. */
void menu_arrange(Arena *arena, Catalog *catalog, size_t context_window);
/* The menu comes before the ask, so that a server can cache it. */
Str menu_render(Arena *arena, const Catalog *catalog, Str ask);

/* For styles. */
void menu_unlist(Item *item, Str why);
/* Shows `text`, which is less than the item has; none leaves only its name. */
void menu_cut(Item *item, Str text, Str why);
/* "mcp__server__tool", as Claude Code and Codex call a tool. */
Str menu_tool_label(Arena *arena, const Item *item);
/* Its folder's name, after "plugin:" if it is in one, as Claude Code calls a skill. */
Str menu_skill_label(Arena *arena, const Item *item);

static inline bool menu_lists_skill(const Item *item) { return item_is_listed(item) && str_is(item->kind, "skill"); }

#endif
