#include "data/select/choose.h"

#include "data/encodings/sidecar.h"
#include "data/select/portable.h"

/* An encoding is passed over when a sample of the rows shows that it would cost clearly more than the best so far. */
enum { SAMPLE_ROWS = 256, SAMPLED_FROM_ROWS = 4 * SAMPLE_ROWS, OUTLIER_TIMES_MEAN = 4, HOPELESS_PERCENT = 105 };

enum { TYPICAL_TOKEN_BYTES = 3 };

typedef struct {
    Arena *arena;
    const Document *document;
    Str name;
    Tier tier;
    bool all;
    TokenCounter *counter;
    Buf trial;
    Document sample;
    double sample_share; /* of the data */
    Choice *choice;
} Chooser;

static size_t weight_of(const Json *value) {
    size_t weight = value->span;
    for (const Json *node = value; node < value + value->span; node++) {
        if (node->type < JSON_ARRAY) weight += node->len;
        if (node->type == JSON_ROW) weight += node->len + node->span - 1U;
    }
    return weight;
}

static void add_copy(JsonTape *tape, const Json *value) {
    for (const Json *node = value; node < value + value->span; node++) {
        size_t position = json_tape_add(tape, JSON_NULL, S(""));
        tape->nodes[position] = *node;
    }
}

/* Outsize rows would sway the sample, so they are taken to cost nothing: an estimate may only err low. */
static void take_sample(Chooser *chooser) {
    const Json *root = document_root(chooser->document);
    size_t rows = root->type == JSON_ARRAY ? json_count(root) : 0;
    if (rows < SAMPLED_FROM_ROWS) return;
    JsonTape *tape = &chooser->sample.tape;
    size_t weight_max = OUTLIER_TIMES_MEAN * weight_of(root) / rows;
    size_t total = 0;
    size_t index = 0;
    chooser->sample.dialect = chooser->document->dialect;
    json_tape_add(tape, JSON_ARRAY, S(""));
    JSON_EACH (row, root) {
        size_t weight = weight_of(row);
        if (weight > weight_max) continue;
        total += weight;
        /* Scrambled, so that no pattern in the rows can keep step with the sample. */
        if ((++index * UINT64_C(0x9E3779B97F4A7C15) >> 32) * rows >> 32 < SAMPLE_ROWS) add_copy(tape, row);
    }
    json_tape_close(tape, 0);
    chooser->sample_share = (double)weight_of(tape->nodes) / (double)total;
}

static bool is_hopeless(Chooser *chooser, const Encoding *encoding) {
    if (!chooser->sample.tape.count || encoding->looks_across_rows) return false;
    if (!sidecar_encode(&chooser->sample, chooser->name, encoding, chooser->tier, chooser->counter, &chooser->trial))
        return false;
    size_t tokens = token_counter_count(chooser->counter, sidecar_payload(buf_str(&chooser->trial)));
    return 100 * (double)tokens / chooser->sample_share > (double)(HOPELESS_PERCENT * chooser->choice->best.tokens);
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
    TokenCounter *counter = chooser->counter;
    if (is_hopeless(chooser, encoding)) return;
    /* A challenger seldom wins, so it is first only counted, and given up as soon as it has lost. */
    bool is_challenger = !chooser->all && choice->best.encoding && !encoding->looks_across_rows;
    if (is_challenger &&
        !sidecar_costs_less(chooser->document, chooser->name, encoding, chooser->tier, counter, choice->best.tokens)) {
        return;
    }
    if (!sidecar_encode(chooser->document, chooser->name, encoding, chooser->tier, counter, &chooser->trial)) return;
    Str sidecar = buf_str(&chooser->trial);
    size_t limit = chooser->all ? SIZE_MAX : choice->best.tokens;
    Candidate candidate = {.encoding = encoding, .tokens = token_counter_count_up_to(counter, sidecar, limit)};
    if (candidate.tokens >= limit) return;
    if (!decodes_to_source(chooser)) {
        vec_push(chooser->arena, &choice->notes,
                 str_format(chooser->arena, "%s was dropped: it did not decode to the source", encoding->name));
        return;
    }
    candidate.instruction_tokens = token_counter_count(counter, sidecar_instructions(sidecar));
    candidate.payload_tokens = token_counter_count_after_line(counter, sidecar, candidate.tokens);
    if (chooser->all) list_candidate(chooser, candidate);
    if (candidate.tokens >= choice->best.tokens) return;
    Buf spare = choice->sidecar;
    choice->best = candidate;
    choice->sidecar = chooser->trial;
    chooser->trial = spare;
}

void choose(Arena *arena, const Document *document, Str name, Tier tier, bool all, TokenCounter *counter, size_t raw,
            Choice *out) {
    Chooser chooser = {.arena = arena,
                       .document = document,
                       .name = name,
                       .tier = tier,
                       .all = all,
                       .counter = counter,
                       .choice = out};
    *out = (Choice){.best = {.tokens = raw, .payload_tokens = raw}};
    if (all) list_candidate(&chooser, out->best);
    buf_reserve(&chooser.trial, raw * TYPICAL_TOKEN_BYTES);
    if (!all) take_sample(&chooser);
    if (document->declined) tier = 0;
    const char *obstacle = tier && tier != TIER_BEST ? portability_obstacle(document, name) : NULL;
    if (obstacle) {
        vec_push(arena, &out->notes, str_format(arena, "only the best tier re-encodes a file with %s", obstacle));
    }
    for (const Encoding *const *encoding = ENCODINGS; *encoding && !obstacle; encoding++) {
        if ((*encoding)->tiers & tier) try_encoding(&chooser, *encoding);
    }
    document_free(&chooser.sample);
    buf_free(&chooser.trial);
}
