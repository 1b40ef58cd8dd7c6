#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_ROOM = 64 };

char *buf_reserve(Buf *buf, size_t extra) {
    if (!buf->data || extra > buf->room - buf->len) {
        size_t doubled = MAX(buf->room * 2, FIRST_ROOM);
        buf->room = MAX(doubled, buf->len + extra);
        buf->data = memory_resize(buf->data, buf->room, 1);
    }
    return buf->data + buf->len;
}

static void add_unsigned(Buf *buf, size_t value) {
    char digits[sizeof "18446744073709551615"];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + value % 10);
    } while (value /= 10);
    buf_add(buf, (Str){digits + start, sizeof digits - start});
}

/* Nearly every format has only these conversions, and printf's set-up for them was a fifth of a query's time. False at
 * any other. */
static bool add_plain_format(Buf *buf, Str format, va_list args) {
    for (size_t at; (at = str_find_char(format, '%')) != STR_NONE;) {
        buf_add(buf, str_slice(format, 0, at));
        format = str_skip(format, at);
        if (str_starts(format, S("%.*s"))) {
            size_t len = (size_t)va_arg(args, int);
            Str text = {va_arg(args, const char *), len};
            buf_add(buf, str_slice(text, 0, str_find_char(text, '\0')));
            format = str_skip(format, strlen("%.*s"));
        } else if (str_starts(format, S("%s"))) {
            buf_add_c(buf, va_arg(args, const char *));
            format = str_skip(format, strlen("%s"));
        } else if (str_starts(format, S("%u"))) {
            add_unsigned(buf, va_arg(args, unsigned));
            format = str_skip(format, strlen("%u"));
        } else {
            return false;
        }
    }
    buf_add(buf, format);
    return true;
}

void buf_vformat(Buf *buf, const char *format, va_list args) {
    size_t start = buf->len;
    va_list again;
    va_copy(again, args);
    bool done = add_plain_format(buf, str_from(format), again);
    va_end(again);
    for (size_t wanted = FIRST_ROOM; !done;) {
        buf->len = start;
        char *at = buf_reserve(buf, wanted);
        va_copy(again, args);
        int needed = vsnprintf(at, buf->room - start, format, again);
        va_end(again);
        wanted = (size_t)MAX(needed, 0) + 1;
        done = wanted <= buf->room - start;
        if (done) buf->len += wanted - 1;
    }
}

void buf_format(Buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vformat(buf, format, args);
    va_end(args);
}

Str buf_finish(Buf *buf, Arena *arena) {
    Str copy = str_copy(arena, buf_str(buf));
    buf_free(buf);
    return copy;
}

void buf_free(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}
