/* UTF-8 one character at a time. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buf.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Decodes the character at byte `at` and returns its length; 0 when the bytes there are not well-formed UTF-8. */
size_t utf8_decode(Str text, size_t at, uint32_t *codepoint);
/* A surrogate or an impossible value becomes U+FFFD. */
void utf8_add(Buf *out, uint32_t codepoint);
/* How many leading bytes are well-formed; the whole length for valid text. */
size_t utf8_valid_length(Str text);
bool utf8_is_ascii(Str text);
/* At most `limit` bytes, never ending inside a character. */
Str utf8_truncate(Str text, size_t limit);
/* The number of characters. */
size_t utf8_count(Str text);
/* For the start of a longer text: half a character at its end would make the whole look like another encoding. */
Str utf8_without_half_character(Str start);

typedef enum { UTF8_COMPOSED, UTF8_DECOMPOSED, UTF8_FORMS } Utf8Form;

/* In Unicode's form NFC or NFD, in `arena`. Text that is not well-formed is returned as it is. */
Str utf8_in_form(Arena *arena, Str text, Utf8Form form);

/* Whether it is a later byte of a character. */
static inline bool utf8_is_continuation(char byte) { return ((uint8_t)byte & 0xC0) == 0x80; }

#endif
