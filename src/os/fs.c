/* The part of fs.h that only looks. */
#include "os/fs.h"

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
    case UV_DIRENT_LINK: return FS_SYMLINK;
    /* Some file systems keep no kinds in their directories. */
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

bool fs_read_link(Arena *arena, Str path, Str *out) {
    NativePath room;
    uv_fs_t request;
    int result = uv_fs_readlink(NULL, &request, native_path(&room, path), NULL);
    if (result >= 0) *out = str_copy(arena, str_from(request.ptr));
    return native_finish(&request, result);
}

static uv_passwd_t account;

static void load_account(void) {
    if (uv_os_get_passwd(&account) != 0) account.homedir = NULL;
}

Str fs_home(void) {
    static Once once;
    if (env_get(ENV_HOME).len) return env_get(ENV_HOME);
    once_run(&once, load_account);
    return str_from(account.homedir);
}

Str fs_temporary_folder(Arena *arena) {
    Str chosen = env_get(ENV_TMPDIR);
    return chosen.len ? fs_absolute(arena, chosen) : S("/tmp");
}

static Str expand_home(Arena *arena, Str path) {
    if (!str_is(path, "~") && !str_starts(path, S("~/"))) return path;
    Str home = fs_home();
    return home.len ? path_join(arena, home, str_skip(path, 2)) : path;
}

bool fs_resolve(Arena *arena, Str path, Str *out, Error *err) {
    NativePath room;
    uv_fs_t request;
    int result = uv_fs_realpath(NULL, &request, native_path(&room, expand_home(arena, path)), NULL);
    if (result >= 0) *out = str_copy(arena, str_from(request.ptr));
    return native_finish(&request, result) || error_system(err, "open", path);
}

Str fs_absolute(Arena *arena, Str path) {
    NativePath room;
    size_t len = sizeof room.bytes;
    Str here = uv_cwd(room.bytes, &len) == 0 ? (Str){room.bytes, len} : S("");
    return path_normalize(arena, path_join(arena, here, expand_home(arena, path)));
}
