#include "code/search/names/slips.h"

enum { NAME_BYTES_MAX = 64 };

static const char KEYS[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

StrList slips_of(Arena *arena, Str name) {
    StrList slips = {0};
    if (name.len > NAME_BYTES_MAX) return slips;
    for (size_t at = 0; at <= name.len; at++) {
        for (const char *key = KEYS; *key; key++) {
            vec_push(arena, &slips, str_splice(arena, name, at, at, (Str){key, 1}));
            if (at < name.len) vec_push(arena, &slips, str_splice(arena, name, at, at + 1, (Str){key, 1}));
        }
        if (at < name.len) vec_push(arena, &slips, str_splice(arena, name, at, at + 1, S("")));
        if (at + 1 >= name.len) continue;
        char swapped[] = {name.data[at + 1], name.data[at]};
        vec_push(arena, &slips, str_splice(arena, name, at, at + 2, (Str){swapped, 2}));
    }
    return slips;
}
