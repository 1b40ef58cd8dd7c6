#include "guidance/catalog/catalog.h"

#include "base/text/path.h"
#include "guidance/catalog/catalog_files.h"
#include "guidance/catalog/menu.h"
#include "hosts/table.h"
#include "os/fs.h"

extern const CatalogFormat CATALOG_GHOST, CATALOG_SKILL, CATALOG_CURSOR_RULE, CATALOG_COPILOT, CATALOG_MCP_TOOLS;

const CatalogFormat *const CATALOG_FORMATS[] = {&CATALOG_GHOST,   &CATALOG_SKILL,     &CATALOG_CURSOR_RULE,
                                                &CATALOG_COPILOT, &CATALOG_MCP_TOOLS, NULL};

const char *fit_name(Fit fit) {
    static const char *const NAMES[FITS] = {"whole", "shortened", "name-only", "unlisted"};
    return NAMES[fit];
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

/* The folder itself, or the package inside it. Many projects have a manifest.yml of some other kind, so only a folder
 * that `was_named` is judged by its contents. */
static void find_package(Arena *arena, Catalog *catalog, bool was_named) {
    for (const CatalogFormat *const *format = CATALOG_FORMATS; *format && !catalog->package; format++) {
        if (!(*format)->load) continue;
        Str inner = path_join(arena, catalog->path, str_from((*format)->folder));
        bool has_its_name = str_is(path_name(catalog->path), (*format)->folder);
        if (has_its_name || (was_named && (*format)->recognises(arena, catalog->path))) {
            catalog->package = *format;
        } else if (fs_info(inner).kind == FS_DIRECTORY) {
            catalog->package = *format;
            catalog->path = inner;
        }
    }
}

static bool names_host(const CatalogOptions *options) { return options->host.len && !str_is(options->host, "plain"); }

bool catalog_locate(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err) {
    *out = (Catalog){.path = fs_absolute(arena, options->path.len ? options->path : S("."))};
    if (fs_info(out->path).kind == FS_MISSING) {
        return error_set(err, ERROR_NOT_FOUND,
                         "no ghost package at %.*s, nor any other catalog: there is no such file or folder",
                         STR_ARG(out->path));
    }
    /* A host, a server or a second path says that the project's other guidance is meant. */
    bool wants_files = names_host(options) || options->listings.count || options->also.count;
    if (options->path.len || !wants_files) find_package(arena, out, options->path.len > 0);
    if (!options->path.len && !out->package) out->path = catalog_project_root(arena, out->path);
    return true;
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

static bool open_package(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    const CatalogFormat *format = catalog->package;
    if (names_host(options) || options->also.count || options->listings.count) {
        return error_set(err, ERROR_USAGE, "a %s package has its own menu, so --host, --also and --mcp do not apply",
                         format->name);
    }
    if (!format->load(arena, options, catalog, err)) return false;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        item->format = format;
        item->name = item->label = item->id;
        item->path = path_join(arena, catalog->path, item->file);
        item->shown = item->description;
    }
    catalog_index(arena, catalog);
    return true;
}

bool catalog_open(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err) {
    if (!catalog_locate(arena, options, out, err)) return false;
    if (out->package) return open_package(arena, options, out, err);
    out->host = host_find(options->host);
    if (!menu_style_find(arena, options->host, &out->style, err) || !catalog_read_files(arena, options, out, err) ||
        !catalog_apply_rewordings(arena, options, out, err)) {
        return false;
    }
    menu_arrange(arena, out, options->context_window);
    catalog_index(arena, out);
    return true;
}

void catalog_close(Catalog *catalog) {
    if (catalog->package) catalog->package->close(catalog);
}

bool catalog_menu(Arena *arena, const Catalog *catalog, Str ask, const size_t *order, Str *out, Error *err) {
    Catalog ordered = *catalog;
    if (order) ordered.items.items = ARENA_NEW(arena, Item, catalog->items.count);
    for (size_t i = 0; order && i < catalog->items.count; i++) ordered.items.items[i] = catalog->items.items[order[i]];
    if (catalog->package) return catalog->package->menu(arena, &ordered, ask, order != NULL, out, err);
    *out = menu_render(arena, &ordered, ask);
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
