#include "ops/roots.h"

#include "base/path.h"
#include "code/index/registry.h"
#include "code/tree/root.h"
#include "data/select.h"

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

static bool is_allowed(const Request *request, const StrList *roots, Str path) {
    for (size_t i = 0; i < roots->count; i++) {
        if (path_is_within(path, roots->items[i])) return true;
    }
    for (; path.len > 1; path = path_parent(path)) {
        if (fs_info(path).kind != FS_DIRECTORY) continue;
        Registry found = registry_list(request->arena, request->data_dir, registry_id(request->arena, path));
        if (found.count) return true;
    }
    return false;
}

/* A path that does not exist has only its ".." applied, after which it may: so it is resolved twice. */
static Str real_path(Arena *arena, Str cwd, Str path) {
    return select_resolve(arena, cwd, select_resolve(arena, cwd, path));
}

bool roots_confine(Request *request, const StrList *roots, Error *err) {
    Arena *arena = request->arena;
    Str here = fs_absolute(arena, S("."));
    const Param *cwd = operation_param(request->operation, S("cwd"));
    Str base = cwd ? real_path(arena, here, request_text(request, "cwd")) : here;
    for (const Param *param = request->operation->params; param->name; param++) {
        if (param->type != PARAM_PATH || param->traits & (PARAM_LOCAL | PARAM_IN_REPO)) continue;
        const StrList *paths = request_list(request, param->name);
        for (size_t i = 0; i < paths->count; i++) {
            Str real = param == cwd ? base : real_path(arena, base, paths->items[i]);
            if (!is_allowed(request, roots, real)) {
                return error_set(err, ERROR_INPUT,
                                 "refused: %.*s is outside the server's roots: index its repository first, or start "
                                 "'winnow serve' with --root",
                                 STR_ARG(paths->items[i]));
            }
            paths->items[i] = real;
        }
    }
    return true;
}
