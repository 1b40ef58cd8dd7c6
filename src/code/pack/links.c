#include "code/pack/links.h"

#include "code/search/priors.h"

/* FILES_READ_MAX keeps a much-used name quick. Past GUESSES_LISTED_MAX, any few name-only users would be arbitrary. */
enum { FILES_READ_MAX = 60, GUESSES_LISTED_MAX = 8 };
enum { COMMON_HELPER_FILES = 20, FEW_CALLEES = 2 };

/* A neighbour in a test, an example or a vendored copy, going by its prior next to the hit's. */
#define ASIDE_BELOW 0.6

static int best_first(const void *left, const void *right) {
    return COMPARE(((const Link *)left)->rank, ((const Link *)right)->rank);
}

/* A helper that is used all over says nothing about this caller. Nor does a one-line getter among many callees. */
static bool is_trivial_callee(Corpus *corpus, const Edge *edge, size_t calls) {
    const Symbol *symbol = node_symbol(edge->node);
    if (edge->kind != EDGE_CALLS) return false;
    if (corpus_count_files(corpus, clue_reference(symbol->name)) >= COMMON_HELPER_FILES) return true;
    bool is_one_line = symbol->end_line <= symbol->body_line + 1;
    return is_one_line && calls > FEW_CALLEES;
}

static size_t count_own_calls(const Edges *edges) {
    size_t count = 0;
    for (size_t i = 0; i < edges->list.count; i++)
        count += edges->list.items[i].kind == EDGE_CALLS && edges->list.items[i].certainty == EDGE_CERTAIN;
    return count;
}

/* Of imports, only those of a file that is itself the hit. */
static bool is_of_interest(Node node, const Edge *edge, bool incoming) {
    if (edge->certainty == EDGE_OUTSIDE) return false;
    if (edge->kind == EDGE_USES && edge->certainty != EDGE_CERTAIN) return false;
    if (edge->kind == EDGE_IMPORTS) return incoming && !node.index;
    return !edge_is_structure(edge);
}

typedef enum { TIER_CERTAIN, TIER_NAME_ONLY, TIER_CERTAIN_ASIDE, TIER_NAME_ONLY_ASIDE } Tier;

static Tier tier_of(Node node, const Edge *edge) {
    double least = ASIDE_BELOW * prior_of_file(node.corpus, node.file, false);
    bool is_aside = prior_of_file(edge->node.corpus, edge->node.file, false) < least || prior_is_test(edge->node);
    if (edge->certainty == EDGE_CERTAIN) return is_aside ? TIER_CERTAIN_ASIDE : TIER_CERTAIN;
    return is_aside ? TIER_NAME_ONLY_ASIDE : TIER_NAME_ONLY;
}

static void add_side(Node node, const Edges *edges, bool incoming, size_t limit, Links *links) {
    Arena *arena = node.corpus->arena;
    VEC(Link) side = {0};
    IntMap seen = {0};
    size_t guesses = 0;
    size_t calls = count_own_calls(edges);
    int_map_add(arena, &seen, node_key(node));
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        if (!is_of_interest(node, edge, incoming) || !int_map_add(arena, &seen, node_key(edge->node))) continue;
        if (!incoming && is_trivial_callee(node.corpus, edge, calls)) continue;
        /* By tier, and within one in the order of the edges. */
        size_t rank = tier_of(node, edge) * edges->list.count + i;
        vec_push(arena, &side, (Link){*edge, incoming, rank});
        guesses += edge->certainty == EDGE_NAME_ONLY;
    }
    if (incoming) {
        links->certain_users = side.count - guesses;
        links->name_only_users = guesses;
    }

    vec_sort(&side, best_first);
    for (size_t i = 0; i < side.count && limit; i++) {
        if (side.items[i].edge.certainty == EDGE_NAME_ONLY && guesses > GUESSES_LISTED_MAX) continue;
        vec_push(arena, &links->list, side.items[i]);
        limit--;
    }
}

/* For a handler that was asked for by its URL: its routes, then the code that requests them, then its other users. */
static Edges with_clients_first(Binder *binder, Edges incoming) {
    Arena *arena = binder->corpus->arena;
    Edges all = {.partial = incoming.partial};
    for (size_t i = 0; i < incoming.list.count; i++) {
        if (incoming.list.items[i].kind == EDGE_HANDLES) vec_push(arena, &all.list, incoming.list.items[i]);
    }
    for (size_t i = 0, routes = all.list.count; i < routes; i++) {
        Edges requests = edges_incoming(binder, all.list.items[i].node, FILES_READ_MAX);
        all.partial |= requests.partial;
        for (size_t j = 0; j < requests.list.count; j++) {
            if (requests.list.items[j].kind == EDGE_REQUESTS) vec_push(arena, &all.list, requests.list.items[j]);
        }
    }
    for (size_t i = 0; i < incoming.list.count; i++) {
        if (incoming.list.items[i].kind != EDGE_HANDLES) vec_push(arena, &all.list, incoming.list.items[i]);
    }
    return all;
}

static Links find_links(Binder *binder, Node node, bool with_incoming, size_t limit) {
    Edges incoming = with_incoming ? edges_incoming(binder, node, FILES_READ_MAX) : (Edges){0};
    if (!binder->skips_requests) incoming = with_clients_first(binder, incoming);
    Edges outgoing = edges_outgoing(binder, node);
    Links links = {.partial = incoming.partial};
    add_side(node, &incoming, true, limit, &links);
    add_side(node, &outgoing, false, limit, &links);
    return links;
}

/* An agent's questions keep coming back to the same definitions, and binding their callers is a third of a query. */
typedef struct {
    IntMap numbers;
    VEC(Links) all;
} KeptLinks;

static Links copy_links(Arena *arena, Links links) {
    Links copy = links;
    copy.list.room = links.list.count;
    copy.list.items = ARENA_NEW(arena, Link, copy.list.room);
    for (size_t i = 0; i < links.list.count; i++) copy.list.items[i] = links.list.items[i];
    return copy;
}

Links links_gather(Binder *binder, Node node, bool with_incoming, size_t limit) {
    static const char OWNER;
    KeptLinks *kept = corpus_memo(node.corpus, &OWNER, sizeof *kept);
    Arena *arena = corpus_memo_arena(node.corpus);
    uint64_t asked[] = {node.file, node.index, with_incoming, limit, binder->skips_requests};
    size_t number = int_map_number(arena, &kept->numbers, hash64((Str){(const char *)asked, sizeof asked}));
    if (number == kept->all.count) {
        Links found = copy_links(arena, find_links(binder, node, with_incoming, limit));
        vec_push(arena, &kept->all, found);
    }
    return copy_links(node.corpus->arena, kept->all.items[number]);
}
