#include "guidance/catalog/menu.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "hosts/table.h"
#include "os/fs.h"

/* Any of these may be NULL. */
typedef struct {
    MenuArranger *arrange;
    MenuObstacle *obstacle;
    SetupReader *read_setup;
} Layout;

static const Layout LAYOUTS[] = {
    [LAYOUT_PLAIN] = {NULL, NULL, NULL},
    [LAYOUT_WHOLE_OR_NAME] = {menu_whole_or_name, menu_claude_obstacle, menu_read_claude_setup},
    [LAYOUT_NAMES_ONLY] = {menu_names_only, menu_codex_obstacle, menu_read_codex_setup},
    [LAYOUT_CUT_EVENLY] = {menu_cut_evenly, menu_codex_obstacle, menu_read_codex_setup},
    [LAYOUT_BY_TRIGGER] = {menu_by_trigger, NULL, NULL},
};

static const MenuStyle PLAIN = {.name = "plain", .layout = LAYOUT_PLAIN};

StrList menu_style_names(Arena *arena) {
    StrList names = {0};
    vec_push(arena, &names, str_from(PLAIN.name));
    for (const Host *const *host = HOSTS; *host; host++) {
        for (const MenuStyle *style = (*host)->menus; style->name; style++)
            vec_push(arena, &names, str_from(style->name));
    }
    return names;
}

bool menu_style_find(Arena *arena, Str name, const MenuStyle **out, Error *err) {
    *out = &PLAIN;
    if (!name.len || str_is(name, PLAIN.name)) return true;
    const Host *host = host_find(name);
    if (!host) {
        StrList names = menu_style_names(arena);
        return error_set(err, ERROR_USAGE, "unknown host '%.*s'; the hosts are %s", STR_ARG(name),
                         str_join(arena, &names, ", ").data);
    }
    const MenuStyle *named = host_menu_named(host, name);
    *out = named ? named : &host->menus[0];
    return true;
}

void menu_read_setup(Arena *arena, const CatalogOptions *options, Catalog *catalog) {
    SetupReader *read_setup = LAYOUTS[catalog->style->layout].read_setup;
    if (!read_setup) return;
    read_setup(arena, options, catalog);
    if (options->host_model.len) catalog->setup.model = options->host_model;
    if (options->context_window) catalog->setup.context_window = options->context_window;
}

size_t menu_precedence(const Item *item) {
    enum { USERS_SKILL, OTHER, USERS_COMMAND, COMMAND, SUBAGENT, USERS_SUBAGENT, NEVER_LOADED };
    bool is_users = item->origin == ORIGIN_USER;
    if (item->obstacle.len) return NEVER_LOADED;
    if (str_is(item->kind, "command")) return is_users ? USERS_COMMAND : COMMAND;
    if (str_is(item->kind, "subagent")) return is_users ? USERS_SUBAGENT : SUBAGENT;
    return is_users ? USERS_SKILL : OTHER;
}

void menu_unlist(Item *item, Str why) {
    item->fit = FIT_UNLISTED;
    item->shown = S("");
    item->why = why;
}

void menu_cut(Item *item, Str text, Str why) {
    item->fit = text.len ? FIT_SHORTENED : FIT_NAME_ONLY;
    item->shown = text;
    item->why = why;
}

void menu_crowd_out(Item *item, Fit fit) {
    menu_cut(item, S(""), S("the budget is spent"));
    item->fit = fit;
    item->is_crowded_out = true;
}

/* On a disk that ignores case, skill.md answers to the right name too. */
static bool has_wrong_capitals(Arena *arena, const Item *item) {
    Str proper = path_join(arena, path_parent(item->path), S("SKILL.md"));
    if (str_equal(proper, item->path)) return false;
    FsEntries entries = {0};
    Error ignored;
    if (fs_is_gone(proper) || !fs_list(arena, path_parent(item->path), &entries, &ignored)) return true;
    for (size_t i = 0; i < entries.count; i++) {
        if (str_is(entries.items[i].name, "SKILL.md")) return true;
    }
    return false;
}

static bool host_reads(const Catalog *catalog, const Item *item) {
    return !catalog->style->kinds || str_among(item->kind, catalog->style->kinds);
}

Str menu_obstacle(Arena *arena, const Catalog *catalog, const Item *item) {
    if (!catalog->host || !host_reads(catalog, item)) return S("");
    if (str_is(item->kind, "skill") && has_wrong_capitals(arena, item))
        return str_format(arena, "%s looks for SKILL.md, in those capitals: rename it", catalog->host->title);
    MenuObstacle *obstacle = LAYOUTS[catalog->style->layout].obstacle;
    return obstacle ? obstacle(item) : S("");
}

Str menu_tool_label(Arena *arena, const Item *item) {
    Str label = str_format(arena, "mcp__%.*s__%.*s", STR_ARG(item->scope), STR_ARG(item->name));
    for (char *c = (char *)label.data; c < label.data + label.len; c++) {
        if (!ascii_is_alnum(*c) && *c != '-') *c = '_';
    }
    return label;
}

Str menu_skill_label(Arena *arena, const Item *item) {
    Str name = str_is(item->kind, "skill") ? path_name(path_parent(item->path)) : item->name;
    return item->scope.len ? str_format(arena, "%.*s:%.*s", STR_ARG(item->scope), STR_ARG(name)) : name;
}

/* One skill is often installed for several hosts, each of which sees it once. */
static const Item *original_of(const Catalog *catalog, const Item *item) {
    if (item->origin == ORIGIN_PLUGIN) return NULL;
    const Item *first = catalog_find(catalog, item->name);
    bool is_copy = first && first != item && first->body.len && str_equal(first->body, item->body) &&
                   !str_is(item->kind, "tool") &&
                   (first->is_reworded || str_equal(first->description, item->description));
    return is_copy ? first : NULL;
}

static void prepare(Arena *arena, const Catalog *catalog, Item *item) {
    const Item *original = original_of(catalog, item);
    item->label = item->id;
    item->shown = text_squeeze(arena, item->description);
    if (!host_reads(catalog, item)) {
        menu_unlist(item, str_format(arena, "%s does not read this kind of file", catalog->host->title));
    } else if (item->obstacle.len) {
        menu_unlist(item, item->obstacle);
    } else if (original) {
        item->is_copy = true;
        menu_unlist(item, str_format(arena, "it is a copy of %.*s", STR_ARG(original->file)));
    } else if (item->trigger == TRIGGER_ALWAYS) {
        menu_unlist(item, S("it is always in context"));
    } else if (item->trigger != TRIGGER_MODEL && !item->description.len) {
        menu_unlist(item, item->trigger == TRIGGER_FILES ? S("it applies by file pattern")
                                                         : S("it applies only when a user names it"));
    }
}

void menu_arrange(Arena *arena, Catalog *catalog) {
    const MenuStyle *style = catalog->style;
    for (size_t i = 0; i < catalog->items.count; i++) prepare(arena, catalog, &catalog->items.items[i]);
    MenuArranger *arrange = LAYOUTS[style->layout].arrange;
    if (arrange) arrange(arena, catalog);
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!item_is_listed(item) || item->line.len) continue;
        item->line =
            str_format(arena, "- %.*s%s%.*s", STR_ARG(item->label), item->shown.len ? ": " : "", STR_ARG(item->shown));
    }
}
