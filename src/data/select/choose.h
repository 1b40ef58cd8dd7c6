/* Finds the form of a document that costs fewest tokens, among those that decode back to it. */
#ifndef DATA_CHOOSE_H
#define DATA_CHOOSE_H

#include "data/encodings/encoding.h"

typedef struct {
    const Encoding *encoding; /* NULL for the file as it is */
    size_t tokens;            /* of the whole sidecar */
    size_t payload_tokens;
    size_t instruction_tokens;
} Candidate;

static inline const char *candidate_name(const Candidate *candidate) {
    return candidate->encoding ? candidate->encoding->name : "raw";
}

typedef struct {
    Candidate best;
    VEC(Candidate) candidates; /* cheapest first; only when all were asked for */
    StrList notes;             /* on what was ruled out */
    Buf sidecar;               /* of the best; the caller releases it */
} Choice;

/* `name` is the source's file name or empty, and `raw` its tokens. With `all`, every candidate is counted to its end
 * and verified. */
void choose(Arena *arena, const Document *document, Str name, Tier tier, bool all, TokenCounter *counter, size_t raw,
            Choice *out);

#endif
