#include "data/choose.h"

#include "data/portable.h"
#include "data/sidecar.h"

enum {
    /* A large candidate is dropped uncounted when slices of it cost clearly more than the best so far. */
    SLICES = 64,
    SLICE_BYTES = 512,
    SLICED_FROM_BYTES = 4 * SLICES * SLICE_BYTES,
    HOPELESS_PERCENT = 108,
};

typedef struct {
    Arena *arena;
    const Document *document;
    Str name;
    bool all;
    TokenCounter counter;
    Buf trial;
    Choice *choice;
} Chooser;

static bool is_hopeless(TokenCounter *counter, Str text, size_t best) {
    if (text.len < SLICED_FROM_BYTES) return false;
    size_t tokens = 0;
    for (size_t i = 0; i < SLICES; i++) {
        size_t start = i * (text.len / SLICES);
        tokens += token_counter_count(counter, str_slice(text, start, start + SLICE_BYTES));
    }
    /* Each cut can make one token two. */
    double estimate = (double)(tokens - MIN(tokens, SLICES)) * (double)text.len / (SLICES * SLICE_BYTES);
    return 100 * estimate > (double)(HOPELESS_PERCENT * best);
}

static bool decodes_to_source(const Chooser *chooser) {
    Str sidecar = buf_str(&chooser->trial);
    Label label;
    Error err;
    return sidecar_read_label(chooser->name, sidecar, &label, &err) &&
           sidecar_compare(chooser->name, sidecar, &label, chooser->document, &err);
}

/* Of two that cost the same, the earlier stays ahead: the file itself, then the order of ENCODINGS. */
static void list_candidate(Chooser *chooser, Candidate candidate) {
    Choice *choice = chooser->choice;
    vec_push(chooser->arena, &choice->candidates, candidate);
    Candidate *at = vec_last(&choice->candidates);
    for (; at > choice->candidates.items && at[-1].tokens > candidate.tokens; at--) *at = at[-1];
    *at = candidate;
}

static void try_encoding(Chooser *chooser, const Encoding *encoding) {
    Choice *choice = chooser->choice;
    TokenCounter *counter = &chooser->counter;
    if (!sidecar_encode(chooser->document, chooser->name, encoding, counter, &chooser->trial)) return;
    Str sidecar = buf_str(&chooser->trial);
    if (!chooser->all && is_hopeless(counter, sidecar, choice->best.tokens)) return;
    size_t limit = chooser->all ? SIZE_MAX : choice->best.tokens;
    Candidate candidate = {.encoding = encoding, .tokens = token_counter_count_up_to(counter, sidecar, limit)};
    if (candidate.tokens >= limit) return;
    if (!decodes_to_source(chooser)) {
        vec_push(chooser->arena, &choice->notes,
                 str_format(chooser->arena, "%s was dropped: it did not decode to the source", encoding->name));
        return;
    }
    candidate.instruction_tokens = token_counter_count(counter, sidecar_instructions(sidecar));
    candidate.payload_tokens = token_counter_count(counter, sidecar_payload(sidecar));
    if (chooser->all) list_candidate(chooser, candidate);
    if (candidate.tokens >= choice->best.tokens) return;
    Buf spare = choice->sidecar;
    choice->best = candidate;
    choice->sidecar = chooser->trial;
    chooser->trial = spare;
}

void choose(Arena *arena, const Document *document, Str name, Tier tier, bool all, const Tokenizer *tokenizer,
            Choice *out) {
    Chooser chooser = {.arena = arena,
                       .document = document,
                       .name = name,
                       .all = all,
                       .counter = token_counter_new(tokenizer, document->text.len),
                       .choice = out};
    size_t raw = token_counter_count(&chooser.counter, document->text);
    *out = (Choice){.raw_tokens = raw, .best = {.tokens = raw, .payload_tokens = raw}};
    if (all) list_candidate(&chooser, out->best);
    if (document->declined) tier = 0;
    const char *obstacle = tier && tier != TIER_BEST ? portability_obstacle(document) : NULL;
    if (obstacle) {
        vec_push(arena, &out->notes, str_format(arena, "only the best tier re-encodes a file with %s", obstacle));
    }
    for (const Encoding *const *encoding = ENCODINGS; *encoding && !obstacle; encoding++) {
        if ((*encoding)->tiers & tier) try_encoding(&chooser, *encoding);
    }
    buf_free(&chooser.trial);
    token_counter_free(&chooser.counter);
}
