#include "guidance/catalog/open.h"

#include "base/text/path.h"
#include "guidance/catalog/catalog_files.h"
#include "guidance/catalog/menu.h"
#include "hosts/table.h"
#include "os/fs.h"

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

/* Calling one would start the work, and a trial only chooses. */
static void unlist_subagents(Catalog *catalog) {
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!item_is_listed(item) || !str_is(item->kind, "subagent")) continue;
        menu_unlist(item, S("an agent on trial is given no subagents"));
        item->line = S("");
    }
}

bool catalog_open(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err) {
    if (!catalog_locate(arena, options, out, err)) return false;
    if (out->package) return open_package(arena, options, out, err);
    out->host = host_find(options->host);
    if (!menu_style_find(arena, options->host, &out->style, err)) return false;
    menu_read_setup(arena, options, out);
    if (!catalog_read_files(arena, options, out, err) || !catalog_apply_rewordings(arena, options, out, err))
        return false;
    menu_arrange(arena, out);
    if (options->is_for_agent) unlist_subagents(out);
    catalog_index(arena, out);
    return true;
}
