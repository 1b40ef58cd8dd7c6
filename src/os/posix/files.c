/* The calls on files that Windows makes in another way. */
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "os/system.h"

#ifdef USES_LINUX_CALLS
#include <sys/syscall.h>
#if defined(SYS_openat2) && __has_include(<linux/openat2.h>)
#include <linux/openat2.h>
#define USES_OPENAT2
#endif
/* With this a folder need not be readable. */
enum { FOLDER_FLAGS = O_DIRECTORY | O_PATH };
#else
enum { FOLDER_FLAGS = O_DIRECTORY };
#endif

int native_errno(int error) { return -error; }

const char *native_path(NativePath *room, Str path) { return native_copy_path(room, path); }

#ifdef USES_OPENAT2
/* One call, which succeeds if `directory` has no link in it either. */
static File open_through_no_link(Str directory, Str path, int flags) {
    char whole[PATH_MAX];
    bool fits = directory.len + path.len + 2 <= sizeof whole;
    if (!fits || str_contains(path, S("..")) || str_find_char(path, '\0') != STR_NONE) return FILE_NONE;
    memcpy(whole, directory.data, directory.len);
    whole[directory.len] = '/';
    memcpy(whole + directory.len + 1, path.data, path.len);
    whole[directory.len + 1 + path.len] = '\0';
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    return (File)syscall(SYS_openat2, AT_FDCWD, whole, &how, sizeof how);
}
#endif

/* Failing one call, it goes a part at a time, since O_NOFOLLOW guards only the last. */
File system_open_beneath(Str directory, Str path, int flags) {
#ifdef USES_OPENAT2
    File file = directory.len && path.len ? open_through_no_link(directory, path, flags) : FILE_NONE;
    if (file != FILE_NONE) return file;
#endif
    NativePath room;
    int fd = native_open(directory, FOLDER_FLAGS, 0);
    for (Str part; fd >= 0 && str_next(&path, '/', &part);) {
        int parent = fd;
        int part_flags = path.len ? FOLDER_FLAGS : flags;
        fd = openat(parent, str_is(part, "..") ? "" : native_path(&room, part), part_flags | O_NOFOLLOW | O_CLOEXEC);
        int cause = errno;
        file_close(parent);
        errno = cause;
    }
    return fd;
}

void native_trust_path(Str path) { (void)path; }

bool system_is_superuser(void) { return geteuid() == 0; }

bool fs_rename(Str from, Str to) {
    NativePath rooms[2];
    uv_fs_t request;
    return native_finish(&request,
                         uv_fs_rename(NULL, &request, native_path(&rooms[0], from), native_path(&rooms[1], to), NULL));
}

/* libuv would set the modification time as well. */
void fs_mark_used(Str path) {
    NativePath room;
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    (void)utimensat(AT_FDCWD, native_path(&room, path), times, 0);
}

bool file_truncate(File file, uint64_t size) {
    uv_fs_t request;
    return native_finish(&request, uv_fs_ftruncate(NULL, &request, file, (int64_t)size, NULL));
}

/* libuv cannot look into a pipe without reading it. */
bool file_is_filled_pipe(File file) {
    uv_fs_t request;
    int waiting = 0;
    if (!native_finish(&request, uv_fs_fstat(NULL, &request, file, NULL))) return false;
    return S_ISFIFO(request.statbuf.st_mode) && ioctl(file, FIONREAD, &waiting) == 0 && waiting > 0;
}
