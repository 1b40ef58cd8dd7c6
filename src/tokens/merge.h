/* Byte-pair merging: join the neighbours of lowest rank, leftmost first, until none can be joined. */
#ifndef TOKENS_MERGE_H
#define TOKENS_MERGE_H

#include "tokens/tokenizer.h"

enum { MERGE_BATCH_MAX = 32 };

/* The tokens that are left of each piece. A batch is much quicker than its pieces one by one. */
void merge_count(const Tokenizer *tokenizer, const Str *pieces, size_t count, size_t *tokens);

/* For merge.c: one piece of two bytes or more, in n log n time at worst. */
size_t merge_count_long(const Tokenizer *tokenizer, Str piece);

#endif
