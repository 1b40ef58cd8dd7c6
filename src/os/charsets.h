/* Bytes as people save them, turned into UTF-8. ICU says which character set they are in, and the system
 * converts them. docs/maintainers/libraries.md has the measurements behind that choice, and behind each constant in
 * charsets.c. */
#ifndef OS_CHARSETS_H
#define OS_CHARSETS_H

#include "base/buf.h"

typedef enum {
    TEXT_UTF8,
    TEXT_UTF16_LE,
    TEXT_UTF16_BE,
    TEXT_CODE_PAGE, /* Windows-1252, Shift JIS and the like; also damaged UTF-8 */
    TEXT_BINARY,
} TextEncoding;

static inline bool text_is_utf16(TextEncoding encoding) {
    return encoding == TEXT_UTF16_LE || encoding == TEXT_UTF16_BE;
}

typedef struct {
    Str text; /* valid UTF-8 without a byte order mark; empty for TEXT_BINARY */
    TextEncoding encoding;
    bool guessed;        /* a code page was guessed, or bytes that mean nothing were replaced with U+FFFD */
    const char *charset; /* for text_convert; NULL for UTF-8 and TEXT_BINARY */
} DecodedText;

/* Bytes in any character set, as text. The result points into `bytes` or lives in `arena`. With a NUL near the start,
 * all but UTF-16 is binary. */
DecodedText text_decode(Arena *arena, Str bytes);

/* Names for text_convert. */
#define CHARSET_UTF16_LE "UTF-16LE"
#define CHARSET_UTF16_BE "UTF-16BE"
#define CHARSET_WESTERN "WINDOWS-1252"

/* Appends `*bytes`, which are in `charset`, as UTF-8, and takes them off. When `more_follows`, half a character at the
 * end is left for the next call. False when some bytes meant nothing, and were replaced with U+FFFD. */
bool text_convert(const char *charset, Str *bytes, bool more_follows, Buf *out);

#endif
