#include "hosts/wiring.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/utf8.h"

/* The path in PATH outlives an upgrade. A project's files are shared, so there the name alone is best. */
static bool choose_program(Arena *arena, bool for_project, Str *out, Error *err) {
    Str in_path = host_find_program(arena, S("winnow"));
    Str real;
    if (!fs_resolve(arena, S("/proc/self/exe"), out, err)) return false;
    if (in_path.len && fs_resolve(arena, in_path, &real, err) && str_equal(real, *out))
        *out = for_project ? S("winnow") : in_path;
    return utf8_valid_length(*out) == out->len ||
           error_set(err, ERROR_INPUT, "the path %.*s is not UTF-8, so no host can start it", STR_ARG(*out));
}

static bool read_config(Arena *arena, Str path, Str *out, Error *err) {
    if (!fs_read(arena, path, CONFIG_BYTES_MAX, out, err)) {
        *out = S("");
        return err->kind == ERROR_NOT_FOUND;
    }
    return str_find_char(*out, '\0') == STR_NONE ||
           error_set(err, ERROR_INPUT, "%.*s is UTF-16 or not text: save it as UTF-8", STR_ARG(path));
}

bool wiring_plan(Arena *arena, const Wiring *wiring, Plan *out, Error *err) {
    const HostFile *file = &wiring->host->files[wiring->part];
    Str path = host_path(arena, wiring->host, wiring->part, wiring->project);
    *out = (Plan){.edit = {arena, wiring->host, path, .remove = wiring->remove}};
    if (!choose_program(arena, wiring->project.len > 0, &out->edit.program, err) ||
        !read_config(arena, path, &out->before, err)) {
        return false;
    }
    Str start = out->edit.text = str_trim(out->before).len ? out->before : str_from(file->seed);
    if (!file->edit(&out->edit, err)) return false;
    out->changes = !str_equal(out->edit.text, start);
    out->deletes = str_is(out->edit.text, file->seed) && fs_info_at(-1, str_c(arena, path)).kind == FS_FILE;
    return true;
}

/* Folders go too while they are empty, but not the host's own in the home directory: it shows that the host is there.
 */
static bool delete_file(const Edit *edit, Error *err) {
    Str top = path_parent(host_path(edit->arena, edit->host, PART_HOOK, S("")));
    if (unlink(str_c(edit->arena, edit->path)) != 0) return error_system(err, "remove", edit->path);
    for (Str folder = path_parent(edit->path); !str_equal(folder, top); folder = path_parent(folder)) {
        bool may_be_ours =
            str_among(path_name(folder), "winnow skills") || str_is(path_name(folder), edit->host->folder);
        if (!may_be_ours || rmdir(str_c(edit->arena, folder)) != 0) break;
    }
    return true;
}

static bool replace_file(const Edit *edit, Error *err) {
    Str target;
    struct stat old;
    if (!fs_resolve(edit->arena, edit->path, &target, err)) return false;
    const char *path = str_c(edit->arena, target);
    if (stat(path, &old) != 0 || access(path, W_OK) != 0) return error_system(err, "write", edit->path);
    if (!fs_write_atomic(target, edit->text, FS_PRIVATE | FS_DURABLE, err)) return false;
    bool keeps_owner = geteuid() != 0 || chown(path, old.st_uid, old.st_gid) == 0;
    return (keeps_owner && chmod(path, old.st_mode & ALLPERMS) == 0) ||
           error_system(err, "restore the mode of", target);
}

bool wiring_apply(const Plan *plan, Error *err) {
    const Edit *edit = &plan->edit;
    if (!plan->changes) return true;
    if (plan->deletes) return delete_file(edit, err);
    if (fs_info_at(-1, str_c(edit->arena, edit->path)).kind != FS_MISSING) return replace_file(edit, err);
    /* The host will add credentials to some of these files. */
    return fs_make_directories(path_parent(edit->path), err) &&
           fs_write_atomic(edit->path, edit->text, FS_PRIVATE | FS_DURABLE, err);
}
