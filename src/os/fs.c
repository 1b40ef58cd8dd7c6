/* The part of fs.h that only looks. */
#include "os/fs.h"

#include <unistd.h>

#include "base/text/path.h"
#include "os/env.h"
#include "os/native.h"
#include "os/thread.h"

FsInfo fs_info(Str path) {
    NativePath room;
    uv_fs_t request;
    return native_info(&request, uv_fs_stat(NULL, &request, native_path(&room, path), NULL));
}

FsInfo fs_entry_info(Str path) {
    NativePath room;
    uv_fs_t request;
    return native_info(&request, uv_fs_lstat(NULL, &request, native_path(&room, path), NULL));
}

bool fs_is_gone(Str path) { return fs_info(path).kind == FS_MISSING && errno == ENOENT; }

bool fs_allows(Str path, unsigned access) {
    int mode = 0;
    if (access & FS_READ) mode |= R_OK;
    if (access & FS_WRITE) mode |= W_OK;
    if (access & FS_RUN) mode |= X_OK;
    NativePath room;
    uv_fs_t request;
    return native_finish(&request, uv_fs_access(NULL, &request, native_path(&room, path), mode, NULL));
}

static int compare_entries(const void *a, const void *b) {
    return str_compare(((const FsEntry *)a)->name, ((const FsEntry *)b)->name);
}

static FsKind entry_kind(Arena *arena, Str directory, const uv_dirent_t *entry) {
    switch (entry->type) {
    case UV_DIRENT_FILE: return FS_FILE;
    case UV_DIRENT_DIR: return FS_DIRECTORY;
    /* Windows calls a file that lies in the cloud a link too, and some file systems keep no kinds in their directories.
     */
    case UV_DIRENT_LINK:
    case UV_DIRENT_UNKNOWN: return fs_entry_info(path_join(arena, directory, str_from(entry->name))).kind;
    default: return FS_OTHER;
    }
}

bool fs_list(Arena *arena, Str path, FsEntries *out, Error *err) {
    *out = (FsEntries){0};
    NativePath room;
    uv_fs_t request;
    int result = uv_fs_scandir(NULL, &request, native_path(&room, path), 0, NULL);
    for (uv_dirent_t entry; result >= 0 && uv_fs_scandir_next(&request, &entry) == 0;)
        vec_push(arena, out, (FsEntry){str_copy(arena, str_from(entry.name)), entry_kind(arena, path, &entry)});
    vec_sort(out, compare_entries);
    return native_finish(&request, result) || error_system(err, "list", path);
}

static Str from_system(Arena *arena, const char *path) {
    native_trust_path(str_from(path));
    return path_from_user(arena, str_copy(arena, str_from(path)));
}

bool fs_read_link(Arena *arena, Str path, Str *out) {
    NativePath room;
    uv_fs_t request;
    int result = uv_fs_readlink(NULL, &request, native_path(&room, path), NULL);
    if (result >= 0) *out = path_from_user(arena, str_copy(arena, str_from(request.ptr)));
    return native_finish(&request, result);
}

static Str home_folder;

/* Agents on Windows go by USERPROFILE, though a shell there may set HOME. */
static void find_home(void) {
    static Arena lasting;
    Str named = env_get(IS_WINDOWS ? ENV_USERPROFILE : ENV_HOME);
    uv_passwd_t account;
    if (named.len) {
        home_folder = from_system(&lasting, named.data);
    } else if (uv_os_get_passwd(&account) == 0) {
        home_folder = from_system(&lasting, account.homedir);
        uv_os_free_passwd(&account);
    }
}

Str fs_home(void) {
    static Once once;
    once_run(&once, find_home);
    return home_folder.len ? home_folder : S("");
}

Str fs_temporary_folder(Arena *arena) {
    NativePath room;
    size_t len = sizeof room.bytes;
    bool is_named = uv_os_tmpdir(room.bytes, &len) == 0 && len;
    return fs_absolute(arena, is_named ? (Str){room.bytes, len} : S("/tmp"));
}

static Str expand_home(Arena *arena, Str path) {
    path = path_from_user(arena, path);
    if (!str_is(path, "~") && !str_starts(path, S("~/"))) return path;
    Str home = fs_home();
    return home.len ? path_join(arena, home, str_skip(path, 2)) : path;
}

static _Thread_local Str adopted_folder;

void fs_adopt_folder(Str folder) { adopted_folder = folder; }

bool fs_resolve(Arena *arena, Str path, Str *out, Error *err) {
    NativePath room;
    uv_fs_t request;
    Str whole = expand_home(arena, path);
    if (adopted_folder.len && whole.len) whole = path_join(arena, adopted_folder, whole);
    int result = uv_fs_realpath(NULL, &request, native_path(&room, whole), NULL);
    if (result >= 0) *out = from_system(arena, request.ptr);
    return native_finish(&request, result) || error_system(err, "open", path);
}

Str fs_absolute(Arena *arena, Str path) {
    NativePath room;
    size_t len = sizeof room.bytes;
    Str here = adopted_folder;
    if (!here.len) here = uv_cwd(room.bytes, &len) == 0 ? from_system(arena, room.bytes) : S("");
    path = expand_home(arena, path);
    /* Where there are drives, "/" is the top of the current one. */
    if (path_root(here).len > 1 && str_is(path_root(path), "/"))
        path = str_format(arena, "%.*s/%.*s", STR_ARG(path_root(here)), STR_ARG(path));
    return path_normalize(arena, path_join(arena, here, path));
}
