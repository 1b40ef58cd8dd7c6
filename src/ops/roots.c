#include "ops/roots.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "code/tree/root.h"
#include "data/select.h"

#define MARKER "winnow-root/1\n"

bool roots_choose(Arena *arena, const StrList *given, StrList *out, Error *err) {
    Str root;
    *out = (StrList){0};
    if (!given->count && root_choose(arena, S(""), &root, err)) vec_push(arena, out, root);
    for (size_t i = 0; i < given->count; i++) {
        if (!root_choose(arena, given->items[i], &root, err))
            return error_set(err, ERROR_USAGE, "root: %s", err->message);
        vec_push(arena, out, root);
    }
    return true;
}

static Str marker_path(const Request *request, Str root) {
    return str_format(request->arena, "%.*s/roots/%.*s", STR_ARG(request->data_dir),
                      STR_ARG(registry_id(request->arena, root)));
}

static bool is_marked(const Request *request, Str root) {
    Str text;
    Error ignored;
    return fs_read(request->arena, marker_path(request, root), sizeof MARKER, &text, &ignored) && str_is(text, MARKER);
}

bool roots_record(const Request *request, Str root, Error *err) {
    Arena *arena = request->arena;
    Str marker = marker_path(request, root);
    Str index;
    if (!registry_prepare(arena, request->data_dir, root, &index, err)) return false;
    if (!request->adds_roots && fs_info(index).kind == FS_MISSING) unlink(marker.data);
    if (!request->adds_roots || is_marked(request, root)) return true;
    return registry_make_folder(arena, path_parent(marker), err) && fs_write_atomic(marker, S(MARKER), FS_PRIVATE, err);
}

static bool is_allowed(const Request *request, Str path) {
    if (!request->roots) return true;
    for (size_t i = 0; i < request->roots->count; i++) {
        if (path_is_within(path, request->roots->items[i])) return true;
    }
    for (; path.len > 1; path = path_parent(path)) {
        if (fs_info(path).kind != FS_DIRECTORY || !is_marked(request, path)) continue;
        Registry found = registry_list(request->arena, request->data_dir, registry_id(request->arena, path));
        if (found.count) return true;
    }
    return false;
}

static bool refuse(Str path, Error *err) {
    return error_set(err, ERROR_INPUT,
                     "refused: %.*s is outside the server's roots: index its repository first, or start "
                     "'winnow serve' with --root",
                     STR_ARG(path));
}

bool roots_check(const Request *request, Str path, Error *err) {
    return is_allowed(request, path) || refuse(path, err);
}

Registry roots_registry(const Request *request, Str id_prefix) {
    Registry all = registry_list(request->arena, request->data_dir, id_prefix);
    Registry allowed = {0};
    for (size_t i = 0; i < all.count; i++) {
        Str root = all.items[i].state.root;
        if (!root.len || is_marked(request, root) || is_allowed(request, root))
            vec_push(request->arena, &allowed, all.items[i]);
    }
    return allowed;
}

/* A path that does not exist has only its ".." applied, after which it may: so it is resolved twice. */
static Str real_path(Arena *arena, Str cwd, Str path) {
    return select_resolve(arena, cwd, select_resolve(arena, cwd, path));
}

bool roots_confine(Request *request, const StrList *roots, Error *err) {
    Arena *arena = request->arena;
    request->roots = roots;
    Str here = fs_absolute(arena, S("."));
    const Param *cwd = operation_param(request->operation, S("cwd"));
    Str base = cwd ? real_path(arena, here, request_text(request, "cwd")) : here;
    for (const Param *param = request->operation->params; param->name; param++) {
        if (param->type != PARAM_PATH || param->traits & (PARAM_LOCAL | PARAM_IN_REPO)) continue;
        const StrList *paths = request_list(request, param->name);
        for (size_t i = 0; i < paths->count; i++) {
            Str real = param == cwd ? base : real_path(arena, base, paths->items[i]);
            if (!is_allowed(request, real)) return refuse(paths->items[i], err);
            paths->items[i] = real;
        }
    }
    return true;
}
