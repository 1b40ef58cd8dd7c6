#include "os/text_file.h"

#include "base/text/text.h"
#include "os/charsets.h"
#include "os/fs.h"

bool text_file_decode(Arena *arena, Str name, Str bytes, Str *out, Error *err) {
    DecodedText decoded = text_decode(arena, bytes);
    if (decoded.encoding == TEXT_BINARY) return error_set(err, ERROR_INPUT, "%.*s is not text", STR_ARG(name));
    *out = text_unix_lines(arena, decoded.text);
    return true;
}

bool text_file_read(Arena *arena, Str path, size_t limit, Str *out, Error *err) {
    Str bytes;
    return fs_read(arena, path, limit, &bytes, err) && text_file_decode(arena, path, bytes, out, err);
}
