/* What a Tokenizer is made of. Private to src/tokens. */
#ifndef TOKENS_TOKENIZER_H
#define TOKENS_TOKENIZER_H

#include "tokens/pieces.h"
#include "tokens/vocabulary.h"

/* One way to make a token: from its first `left_len` bytes and the rest. */
typedef struct {
    uint32_t left_len;
    uint32_t next; /* the token's next rule, or RANK_NONE */
} MergeRule;

enum { MERGE_RULES_MAX = RANK_NONE };

/* Text that a tokenizer file takes as one token wherever it stands, perhaps with the white space on one side. */
typedef struct {
    Str text;
    bool takes_before;
    bool takes_after;
} AddedToken;

typedef struct {
    VEC(AddedToken) tokens;
    bool starts[256]; /* their first bytes */
} AddedTokens;

typedef struct Tokenizer Tokenizer;

struct Tokenizer {
    const char *name;
    const Vocabulary *vocabulary;
    SplitRules split;
    /* tiktoken joins any two parts that spell a token, lowest rank first. A tokenizer file lists the joins that it
     * allows, in order; `first_rule` leads from a token to its own. Both are NULL for tiktoken's way. */
    const MergeRule *rules;
    const uint32_t *first_rule;
    const AddedTokens *added; /* or NULL */
    bool always_merges;       /* a piece that is a token is built up by merging all the same */
    bool lacks_bytes;         /* some bytes are no token: they are dropped */
    bool composes;            /* text is put in Unicode's form NFC first */
};

/* The rank of making `token` from its first `left_len` bytes and the rest. */
static inline uint32_t tokenizer_join_rank(const Tokenizer *tokenizer, uint32_t token, size_t left_len) {
    if (!tokenizer->rules || token == RANK_NONE) return token;
    uint32_t rule = tokenizer->first_rule[token];
    while (rule != RANK_NONE && tokenizer->rules[rule].left_len != left_len) rule = tokenizer->rules[rule].next;
    return rule;
}

#endif
