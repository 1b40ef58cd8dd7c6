#include "code/review/conversions.h"

#include "base/buf.h"
#include "base/hash/hash.h"
#include "os/charsets.h"

enum { SHA1_DIGITS = 40, POINTER_BYTES_MAX = 1024 };

/* As they were when the encoding is unknown or does not fit them. */
static Str to_utf8(Arena *arena, Str bytes, Str encoding) {
    Buf out = {0};
    Str unread = bytes;
    if (text_convert(str_c(arena, encoding), &unread, false, &out)) return buf_finish(&out, arena);
    buf_free(&out);
    return bytes;
}

/* "$Id: anything $" becomes "$Id$". */
static Str without_idents(Arena *arena, Str rest) {
    Buf out = {0};
    for (size_t at; (at = str_find(rest, S("$Id:"))) != STR_NONE;) {
        buf_add(&out, str_slice(rest, 0, at + strlen("$Id")));
        rest = str_skip(rest, at + strlen("$Id"));
        size_t end = str_find_char(rest, '$');
        if (end != STR_NONE && str_find_char(str_slice(rest, 0, end), '\n') == STR_NONE) rest = str_skip(rest, end);
    }
    buf_add(&out, rest);
    return buf_finish(&out, arena);
}

Str conversions_undo(Arena *arena, const Difference *difference, Str bytes) {
    if (difference->encoding.len) bytes = to_utf8(arena, bytes, difference->encoding);
    return difference->has_ident ? without_idents(arena, bytes) : bytes;
}

bool conversions_have_id(Str bytes, Str id) {
    Arena scratch = {0};
    Buf object = {0};
    buf_format(&object, "blob %zu", bytes.len);
    buf_add_char(&object, '\0');
    buf_add(&object, bytes);
    Str own = id.len == SHA1_DIGITS ? hash_sha1(&scratch, buf_str(&object)) : hash_sha256(&scratch, buf_str(&object));
    bool same = str_equal(own, id);
    buf_free(&object);
    arena_free(&scratch);
    return same;
}

bool conversions_is_pointer(Str stored) {
    return stored.len < POINTER_BYTES_MAX && str_starts(stored, S("version https://")) &&
           str_contains(stored, S("\noid sha256:"));
}

bool conversions_point_at(Str pointer, Str bytes) {
    Arena scratch = {0};
    bool same = str_contains(pointer, str_format(&scratch, "\noid sha256:%s\n", hash_sha256(&scratch, bytes).data));
    arena_free(&scratch);
    return same;
}
