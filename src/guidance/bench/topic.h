/* The words that say what an ask or a description is about. */
#ifndef GUIDANCE_TOPIC_H
#define GUIDANCE_TOPIC_H

#include "terms/terms.h"

typedef struct {
    Term term;
    Str word; /* in lower case; empty for a whole name such as "GitHub", which follows its parts */
} TopicWord;

typedef VEC(TopicWord) TopicWords;

/* Appends the words of `text` in order, with names split at their capitals, but for grammar and for the words that any
 * request uses, such as "please" and "need". */
void topic_add_words(Arena *arena, Stemmer *stemmer, Str text, TopicWords *words);

/* A number's bytes, as a key for a Map. It lasts as long as the number. */
static inline Str topic_key(const Term *term) { return (Str){(const char *)term, sizeof *term}; }

#endif
