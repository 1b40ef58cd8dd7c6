#include "base/buf.h"

#include <stdarg.h>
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

void buf_format(Buf *buf, const char *format, ...) {
    size_t wanted = FIRST_ROOM;
    for (;;) {
        char *at = buf_reserve(buf, wanted);
        size_t room = buf->room - buf->len;
        va_list args;
        va_start(args, format);
        int needed = vsnprintf(at, room, format, args);
        va_end(args);
        if (needed < 0) return;
        if ((size_t)needed < room) {
            buf->len += (size_t)needed;
            return;
        }
        wanted = (size_t)needed + 1;
    }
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
