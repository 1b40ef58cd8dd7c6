#include "guidance/bench/topic.h"

#include "terms/words.h"

static const char REQUEST_WORDS[] =
    "d ll m re ve don doesn didn isn won hi hello hey thanks thank kindly help helps assist need needs want wants "
    "wanted "
    "like looking look find get give show tell provide provides know let make able possible try trying use used uses "
    "using may might must shall ever really currently specific specifically one way something anything everything "
    "things thing good great best well many much various etc including based related regarding";

void topic_add_words(Arena *arena, Stemmer *stemmer, Str text, TopicWords *words) {
    for (Terms terms = terms_of(stemmer, text); terms_next(&terms);) {
        Str word = str_lower(arena, terms.word);
        if (words_is_filler(word) || str_among(word, REQUEST_WORDS)) continue;
        /* "GitHub" must meet "github", but the parts of "read_file" say all that it does. */
        if (terms.compound && str_find_char(word, '_') != STR_NONE) continue;
        vec_push(arena, words, (TopicWord){terms.term, terms.compound ? S("") : word});
    }
}
