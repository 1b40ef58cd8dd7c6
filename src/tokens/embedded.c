/* The tokenizers inside the program. mk/tokens.mk generates their tables and links them in. */
#include "tokens/count.h"
#include "tokens/tokenizer.h"

extern const Vocabulary VOCABULARY_O200K;
extern const Vocabulary VOCABULARY_CL100K;

static const Tokenizer O200K = {
    .name = "o200k_base",
    .vocabulary = &VOCABULARY_O200K,
    .split = {.family = SPLIT_O200K, .digits_max = 3, .contractions = true},
};

static const Tokenizer CL100K = {
    .name = "cl100k_base",
    .vocabulary = &VOCABULARY_CL100K,
    .split = {.family = SPLIT_CL100K, .digits_max = 3, .whole_tail = true},
};

const Tokenizer *tokenizer_o200k(void) { return &O200K; }

const Tokenizer *tokenizer_cl100k(void) { return &CL100K; }

const Tokenizer *tokenizer_find(Str name) {
    /* o200k_harmony differs only in its special tokens. */
    if (str_is(name, O200K.name) || str_is(name, "o200k_harmony")) return &O200K;
    return str_is(name, CL100K.name) ? &CL100K : NULL;
}

const char *tokenizer_name(const Tokenizer *tokenizer) { return tokenizer->name; }
