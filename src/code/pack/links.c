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
static bool is_trivial_callee(Repo *repo, const Edge *edge, size_t calls) {
    const Symbol *symbol = node_symbol(repo, edge->node);
    if (edge->kind != EDGE_CALLS) return false;
    if (repo_count_files(repo, key_of_reference(symbol->name)) >= COMMON_HELPER_FILES) return true;
    bool is_one_line = symbol->end_line <= symbol->body_line + 1;
    return is_one_line && calls > FEW_CALLEES;
}

static size_t count_own_calls(const Edges *edges) {
    size_t count = 0;
    for (size_t i = 0; i < edges->list.count; i++)
        count += edges->list.items[i].kind == EDGE_CALLS && edges->list.items[i].certainty == EDGE_CERTAIN;
    return count;
}

static void add_side(Repo *repo, Node node, const Edges *edges, bool incoming, size_t limit, Links *links) {
    VEC(Link) side = {0};
    IntMap seen = {0};
    size_t guesses = 0;
    size_t calls = count_own_calls(edges);
    double own_prior = prior_of_file(repo, node.file, false);
    int_map_add(repo->arena, &seen, node_key(node));
    for (size_t i = 0; i < edges->list.count; i++) {
        Edge edge = edges->list.items[i];
        bool wanted = edge.kind == EDGE_IMPORTS ? !node.index && incoming : !edge_is_structure(&edge);
        if (!wanted || edge.certainty == EDGE_OUTSIDE || !int_map_add(repo->arena, &seen, node_key(edge.node)))
            continue;
        if (!incoming && is_trivial_callee(repo, &edge, calls)) continue;
        bool aside =
            prior_of_file(repo, edge.node.file, false) < ASIDE_BELOW * own_prior || prior_is_test(repo, edge.node);
        size_t tier = 2 * (size_t)aside + edge.certainty;
        vec_push(repo->arena, &side, (Link){edge, incoming, tier * edges->list.count + i});
        guesses += edge.certainty == EDGE_NAME_ONLY;
    }
    if (incoming) {
        links->certain_users = side.count - guesses;
        links->name_only_users = guesses;
    }
    vec_sort(&side, best_first);
    for (size_t i = 0; i < side.count && limit; i++) {
        if (side.items[i].edge.certainty == EDGE_NAME_ONLY && guesses > GUESSES_LISTED_MAX) continue;
        vec_push(repo->arena, &links->list, side.items[i]);
        limit--;
    }
}

static Links find_links(Binder *binder, Node node, bool with_incoming, size_t limit) {
    Edges incoming = with_incoming ? edges_incoming(binder, node, FILES_READ_MAX) : (Edges){0};
    Edges outgoing = edges_outgoing(binder, node);
    Links links = {.partial = incoming.partial};
    add_side(binder->repo, node, &incoming, true, limit, &links);
    add_side(binder->repo, node, &outgoing, false, limit, &links);
    return links;
}

/* An agent's questions keep coming back to the same definitions, and binding their callers is a third of a query. */
struct KeptLinks {
    IntMap numbers;
    VEC(Links) all;
};

static Links copy_links(Arena *arena, Links links) {
    Links copy = links;
    copy.list.items = ARENA_NEW(arena, Link, copy.list.room = links.list.count);
    for (size_t i = 0; i < links.list.count; i++) copy.list.items[i] = links.list.items[i];
    return copy;
}

Links links_gather(Binder *binder, Node node, bool with_incoming, size_t limit) {
    FileCache *cache = &binder->repo->view->cache;
    if (!cache->links) cache->links = ARENA_NEW(&cache->arena, KeptLinks, 1);
    KeptLinks *kept = cache->links;
    uint64_t asked[] = {node_key(node), with_incoming, limit};
    size_t number = int_map_number(&cache->arena, &kept->numbers, hash64((Str){(const char *)asked, sizeof asked}));
    if (number == kept->all.count) {
        Links found = copy_links(&cache->arena, find_links(binder, node, with_incoming, limit));
        vec_push(&cache->arena, &kept->all, found);
    }
    return copy_links(binder->repo->arena, kept->all.items[number]);
}
