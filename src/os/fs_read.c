/* The part of fs.h that reads whole files, and the opening of a file to read. */
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_openat2
#include <linux/openat2.h>
#endif

#include "os/file.h"
#include "os/native.h"

/* O_NONBLOCK: opening a pipe that has no writer would otherwise wait for ever. */
enum { READ_FLAGS = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY };

/* Takes the result of opening `path`, and closes it unless it is a regular file. */
static bool check_regular(File file, Str path, FsInfo *info, Error *err) {
    if (file == FILE_NONE) return error_system(err, "read", path);
    FsInfo found = file_info(file);
    if (info) *info = found;
    if (found.kind == FS_FILE) return true;
    if (found.kind == FS_MISSING) {
        error_from_errno(err, "read", path);
    } else {
        error_format(err, ERROR_INPUT, "cannot read %.*s: it is %s, not a regular file", STR_ARG(path),
                     found.kind == FS_DIRECTORY ? "a directory" : "a device, pipe or socket");
    }
    file_close(file);
    return false;
}

bool file_open(Str path, File *out, FsInfo *info, Error *err) {
    *out = native_open(path, READ_FLAGS, 0);
    return check_regular(*out, path, info, err);
}

/* libuv cannot open a path relative to a directory. This takes one call where the kernel has it; else a part at a time,
 * since O_NOFOLLOW guards only the last. */
static File open_beneath(Str directory, Str path) {
    NativePath room;
    int fd = native_open(directory, O_PATH | O_DIRECTORY, 0);
    if (fd < 0) return FILE_NONE;
#ifdef SYS_openat2
    struct open_how how = {.flags = READ_FLAGS | O_CLOEXEC, .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    int file = (int)syscall(SYS_openat2, fd, native_path(&room, path), &how, sizeof how);
    if (file >= 0) {
        file_close(fd);
        return file;
    }
#endif
    for (Str part; fd >= 0 && str_next(&path, '/', &part);) {
        int parent = fd;
        int flags = path.len ? O_PATH | O_DIRECTORY : READ_FLAGS;
        fd = openat(parent, str_is(part, "..") ? "" : native_path(&room, part), flags | O_NOFOLLOW | O_CLOEXEC);
        int cause = errno;
        file_close(parent);
        errno = cause;
    }
    return fd;
}

/* Reads until `size` bytes or the end. */
static bool read_up_to(File file, char *into, size_t size, size_t *total) {
    *total = 0;
    for (size_t got = 1; got && *total < size; *total += got) {
        if (!file_read(file, into + *total, size - *total, &got)) return false;
    }
    return true;
}

static bool read_sized(Arena *arena, File file, Str path, size_t size, size_t limit, Str *out, Error *err) {
    if (size > limit) return file_too_large(path, limit, err);
    char *bytes = arena_bytes(arena, size + 1);
    size_t got;
    if (!read_up_to(file, bytes, size + 1, &got)) return error_system(err, "read", path);
    if (got <= size) {
        bytes[got] = '\0';
        *out = (Str){bytes, got};
        return true;
    }
    /* The file grew since its size was taken. */
    Buf all = {0};
    buf_add(&all, (Str){bytes, got});
    bool ok = file_read_all(file, path, limit, &all, err);
    *out = buf_finish(&all, arena);
    return ok;
}

static bool read_opened(Arena *arena, File file, Str path, size_t limit, Str *out, Error *err) {
    FsInfo info;
    if (!check_regular(file, path, &info, err)) return false;
    bool ok = read_sized(arena, file, path, info.size, limit, out, err);
    file_close(file);
    return ok;
}

bool fs_read(Arena *arena, Str path, size_t limit, Str *out, Error *err) {
    return read_opened(arena, native_open(path, READ_FLAGS, 0), path, limit, out, err);
}

bool fs_read_beneath(Arena *arena, Str directory, Str path, size_t limit, Str *out, Error *err) {
    return read_opened(arena, open_beneath(directory, path), path, limit, out, err);
}

bool fs_read_start(Arena *arena, Str path, size_t most, Str *out, FsInfo *info, Error *err) {
    File file;
    if (!file_open(path, &file, info, err)) return false;
    char *bytes = arena_bytes(arena, most);
    out->data = bytes;
    bool ok = read_up_to(file, bytes, most, &out->len) || error_system(err, "read", path);
    file_close(file);
    return ok;
}
