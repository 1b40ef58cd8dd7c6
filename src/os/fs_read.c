/* The part of fs.h that reads whole files, and the opening of a file to read. */
#include "os/file.h"
#include "os/system.h"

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

/* Reads until it has `enough` bytes or meets the end. It may give more, up to `room`. */
static bool read_up_to(File file, char *into, size_t enough, size_t room, size_t *total) {
    *total = 0;
    for (size_t got = 1; got && *total < enough; *total += got) {
        if (!file_read(file, into + *total, room - *total, &got)) return false;
    }
    return true;
}

static bool read_sized(Arena *arena, File file, Str path, size_t size, size_t limit, Str *out, Error *err) {
    if (size > limit) return file_too_large(path, limit, err);
    char *bytes = arena_bytes(arena, size + 1);
    size_t got;
    /* A read that had room for one more byte and stopped at `size` has met the end. */
    if (!read_up_to(file, bytes, MAX(size, 1), size + 1, &got)) return error_system(err, "read", path);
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
    return read_opened(arena, system_open_beneath(directory, path, READ_FLAGS), path, limit, out, err);
}

bool fs_read_start(Arena *arena, Str path, size_t most, Str *out, FsInfo *info, Error *err) {
    File file;
    if (!file_open(path, &file, info, err)) return false;
    char *bytes = arena_bytes(arena, most);
    out->data = bytes;
    bool ok = read_up_to(file, bytes, most, most, &out->len) || error_system(err, "read", path);
    file_close(file);
    return ok;
}
