/* Exact token counts, equal to tiktoken's encode_ordinary on any text. Safe to call from any thread. */
#ifndef TOKENS_COUNT_H
#define TOKENS_COUNT_H

#include "base/str.h"

typedef struct Tokenizer Tokenizer;

/* The embedded tokenizers. They need no loading and live for ever. */
const Tokenizer *tokenizer_o200k(void);
const Tokenizer *tokenizer_cl100k(void);

size_t tokens_count(const Tokenizer *tokenizer, Str text);

#endif
