#include "guidance/catalogs/ghost.h"

#include "base/fs.h"
#include "base/path.h"

/* The parts of `ghost gather --format json` that do not depend on the package. */
static const char MENU_PREAMBLE[] =
    "{\"source\":{\"artifact\":\"ghost package\",\"list\":\"Available guidance\"},"
    "\"contract\":{\"completeness\":{\"complete\":true,\"filtered\":false,\"ranked\":false,\"selectedByGhost\":false},"
    "\"selection\":{\"basis\":\"applicability\"}},"
    "\"next\":{\"command\":\"ghost pull <id> [<id>…]\"}}";

static bool recognises(Arena *arena, Str path) {
    return fs_info(path_join(arena, path, S("manifest.yml"))).kind != FS_MISSING;
}

static bool load(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err) {
    catalog->state = ARENA_NEW(arena, GhostPackage, 1);
    if (!ghost_read(arena, catalog, err)) return false;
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
        vec_push(arena, &catalog->problems, (Problem){.message = message});
    }
    return true;
}

static bool menu(Arena *arena, const Catalog *catalog, Str ask, Str *out, Error *err) {
    if (catalog->program.len) return ghost_gather(arena, catalog, ask, out, err);
    *out = ghost_render_menu(arena, catalog, ask);
    return true;
}

static bool pull(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err) {
    return (catalog->program.len ? ghost_pull : ghost_render_pull)(arena, catalog, item, out, err);
}

const CatalogFormat CATALOG_GHOST = {
    .name = "ghost", .recognises = recognises, .load = load, .menu = menu, .pull = pull, .close = ghost_detach};
