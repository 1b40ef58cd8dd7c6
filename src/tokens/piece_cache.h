/* Remembers what pieces cost: most repeat. It starts small and grows with the number of different pieces, so that a
 * short text touches little memory and a table of numbers stays in the processor's nearest cache. */
#ifndef TOKENS_PIECE_CACHE_H
#define TOKENS_PIECE_CACHE_H

#include "tokens/tokenizer.h"

typedef struct PieceCache PieceCache;

/* `bytes` is about how much text will be counted. Release with piece_cache_free. */
PieceCache *piece_cache_new(const Tokenizer *tokenizer, size_t bytes);
void piece_cache_free(PieceCache *cache);

/* The tokens in `pieces`, which are of `text`. */
size_t piece_cache_count(PieceCache *cache, Str text, const Pieces *pieces);

#endif
