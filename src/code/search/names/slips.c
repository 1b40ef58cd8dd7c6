#include "code/search/names/slips.h"

#include "base/buf.h"

enum { NAME_BYTES_MAX = 64 };

static const char KEYS[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

/* `name` with `added` in place of the `dropped` bytes at `at`. */
static Str splice(Arena *arena, Str name, size_t at, size_t dropped, Str added) {
    Buf out = {0};
    buf_add(&out, str_slice(name, 0, at));
    buf_add(&out, added);
    buf_add(&out, str_skip(name, at + dropped));
    return buf_finish(&out, arena);
}

StrList slips_of(Arena *arena, Str name) {
    StrList slips = {0};
    if (name.len > NAME_BYTES_MAX) return slips;
    for (size_t at = 0; at <= name.len; at++) {
        for (const char *key = KEYS; *key; key++) {
            vec_push(arena, &slips, splice(arena, name, at, 0, (Str){key, 1}));
            if (at < name.len) vec_push(arena, &slips, splice(arena, name, at, 1, (Str){key, 1}));
        }
        if (at < name.len) vec_push(arena, &slips, splice(arena, name, at, 1, S("")));
        if (at + 1 >= name.len) continue;
        char swapped[] = {name.data[at + 1], name.data[at]};
        vec_push(arena, &slips, splice(arena, name, at, 2, (Str){swapped, 2}));
    }
    return slips;
}
