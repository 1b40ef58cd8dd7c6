#include "guidance/catalog/user_file.h"

#include "os/charsets.h"
#include "os/fs.h"

bool user_file_check(Arena *arena, Str name, Str bytes, Error *err) {
    DecodedText decoded = text_decode(arena, bytes);
    return (decoded.encoding == TEXT_UTF8 && !decoded.guessed) ||
           error_set(err, ERROR_INPUT, "%.*s is not saved as UTF-8, so it is left as it is", STR_ARG(name));
}

bool user_file_open(Arena *arena, Str path, Str name, size_t limit, bool may_create, UserFile *out, Error *err) {
    *out = (UserFile){fs_absolute(arena, path), S("")};
    if (may_create && fs_info(out->path).kind == FS_MISSING) return true;
    if (!fs_resolve(arena, path, &out->path, err)) return false;
    /* A rename would get round a file that was made read-only. */
    if (!fs_allows(out->path, FS_WRITE)) return error_system(err, "write", out->path);
    return fs_read(arena, out->path, limit, &out->bytes, err) && user_file_check(arena, name, out->bytes, err);
}

bool user_file_replace(const UserFile *file, Str bytes, Error *err) {
    return fs_write_atomic(file->path, bytes, FS_DURABLE | FS_KEEP_MODE, err);
}

const char *user_file_line_end(Str bytes) {
    if (str_contains(bytes, S("\r\n"))) return "\r\n";
    return str_contains(bytes, S("\r")) && !str_contains(bytes, S("\n")) ? "\r" : "\n";
}
