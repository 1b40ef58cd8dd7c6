#include "guidance/catalog/formats/ghost.h"

#include "base/text/path.h"
#include "guidance/catalog/frontmatter.h"
#include "os/fs.h"

/* The parts of `ghost gather --format json` that do not depend on the package. */
static const char MENU_PREAMBLE[] =
    "{\"source\":{\"artifact\":\"ghost package\",\"list\":\"Available guidance\"},"
    "\"contract\":{\"completeness\":{\"complete\":true,\"filtered\":false,\"ranked\":false,\"selectedByGhost\":false},"
    "\"selection\":{\"basis\":\"applicability\"}},"
    "\"next\":{\"command\":\"ghost pull <id> [<id>…]\"}}";

static bool recognises(Arena *arena, Str path) {
    return fs_info(path_join(arena, path, S("manifest.yml"))).kind != FS_MISSING;
}

static bool reword(Arena *arena, const Item *item, Str bytes, Str description, Str *out, Error *err) {
    return frontmatter_set(arena, item->file, bytes, ghost_line_key(item), description, out, err);
}

/* ghost reads its mirror, so a description on trial goes into the bytes that the mirror is made of. */
static bool reword_files(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    GhostPackage *package = catalog->state;
    if (!catalog_apply_rewordings(arena, options, catalog, err)) return false;
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        GhostFile *file = &package->files.items[map_get(&package->positions, item->file, 0)];
        if (item->is_reworded && !reword(arena, item, file->bytes, item->description, &file->bytes, err)) return false;
    }
    return true;
}

static bool open_reader(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    if (!recognises(arena, catalog->path)) {
        return error_set(err, ERROR_NOT_FOUND, "no ghost package at %.*s: it has no manifest.yml",
                         STR_ARG(catalog->path));
    }
    catalog->state = ARENA_NEW(arena, GhostPackage, 1);
    if (!ghost_read(arena, catalog, err) || !reword_files(arena, options, catalog, err)) return false;
    if (!json_parse(arena, S("menu"), str_from(MENU_PREAMBLE), &catalog->reported, err)) return false;
    if (str_is(options->ghost, "none")) return true;
    Str program = ghost_find(arena, options->ghost.len ? options->ghost : S("ghost"));
    if (options->ghost.len) {
        if (program.len) return ghost_attach(arena, program, catalog, err);
        return error_set(err, ERROR_USAGE, "--ghost: there is no program '%.*s'", STR_ARG(options->ghost));
    }
    /* Other programs are called ghost too, so one that was only found in PATH may fail without stopping the work. */
    Error refusal;
    if (program.len && !ghost_attach(arena, program, catalog, &refusal)) {
        Str message = str_format(arena, "the built-in reader is used, because %s", refusal.message);
        catalog_warn(arena, catalog, S(""), 0, message);
    }
    return true;
}

static bool load(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    if (!open_reader(arena, options, catalog, err)) return false;
    for (size_t i = 0; i < catalog->items.count; i++) {
        catalog->items.items[i].line = ghost_render_entry(arena, &catalog->items.items[i]);
    }
    return true;
}

static bool menu(Arena *arena, const Catalog *catalog, Str ask, bool is_shuffled, Str *out, Error *err) {
    if (catalog->program.len) return ghost_gather(arena, catalog, ask, out, err);
    *out = ghost_render_menu(arena, catalog, ask, is_shuffled);
    return true;
}

static bool pull(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err) {
    return (catalog->program.len ? ghost_pull : ghost_render_pull)(arena, catalog, item, out, err);
}

const CatalogFormat CATALOG_GHOST = {.name = "ghost",
                                     .recognises = recognises,
                                     .reword = reword,
                                     .folder = ".ghost",
                                     .selector = "fake-lexical",
                                     .load = load,
                                     .menu = menu,
                                     .pull = pull,
                                     .close = ghost_detach};
