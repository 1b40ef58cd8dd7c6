#include "guidance/catalog/catalog.h"

#include "base/buf.h"
#include "base/text/path.h"

extern const CatalogFormat CATALOG_GHOST, CATALOG_COMMAND, CATALOG_SKILL, CATALOG_SUBAGENT, CATALOG_CURSOR_RULE,
    CATALOG_COPILOT, CATALOG_MCP_TOOLS;

/* A file goes to the first that recognises it. */
const CatalogFormat *const CATALOG_FORMATS[] = {
    &CATALOG_GHOST,       &CATALOG_COMMAND, &CATALOG_SKILL,     &CATALOG_SUBAGENT,
    &CATALOG_CURSOR_RULE, &CATALOG_COPILOT, &CATALOG_MCP_TOOLS, NULL};

const char *fit_name(Fit fit) {
    static const char *const NAMES[FITS] = {"whole", "shortened", "name-only", "unlisted"};
    return NAMES[fit];
}

const char *origin_name(Origin origin) {
    static const char *const NAMES[] = {"project", "user", "plugin", "host"};
    return NAMES[origin];
}

const char *trigger_name(Trigger trigger) {
    static const char *const NAMES[TRIGGERS] = {"model", "always", "files", "manual"};
    return NAMES[trigger];
}

void catalog_warn(Arena *arena, Catalog *catalog, Str file, size_t line, Str message) {
    vec_push(arena, &catalog->problems, (Problem){file, line, message, false});
}

void catalog_leave_out(Arena *arena, Catalog *catalog, Str file, size_t line, Str message) {
    vec_push(arena, &catalog->problems, (Problem){file, line, message, true});
}

void catalog_index(Arena *arena, Catalog *catalog) {
    catalog->positions = (Map){0};
    for (size_t i = 0; i < catalog->items.count; i++)
        map_add(arena, &catalog->positions, catalog->items.items[i].id, i);
    for (size_t i = 0; i < catalog->items.count; i++) {
        Str label = catalog->items.items[i].label;
        if (label.len) map_add(arena, &catalog->positions, label, i);
    }
}

const Item *catalog_find(const Catalog *catalog, Str name) {
    const MapEntry *entry = map_find(&catalog->positions, name);
    return entry ? &catalog->items.items[entry->value] : NULL;
}

bool catalog_apply_rewordings(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    catalog_index(arena, catalog);
    for (size_t i = 0; i < options->rewordings.count; i++) {
        const Rewording *rewording = &options->rewordings.items[i];
        const MapEntry *entry = map_find(&catalog->positions, rewording->id);
        if (!entry)
            return error_set(err, ERROR_USAGE, "%s", catalog_explain_missing(arena, catalog, rewording->id).data);
        Item *item = &catalog->items.items[entry->value];
        item->is_reworded |= !str_equal(item->description, rewording->description);
        item->description = rewording->description;
    }
    return true;
}

void catalog_close(Catalog *catalog) {
    if (catalog->package) catalog->package->close(catalog);
}

/* The menu comes before the ask, so that a server can cache it. */
static Str render_menu(Arena *arena, const Catalog *catalog, Str ask) {
    Buf out = {0};
    buf_add_c(&out, "# Menu\n\nEach line starts with an id.\n\n");
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        if (item_is_listed(item)) buf_format(&out, "%.*s\n", STR_ARG(item->line));
    }
    buf_format(&out, "\n# Task\n\n%.*s\n\n# Reply\n\nWhich ids on the menu apply to that task? Give a JSON array.\n",
               STR_ARG(str_trim(ask)));
    return buf_finish(&out, arena);
}

bool catalog_menu(Arena *arena, const Catalog *catalog, Str ask, const size_t *order, Str *out, Error *err) {
    Catalog ordered = *catalog;
    if (order) ordered.items.items = ARENA_NEW(arena, Item, catalog->items.count);
    for (size_t i = 0; order && i < catalog->items.count; i++) ordered.items.items[i] = catalog->items.items[order[i]];
    if (catalog->package) return catalog->package->menu(arena, &ordered, ask, order != NULL, out, err);
    *out = render_menu(arena, &ordered, ask);
    return true;
}

static bool is_cover(const Catalog *catalog, Str id) { return id.len && str_equal(id, catalog->cover.id); }

bool catalog_pull(Arena *arena, const Catalog *catalog, Str id, Pull *out, Error *err) {
    const MapEntry *entry = map_find(&catalog->positions, id);
    if (!entry && !is_cover(catalog, id)) {
        return error_set(err, ERROR_NOT_FOUND, "%s", catalog_explain_missing(arena, catalog, id).data);
    }
    const Item *item = entry ? &catalog->items.items[entry->value] : &catalog->cover;
    if (catalog->package) return catalog->package->pull(arena, catalog, item, out, err);
    *out = (Pull){.text = str_format(arena, "%.*s\n", STR_ARG(item->body))};
    return true;
}

/* An id that holds the whole word, as "foundation.motion" holds "motion", is nearer than its edits say. */
static Str nearest_id(const Catalog *catalog, Str id) {
    Str nearest = S("");
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Str known = catalog->items.items[i].id;
        size_t distance = str_distance(id, known);
        if (str_ends(known, id) || str_starts(id, known)) distance = MIN(distance, 2);
        if (distance >= best) continue;
        best = distance;
        nearest = known;
    }
    return nearest;
}

Str catalog_explain_missing(Arena *arena, const Catalog *catalog, Str id) {
    for (size_t i = 0; i < catalog->problems.count; i++) {
        const Problem *problem = &catalog->problems.items[i];
        bool is_its_file = str_equal(path_without_extension(problem->file), id) ||
                           str_equal(path_without_extension(path_name(problem->file)), id) ||
                           str_equal(path_name(path_parent(problem->file)), id);
        if (!problem->left_out || !id.len || !is_its_file) continue;
        return str_format(arena, "'%.*s' is not on the menu, because %.*s did not load: %.*s", STR_ARG(id),
                          STR_ARG(problem->file), STR_ARG(problem->message));
    }
    Str nearest = nearest_id(catalog, id);
    Str hint = nearest.len ? str_format(arena, "the nearest id is '%.*s'", STR_ARG(nearest)) : S("the menu is empty");
    if (is_cover(catalog, id)) {
        return str_format(arena, "'%.*s' is the cover, which is never on the menu; %s", STR_ARG(id), hint.data);
    }
    return str_format(arena, "unknown %s id '%.*s'; %s", catalog_noun(catalog), STR_ARG(id), hint.data);
}
