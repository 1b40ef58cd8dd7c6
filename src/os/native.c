#include "os/native.h"

enum { OWNER_MAY_RUN = 0100 };

int native_open(Str path, int flags, int mode) {
    NativePath room;
    uv_fs_t request;
    int descriptor = uv_fs_open(NULL, &request, native_path(&room, path), flags, mode, NULL);
    return native_finish(&request, descriptor) ? descriptor : -1;
}

FsKind native_kind(uint64_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG: return FS_FILE;
    case S_IFDIR: return FS_DIRECTORY;
    case S_IFLNK: return FS_SYMLINK;
    default: return FS_OTHER;
    }
}

FsInfo native_info(uv_fs_t *request, int result) {
    if (!native_finish(request, result)) return (FsInfo){0};
    const uv_stat_t *status = &request->statbuf;
    return (FsInfo){.kind = native_kind(status->st_mode),
                    .is_executable = status->st_mode & OWNER_MAY_RUN,
                    .size = status->st_size,
                    .device = status->st_dev,
                    .inode = status->st_ino,
                    .links = status->st_nlink,
                    .used_ns = native_ns(status->st_atim.tv_sec, status->st_atim.tv_nsec),
                    .modified_ns = native_ns(status->st_mtim.tv_sec, status->st_mtim.tv_nsec),
                    .changed_ns = native_ns(status->st_ctim.tv_sec, status->st_ctim.tv_nsec)};
}

void native_lower_priority(uv_pid_t process) {
    int priority;
    if (uv_os_getpriority(process, &priority) == 0 && priority < UV_PRIORITY_BELOW_NORMAL)
        (void)uv_os_setpriority(process, UV_PRIORITY_BELOW_NORMAL);
}
