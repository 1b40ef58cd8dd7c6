/* The words that code may use for a word of prose: `config` for "configuration", `slugify` for "slug". */
#ifndef CODE_QUERY_RELATED_H
#define CODE_QUERY_RELATED_H

#include "terms/terms.h"

typedef struct {
    Str word;
    double strength; /* next to 1 for the word itself */
} RelatedWord;

typedef VEC(RelatedWord) RelatedWords;

RelatedWords related_words(Arena *arena, Stemmer *stemmer, Str word);

#endif
