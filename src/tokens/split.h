/* Cuts text into the pieces that a tokenizer's pattern would match. No token crosses two pieces.
 *
 * Each family of patterns is written out as a scanner: a regular expression library is slower, and knows another
 * version of Unicode than tiktoken does. */
#ifndef TOKENS_SPLIT_H
#define TOKENS_SPLIT_H

#include "tokens/pieces.h"

/* The length of the white space that `text` starts with, and ends with. */
size_t split_leading_space(Str text);
size_t split_trailing_space(Str text);

/* The first place at or after `from` where `text` can be cut without changing its pieces, under any rules; or its end.
 */
size_t split_seam(Str text, size_t from);

/* Finds the first pieces of `text`: at least one, unless it is empty. */
void split_pieces(const SplitRules *rules, Str text, Pieces *out);
/* The same, with no vector instructions. */
void split_pieces_portably(const SplitRules *rules, Str text, Pieces *out);

#endif
