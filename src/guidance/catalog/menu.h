/* How a host turns items into its menu: which it lists, under what names, in what order, and how it cuts them.
 *
 * A host names its MenuLayout. A new layout is one MenuArranger in menus/ and one row in menu.c. */
#ifndef GUIDANCE_MENU_H
#define GUIDANCE_MENU_H

#include "guidance/catalog/catalog.h"

/* The menu that `name` asks for: by its own name, or by any name of its host. An empty name gives the plain menu. Fails
 * with ERROR_USAGE. */
bool menu_style_find(Arena *arena, Str name, const MenuStyle **out, Error *err);
/* The name of each menu. */
StrList menu_style_names(Arena *arena);

/* Sets a located catalog's `setup` from its host's settings and the options. Faulty settings become problems. */
void menu_read_setup(Arena *arena, const CatalogOptions *options, Catalog *catalog);

enum { MENU_PRECEDENCES = 7 };
/* Of two items with one name, hosts take the one for which this is lower. It is below MENU_PRECEDENCES. */
size_t menu_precedence(const Item *item);

/* Why the catalog's host never loads the file that `item` was just read from, and how to mend that; or "". */
Str menu_obstacle(Arena *arena, const Catalog *catalog, const Item *item);

/* Sets each item's `label`, `shown`, `line`, `fit` and `why`, and the catalog's `budget`. */
void menu_arrange(Arena *arena, Catalog *catalog);

/* Each item comes listed under its id, with its description on one line, or else unlisted. A layout changes that, may
 * sort the items, and may set `line` where it is not "- LABEL: SHOWN". */
typedef void MenuArranger(Arena *arena, Catalog *catalog);

MenuArranger menu_whole_or_name, menu_names_only, menu_cut_evenly, menu_by_trigger;

/* A layout's part of menu_obstacle. */
typedef Str MenuObstacle(const Item *item);

MenuObstacle menu_claude_obstacle, menu_codex_obstacle;

/* And of menu_read_setup. */
typedef void SetupReader(Arena *arena, const CatalogOptions *options, Catalog *catalog);

SetupReader menu_read_claude_setup, menu_read_codex_setup;

/* For layouts. */
void menu_unlist(Item *item, Str why);
/* Shows `text`, which is less than the item has; none leaves only its name. */
void menu_cut(Item *item, Str text, Str why);
/* The same, or with `fit` FIT_UNLISTED not even its name, for lack of room. */
void menu_crowd_out(Item *item, Fit fit);
/* "mcp__server__tool", as Claude Code and Codex call a tool. */
Str menu_tool_label(Arena *arena, const Item *item);
/* As Claude Code calls a skill, by its folder, or a command or subagent: after "plugin:" if it is in one. */
Str menu_skill_label(Arena *arena, const Item *item);

static inline bool menu_lists_skill(const Item *item) {
    return item_is_listed(item) && str_among(item->kind, "skill command");
}

#endif
