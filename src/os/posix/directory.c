/* libuv takes only whole paths, so the kernel would walk down to the directory again for each file. A warm query is
 * mostly these calls: docs/measurements/performance.md has what that would cost. */
#include "os/directory.h"

#include <fcntl.h>

#include "os/file.h"
#include "os/native.h"

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

bool directory_open(Str path, Directory *out) {
    out->handle = native_open(path, UV_FS_O_RDONLY | UV_FS_O_DIRECTORY, 0);
    return out->handle >= 0;
}

void directory_close(Directory directory) { file_close(directory.handle); }

FsInfo directory_entry_info(Directory directory, Str path) {
    struct stat status;
    if (fstatat(directory.handle, path.len ? path.data : ".", &status, AT_SYMLINK_NOFOLLOW) != 0) return (FsInfo){0};
    return (FsInfo){.kind = native_kind(status.st_mode),
                    .is_executable = status.st_mode & S_IXUSR,
                    .size = (uint64_t)status.st_size,
                    .device = (uint64_t)status.st_dev,
                    .inode = status.st_ino,
                    .links = status.st_nlink,
                    .used_ns = native_ns(status.st_atim.tv_sec, status.st_atim.tv_nsec),
                    .modified_ns = native_ns(status.st_mtim.tv_sec, status.st_mtim.tv_nsec),
                    .changed_ns = native_ns(status.st_ctim.tv_sec, status.st_ctim.tv_nsec)};
}
