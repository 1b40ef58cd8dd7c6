#include "code/trace/order.h"

#include "base/hash/groups.h"
#include "code/search/priors.h"
#include "code/trace/sql.h"

/* What a hop's interest is made of. A hop that shares all the start's words is worth eight hops of depth. */
#define SHARED_WORDS 4.0
#define WRITES 1.5
#define READS 0.5
#define EACH_HOP (-0.5)
#define EACH_GUESS (-1.0)
#define TRIVIAL (-1.5)

enum { TRIVIAL_LINES_MAX = 3, WORDS_MAX = 8 };

#define UNRANKED SIZE_MAX

typedef struct {
    size_t hop;
    double interest;
} Candidate;

typedef struct {
    Term terms[WORDS_MAX];
    size_t count;
} Words;

static void add_words(Words *words, Node node, Str text) {
    for (Terms terms = terms_of(node.corpus->stemmer, text); terms_next(&terms) && words->count < WORDS_MAX;) {
        if (!terms.compound) words->terms[words->count++] = terms.term;
    }
}

static size_t count_shared(const Words *one, const Words *other) {
    size_t shared = 0;
    for (size_t i = 0; i < one->count; i++) {
        bool is_shared = false;
        for (size_t j = 0; j < other->count; j++) is_shared |= one->terms[i] == other->terms[j];
        shared += is_shared;
    }
    return shared;
}

/* A route's work is named by its handler. */
static Words words_of_start(const Trace *trace) {
    size_t start = 0;
    for (size_t i = 1; i < trace->hops.count; i++) {
        if (trace->hops.items[i].edge.kind == EDGE_HANDLES && trace->hops.items[i].parent == start) start = i;
    }
    Words words = {0};
    Node node = trace->hops.items[start].edge.node;
    add_words(&words, node, node_name(node));
    return words;
}

static double interest_of_sql(const Hop *hop) {
    Node node = hop->edge.node;
    if (!hop->sql_line) return 0;
    return sql_line_writes(corpus_line(node.corpus, node.file, hop->sql_line)) ? WRITES : READS;
}

static double interest_of(const Hop *hop, const Words *start) {
    Node node = hop->edge.node;
    const Symbol *symbol = node_symbol(node);
    double interest = EACH_HOP * (double)hop->depth + EACH_GUESS * (double)hop->guesses;
    Words own = {0};
    add_words(&own, node, symbol->name);
    double share = start->count ? (double)count_shared(start, &own) / (double)MAX(start->count, own.count) : 0;
    bool is_trivial = !hop->goes_on && !hop->sql_line &&
                      (symbol_is_type(symbol->kind) || symbol->end_line - symbol->name_line < TRIVIAL_LINES_MAX);
    if (is_trivial || role_of_path(node.corpus, node_path(node)) == ROLE_GENERATED) return interest + TRIVIAL;
    return interest + interest_of_sql(hop) + SHARED_WORDS * share * share;
}

static int most_interesting_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->interest != b->interest ? COMPARE(b->interest, a->interest) : COMPARE(a->hop, b->hop);
}

/* Ranks the hop and the hops above it that have no rank yet, from the top down. Returns the next free rank. */
static size_t rank_path(const Trace *trace, size_t hop, size_t next, size_t *ranks) {
    size_t length = 0;
    for (size_t at = hop; ranks[at] == UNRANKED; at = trace->hops.items[at].parent) length++;
    for (size_t at = hop, rank = next + length; rank > next; at = trace->hops.items[at].parent) ranks[at] = --rank;
    return next + length;
}

static const size_t *rank_hops(Arena *arena, const Trace *trace, bool to_goals) {
    size_t *ranks = ARENA_NEW(arena, size_t, trace->hops.count);
    VEC(Candidate) candidates = {0};
    Words start = words_of_start(trace);
    for (size_t i = 1; i < trace->hops.count; i++) {
        const Hop *hop = &trace->hops.items[i];
        ranks[i] = UNRANKED;
        if (!to_goals) vec_push(arena, &candidates, (Candidate){i, interest_of(hop, &start)});
        if (hop->is_goal) vec_push(arena, &candidates, (Candidate){i, interest_of_sql(hop)});
    }
    vec_sort(&candidates, most_interesting_first);
    size_t next = 1;
    for (size_t i = 0; i < candidates.count; i++) next = rank_path(trace, candidates.items[i].hop, next, ranks);
    return ranks;
}

Layout trace_lay_out(Arena *arena, const Trace *trace, bool to_goals) {
    const size_t *ranks = rank_hops(arena, trace, to_goals);
    Groups children = {0};
    for (size_t i = 1; i < trace->hops.count; i++) {
        if (ranks[i] != UNRANKED) groups_add(arena, &children, trace->hops.items[i].parent, i);
    }
    Layout layout = {0};
    Group pending = {0};
    vec_push(arena, &pending, 0);
    while (pending.count) {
        size_t hop = pending.items[--pending.count];
        vec_push(arena, &layout, (Placed){hop, ranks[hop]});
        Group below = groups_get(&children, hop);
        for (size_t i = below.count; i-- > 0;) vec_push(arena, &pending, below.items[i]);
    }
    return layout;
}
