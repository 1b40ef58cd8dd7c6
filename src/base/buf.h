/* Bytes that grow on the heap. A zeroed Buf is empty; release it with buf_free or buf_finish. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include <stdarg.h>

#include "base/str.h"

typedef struct {
    char *data;
    size_t len;
    size_t room;
} Buf;

/* Makes room for `extra` more bytes and returns where they go. The caller then raises `len`. */
char *buf_reserve(Buf *buf, size_t extra) __attribute__((returns_nonnull));

static inline void buf_add(Buf *buf, Str s) {
    if (!s.len) return;
    memcpy(s.len <= buf->room - buf->len ? buf->data + buf->len : buf_reserve(buf, s.len), s.data, s.len);
    buf->len += s.len;
}

static inline void buf_add_char(Buf *buf, char c) {
    char *at = buf->len < buf->room ? buf->data + buf->len : buf_reserve(buf, 1);
    *at = c;
    buf->len++;
}

static inline void buf_add_c(Buf *buf, const char *text) { buf_add(buf, str_from(text)); }

void buf_format(Buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vformat(Buf *buf, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

/* Valid until the Buf next changes. */
static inline Str buf_str(const Buf *buf) { return (Str){buf->data ? buf->data : "", buf->len}; }

/* Moves the bytes into `arena`, followed by a NUL, and releases the Buf. */
Str buf_finish(Buf *buf, Arena *arena);
void buf_free(Buf *buf);

#endif
