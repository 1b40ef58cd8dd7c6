/* Finds the words in code and prose. `parseHTTPHeader`, `parse_http_header` and "parse HTTP header" give the same
 * three. */
#ifndef TERMS_WORDS_H
#define TERMS_WORDS_H

#include "base/str.h"

/* Takes the next run of letters, digits and underscores off `rest`, in any script. False when there is none. */
bool words_next_identifier(Str *rest, Str *identifier);

/* Whether one of the text's identifiers is among `words`, which are separated by spaces. NULL has none. */
bool words_has_identifier(Str text, const char *words);

/* Takes the next word off an identifier. Words end at underscores and where the case changes; digits stay with the
 * word before them. Scripts that are written without spaces give overlapping pairs of characters. */
bool words_next_part(Str *rest, Str *part);

/* Whether a word is English grammar that says nothing about a topic: "the", "which", "does". Ignores case. */
bool words_is_filler(Str word);

/* Whether any of it is in a script that is read in pairs of characters, such as Chinese. */
bool words_are_unspaced(Str text);

#endif
