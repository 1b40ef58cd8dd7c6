#include "guidance/catalog.h"

#include "base/fs.h"
#include "base/path.h"

extern const CatalogFormat CATALOG_GHOST;

static const CatalogFormat *const FORMATS[] = {&CATALOG_GHOST, NULL};

static const CatalogFormat *format_of(Arena *arena, Str path) {
    for (const CatalogFormat *const *format = FORMATS; *format; format++) {
        if ((*format)->recognises(arena, path)) return *format;
    }
    return NULL;
}

bool catalog_locate(Arena *arena, Str path, Str *out, Error *err) {
    *out = fs_absolute(arena, path);
    if (fs_info(*out).kind != FS_DIRECTORY) {
        return error_set(err, ERROR_NOT_FOUND, "no ghost package at %.*s: name its folder with --package",
                         STR_ARG(*out));
    }
    Str inner = path_join(arena, *out, S(".ghost"));
    if (!format_of(arena, *out) && format_of(arena, inner)) *out = inner;
    return true;
}

bool catalog_open(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err) {
    *out = (Catalog){0};
    if (!catalog_locate(arena, options->path, &out->path, err)) return false;
    out->format = format_of(arena, out->path);
    if (!out->format) {
        return error_set(err, ERROR_NOT_FOUND, "no ghost package at %.*s: it has no manifest.yml", STR_ARG(out->path));
    }
    if (!out->format->load(arena, options, out, err)) return false;
    for (size_t i = 0; i < out->items.count; i++) map_add(arena, &out->positions, out->items.items[i].id, i);
    return true;
}

void catalog_close(Catalog *catalog) { catalog->format->close(catalog); }

bool catalog_menu(Arena *arena, const Catalog *catalog, Str ask, Str *out, Error *err) {
    return catalog->format->menu(arena, catalog, ask, out, err);
}

static bool is_cover(const Catalog *catalog, Str id) { return id.len && str_equal(id, catalog->cover.id); }

bool catalog_pull(Arena *arena, const Catalog *catalog, Str id, Pull *out, Error *err) {
    const MapEntry *entry = map_find(&catalog->positions, id);
    if (!entry && !is_cover(catalog, id)) {
        return error_set(err, ERROR_NOT_FOUND, "%s", catalog_explain_missing(arena, catalog, id).data);
    }
    return catalog->format->pull(arena, catalog, entry ? &catalog->items.items[entry->value] : &catalog->cover, out,
                                 err);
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
        if (!problem->left_out || !str_equal(path_without_extension(problem->file), id)) continue;
        return str_format(arena, "'%.*s' is not on the menu, because %.*s did not load: %.*s", STR_ARG(id),
                          STR_ARG(problem->file), STR_ARG(problem->message));
    }
    Str nearest = nearest_id(catalog, id);
    Str hint = nearest.len ? str_format(arena, "the nearest id is '%.*s'", STR_ARG(nearest)) : S("the menu is empty");
    if (is_cover(catalog, id)) {
        return str_format(arena, "'%.*s' is the cover, which is never on the menu; %s", STR_ARG(id), hint.data);
    }
    return str_format(arena, "unknown node id '%.*s'; %s", STR_ARG(id), hint.data);
}
