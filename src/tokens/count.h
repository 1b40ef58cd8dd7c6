/* Exact token counts, equal to tiktoken's encode_ordinary on any text. Safe to call from any thread.
 *
 * Special tokens such as <|endoftext|> count as the ordinary text that spells them. A byte that is not UTF-8 counts as
 * a symbol. Time is linear in the length of the text. A text of megabytes is counted on several threads. */
#ifndef TOKENS_COUNT_H
#define TOKENS_COUNT_H

#include "base/str.h"

typedef struct Tokenizer Tokenizer;

/* The embedded tokenizers. They need no loading and live for ever. */
const Tokenizer *tokenizer_o200k(void);
const Tokenizer *tokenizer_cl100k(void);
/* An embedded tokenizer by tiktoken's name for it; NULL when there is none. */
const Tokenizer *tokenizer_find(Str name);
const char *tokenizer_name(const Tokenizer *tokenizer);

size_t tokens_count(const Tokenizer *tokenizer, Str text);

typedef struct PieceCache PieceCache;

/* Counts many texts that share words, remembering what each word cost. It belongs to one thread at a time. */
typedef struct {
    const Tokenizer *tokenizer;
    PieceCache *cache;
} TokenCounter;

/* `bytes` is about how much text will be counted, and only gives the cache its first size. Release with
 * token_counter_free. */
TokenCounter token_counter_new(const Tokenizer *tokenizer, size_t bytes);
void token_counter_free(TokenCounter *counter);

size_t token_counter_count(TokenCounter *counter, Str text);
/* The exact count when it is at most `limit`; otherwise some number above `limit`, found without reading on. */
size_t token_counter_count_up_to(TokenCounter *counter, Str text, size_t limit);
/* Counts a start of `text` that costs the same whatever is appended, and gives its length, which may be 0. */
size_t token_counter_count_start(TokenCounter *counter, Str text, size_t *len);
/* The count of what follows the first line of `text`, which as a whole counts `total`. Seldom reads further. */
size_t token_counter_count_after_line(TokenCounter *counter, Str text, size_t total);

#endif
