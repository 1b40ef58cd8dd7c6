#include "code/graph/impact.h"

#include "base/hash/hash.h"
#include "code/graph/members.h"
#include "code/graph/overrides.h"

typedef struct {
    Binder *binder;
    Arena *arena;
    Direction direction;
    size_t node_limit;
    IntMap seen;
    IntMap passed; /* the base methods that it has been through */
    Radius radius;
} Spread;

/* Where some edges start. */
typedef struct {
    Node node;
    size_t distance; /* of what they lead to */
    const char *confidence;
    bool with_guesses;
} Origin;

static const char *weaker(const char *a, const char *b) {
    static const char ORDER[] = "exact strong resolved heuristic";
    return strstr(ORDER, a) > strstr(ORDER, b) ? a : b;
}

static void reach(Spread *spread, Origin origin, const Edge *edge) {
    bool is_wanted = edge_is_bound(edge) || (origin.with_guesses && edge->certainty == EDGE_NAME_ONLY);
    if (!is_wanted || spread->radius.truncated || !int_map_add(spread->arena, &spread->seen, node_key(edge->node)))
        return;
    spread->radius.truncated = spread->radius.list.count == spread->node_limit;
    if (spread->radius.truncated) return;
    const char *confidence = weaker(origin.confidence, edge_confidence(edge, origin.node));
    vec_push(spread->arena, &spread->radius.list, (Reached){*edge, origin.node, origin.distance, confidence});
}

static void reach_all(Spread *spread, Origin origin, const Edges *edges) {
    for (size_t i = 0; i < edges->list.count; i++) {
        if (!edge_is_structure(&edges->list.items[i])) reach(spread, origin, &edges->list.items[i]);
    }
}

static void pass_through(Spread *spread, Origin origin, const Edge *call) {
    uint64_t asked[] = {node_key(call->node), call->receiver.index ? node_key(call->receiver) : 0};
    if (!int_map_add(spread->arena, &spread->passed, hash64((Str){(const char *)asked, sizeof asked}))) return;
    Edges implementations = overrides_run_by(spread->binder, call);
    const char *confidence = weaker(origin.confidence, edge_confidence(call, origin.node));
    reach_all(spread, (Origin){call->node, origin.distance, confidence, false}, &implementations);
}

static void go_down(Spread *spread, Origin origin) {
    Edges edges = edges_outgoing(spread->binder, origin.node);
    for (size_t i = 0; i < edges.list.count; i++) {
        const Edge *edge = &edges.list.items[i];
        if (edge_is_structure(edge) || edge_is_implementation(edge)) continue;
        reach(spread, origin, edge);
        if (edge->is_dispatched) pass_through(spread, origin, edge);
    }
}

static void expand(Spread *spread, Origin origin) {
    if (spread->direction == DOWNSTREAM) {
        go_down(spread, origin);
        return;
    }
    Edges edges = edges_incoming_onward(spread->binder, origin.node, &spread->passed);
    reach_all(spread, origin, &edges);
}

/* A change to a method is one to its implementations, whichever way one looks. */
static void expand_changed(Spread *spread, Origin origin) {
    Edges edges = {0};
    if (spread->direction == UPSTREAM && origin.with_guesses) {
        edges = edges_incoming(spread->binder, origin.node, EDGES_ALL_FILES);
    } else {
        expand(spread, origin);
        overrides_add_implementations(spread->binder, origin.node, &edges);
    }
    reach_all(spread, origin, &edges);
}

static Nodes members_of(Binder *binder, Node node) {
    if (node.index) return symbol_has_members(node_symbol(node)->kind) ? members_of_type(binder, node) : (Nodes){0};
    Nodes members = {0};
    for (Node member = {node.corpus, node.file, 1}; member.index < corpus_symbol_count(node.corpus, node.file);
         member.index++) {
        if (symbol_is_definition(node_symbol(member)->kind)) vec_push(node.corpus->arena, &members, member);
    }
    return members;
}

static bool is_over(Spread *spread) { return spread->radius.truncated || corpus_should_stop(spread->binder->corpus); }

Radius impact_radius(Binder *binder, Node node, Direction direction, size_t depth, size_t node_limit) {
    Spread spread = {binder, binder->corpus->arena, direction, .node_limit = node_limit};
    Nodes members = members_of(binder, node);
    int_map_add(spread.arena, &spread.seen, node_key(node));
    for (size_t i = 0; i < members.count; i++) int_map_add(spread.arena, &spread.seen, node_key(members.items[i]));
    expand_changed(&spread, (Origin){node, 1, "exact", true});
    for (size_t i = 0; i < members.count && !is_over(&spread); i++)
        expand_changed(&spread, (Origin){members.items[i], 1, "exact", false});
    for (size_t i = 0; i < spread.radius.list.count && !is_over(&spread); i++) {
        Reached reached = spread.radius.list.items[i];
        if (depth && reached.distance >= depth) break;
        /* Importing one symbol does not pass its change on to all who import the file. */
        bool passes_on = edge_is_bound(&reached.edge) && (reached.edge.node.index || !node.index);
        if (passes_on) expand(&spread, (Origin){reached.edge.node, reached.distance + 1, reached.confidence, false});
    }
    return spread.radius;
}
