/* Text as people save it, and text that is safe to show. Results point into the argument or live in `arena`. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buf.h"

typedef enum { TEXT_UTF8, TEXT_UTF16_LE, TEXT_UTF16_BE, TEXT_WINDOWS_1252, TEXT_BINARY } TextEncoding;

static inline bool text_is_utf16(TextEncoding encoding) {
    return encoding == TEXT_UTF16_LE || encoding == TEXT_UTF16_BE;
}

typedef struct {
    Str text; /* valid UTF-8 without a byte order mark; empty for TEXT_BINARY */
    TextEncoding encoding;
    bool guessed; /* some bytes were not valid: they were read as Windows-1252, or replaced with U+FFFD */
} DecodedText;

/* Reads UTF-8 with or without a BOM, and UTF-16 with a BOM or mostly ASCII. Bytes that are not UTF-8 are read as
 * Windows-1252. Anything else with a NUL near its start is binary. */
DecodedText text_decode(Arena *arena, Str bytes);

/* With CRLF as LF. A text that has CR but no LF at all has its CRs turned into LFs. */
Str text_unix_lines(Arena *arena, Str text);

/* Appends `text` with each control character but tab and LF written as \xNN or \uNNNN, and likewise each byte that is
 * not UTF-8, so that it cannot steer a terminal. */
void text_add_printable(Buf *out, Str text);
/* The same, with LF escaped too: for a name that must stay on its line. */
void text_add_one_line(Buf *out, Str text);

/* Each run of white space as one space, with none at the ends. */
Str text_squeeze(Arena *arena, Str text);

/* The 1-based line and column, in characters, of a byte. */
void text_position(Str text, size_t offset, size_t *line, size_t *column);

#endif
