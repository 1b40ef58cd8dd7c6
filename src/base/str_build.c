/* The functions of str.h that build their text in a Buf, which itself rests on the others. */
#include "base/buf.h"
#include "base/str.h"

Str str_format(Arena *arena, const char *format, ...) {
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    return buf_finish(&text, arena);
}

Str str_join(Arena *arena, const StrList *list, const char *separator) {
    Buf out = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (i) buf_add_c(&out, separator);
        buf_add(&out, list->items[i]);
    }
    return buf_finish(&out, arena);
}

Str str_splice(Arena *arena, Str text, size_t from, size_t to, Str insert) {
    Str parts[] = {str_slice(text, 0, from), insert, str_skip(text, to)};
    return str_join(arena, &(StrList){parts, COUNT_OF(parts), 0}, "");
}
