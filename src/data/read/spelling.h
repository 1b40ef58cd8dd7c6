/* One spelling for each JSON value, so that values compare as bytes.
 *
 * Numbers keep their text. A string escapes only quotes, backslashes, control characters, the Unicode line and
 * paragraph separators, and lone surrogates. Everything here but spelling_normalize expects values spelled that way. */
#ifndef DATA_SPELLING_H
#define DATA_SPELLING_H

#include "base/buf.h"
#include "data/read/members.h"

/* Respells the strings on the tape of `text`. New text lives in `arena`. */
void spelling_normalize(Arena *arena, Str text, JsonTape *tape);

/* How much of the start of `text` certainly needs no escape. */
size_t spelling_plain_length(Str text);
/* Appends UTF-8 text as a string. */
void spelling_add_string(Buf *out, Str text);
/* Appends a value as JSON with no white space. */
void spelling_add_value(Buf *out, const Json *value);

/* Appends what goes before a member's value. */
static inline void spelling_add_key(Buf *out, Member member) {
    if (member.index) buf_add_char(out, ',');
    if (!member.key) return;
    buf_add(out, json_source(member.key));
    buf_add_char(out, ':');
}

/* The same types, text and order throughout. Not for a JSON_ROW. */
bool spelling_equal(const Json *a, const Json *b);

/* A string's source between its quotes, escapes and all. */
static inline Str spelling_body(const Json *string) { return (Str){string->start + 1, string->len - 2U}; }

/* Whether `text` is a JSON number, true, false or null. */
bool spelling_is_literal(Str text);
bool spelling_has_lone_surrogate(const Json *string);

#endif
