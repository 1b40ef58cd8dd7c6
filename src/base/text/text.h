/* Line ends, positions, and text that is safe to show. Results point into the argument or live in `arena`. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buf.h"

/* With CRLF as LF. A text that has CR but no LF at all has its CRs turned into LFs. */
Str text_unix_lines(Arena *arena, Str text);

/* Appends `text` with each control character but tab and LF written as \xNN or \uNNNN, and likewise each byte that is
 * not UTF-8, so that it cannot steer a terminal. */
void text_add_printable(Buf *out, Str text);
/* The same, with LF escaped too: for a name that must stay on its line. */
void text_add_one_line(Buf *out, Str text);

/* Appends `word` as a shell reads it back, quoted only if it must be. */
void text_add_shell_word(Buf *out, Str word);

/* Each run of white space as one space, with none at the ends. */
Str text_squeeze(Arena *arena, Str text);

/* The 1-based line and column, in characters, of a byte. */
void text_position(Str text, size_t offset, size_t *line, size_t *column);

#endif
