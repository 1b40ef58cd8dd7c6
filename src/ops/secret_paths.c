#include "ops/secret_paths.h"

#include "base/text/path.h"
#include "code/secrets/files.h"
#include "os/fs.h"

/* A file of keys is small, and a data file may be of any size. */
enum { SEARCHED_BYTES = 1 << 20 };

static Str path_from_root(const Request *request, Str path) {
    for (size_t i = 0; i < request->roots->count; i++) {
        if (path_is_within(path, request->roots->items[i])) return path_below(path, request->roots->items[i]);
    }
    return path;
}

static bool holds_secrets(const Request *request, Str path) {
    if (fs_info(path).kind != FS_FILE) return false;
    Str name = path_from_root(request, path);
    Str root = name.len < path.len ? str_slice(path, 0, path.len - name.len - 1) : S("");
    if (secret_file_by_name(request->arena, root, name)) return true;
    Str start;
    FsInfo info;
    Error ignored;
    return fs_read_start(request->arena, path, SEARCHED_BYTES, &start, &info, &ignored) &&
           secret_file_by_text(name, start);
}

bool secret_paths_refuse(const Request *request, Error *err) {
    if (!request->operation->shows_data) return true;
    for (const Param *param = request->operation->params; param->name; param++) {
        if (param->type != PARAM_PATH || param->traits & PARAM_IN_REPO) continue;
        const StrList *paths = request_list(request, param->name);
        for (size_t i = 0; i < paths->count; i++) {
            if (!holds_secrets(request, paths->items[i])) continue;
            return error_set(err, ERROR_INPUT, "refused: %.*s is a file of secrets",
                             STR_ARG(path_from_root(request, paths->items[i])));
        }
    }
    return true;
}
