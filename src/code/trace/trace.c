#include "code/trace/trace.h"

#include "code/graph/binding/value.h"
#include "code/graph/edges.h"
#include "code/graph/members.h"
#include "code/graph/overrides.h"
#include "code/graph/things.h"
#include "code/search/priors.h"
#include "code/trace/sql.h"

typedef VEC(Hop) Hops;

typedef struct {
    Binder *binder;
    Arena *arena;
    const Nodes *goals;
    IntMap goal_keys;
    size_t limit;
    bool enters_tests;
    bool seeks_table; /* any number of statements may name it, so none ends the search */
    IntMap seen;
    Hops guesses; /* which wait until all that is surer has been followed */
    Trace trace;
} Tracer;

static bool is_goal_node(const Tracer *tracer, Node node) {
    return int_map_find(&tracer->goal_keys, node_key(node)) != INT_MAP_NONE;
}

static bool is_goal(Tracer *tracer, Hop *hop) {
    Node node = hop->edge.node;
    if (is_goal_node(tracer, node) || is_goal_node(tracer, (Node){node.corpus, node.file, 0})) return true;
    Node owner = node_owner_name(node).len ? bind_owner(tracer->binder, node) : NO_NODE;
    if (node_exists(owner) && is_goal_node(tracer, owner)) return true;
    for (size_t i = 0; i < tracer->goals->count; i++) {
        const Symbol *goal = node_symbol(tracer->goals->items[i]);
        uint32_t line = goal->kind == SYMBOL_SCHEMA ? sql_line_in(node, goal->name) : 0;
        if (line) hop->sql_line = line;
        if (line) return true;
    }
    return false;
}

static void add_hop(Tracer *tracer, Hop hop) {
    Trace *trace = &tracer->trace;
    /* A start that is also the goal is met again where it calls itself. */
    bool may_recur = !trace->hops.count && is_goal_node(tracer, hop.edge.node);
    if (!may_recur && !int_map_add(tracer->arena, &tracer->seen, node_key(hop.edge.node))) return;
    trace->is_cut |= trace->hops.count == tracer->limit;
    if (trace->is_cut) return;
    hop.is_goal = is_goal(tracer, &hop) && (trace->hops.count || hop.sql_line);
    trace->goals += hop.is_goal;
    vec_push(tracer->arena, &trace->hops, hop);
}

static void follow(Tracer *tracer, size_t from, const Edge *edge) {
    Hop *parent = &tracer->trace.hops.items[from];
    if (!tracer->enters_tests && prior_is_test(edge->node) && !is_goal_node(tracer, edge->node)) return;
    parent->goes_on = true;
    bool is_guess = edge->certainty != EDGE_CERTAIN;
    Hop hop = {*edge, from, parent->depth + 1, .guesses = parent->guesses + is_guess};
    if (is_guess) {
        vec_push(tracer->arena, &tracer->guesses, hop);
    } else {
        add_hop(tracer, hop);
    }
}

static void follow_all(Tracer *tracer, size_t from, const Edges *edges) {
    for (size_t i = 0; i < edges->list.count; i++) follow(tracer, from, &edges->list.items[i]);
}

/* A call of a type runs its constructor. A type that handles a route, or is where the trace starts, may run any method.
 */
static void enter_type(Tracer *tracer, size_t at) {
    Edge edge = tracer->trace.hops.items[at].edge;
    bool runs_any = !at || edge.kind == EDGE_HANDLES;
    Nodes members = members_of_type(tracer->binder, edge.node);
    for (size_t i = 0; i < members.count; i++) {
        Node member = members.items[i];
        if (!symbol_is_callable(node_symbol(member)->kind) ||
            !(runs_any || members_is_constructor(tracer->binder, member)))
            continue;
        Edge inside = edge_of_child(member, member);
        follow(tracer, at, &inside);
    }
}

/* A call is bound to a C prototype when each platform or configuration has its own definition. */
static void enter_prototype(Tracer *tracer, size_t at) {
    Node prototype = tracer->trace.hops.items[at].edge.node;
    Str name = node_symbol(prototype)->name;
    Nodes namesakes = nodes_named(prototype.corpus, S(""), name);
    for (size_t i = 0; i < namesakes.count; i++) {
        Node body = namesakes.items[i];
        const Symbol *symbol = node_symbol(body);
        if (symbol->flags & SYMBOL_DECLARATION || definition_is_hidden(body)) continue;
        if (!edges_same_thing(prototype, body)) continue;
        follow(tracer, at, &(Edge){EDGE_IMPLEMENTS, EDGE_CERTAIN, body, body.file, symbol->name_line, .detail = name});
    }
}

static int by_line(const void *left, const void *right) {
    const Edge *a = left;
    const Edge *b = right;
    if (edge_is_structure(a) != edge_is_structure(b)) return edge_is_structure(a) ? 1 : -1;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(node_key(a->node), node_key(b->node));
}

/* A function that is written inside another may be run by it, or by whatever it is handed to. */
static bool can_lead_on(const Edge *edge, bool is_start) {
    if (edge_is_structure(edge)) {
        const Symbol *child = node_symbol(edge->node);
        bool is_inner = node_symbol(node_parent(edge->node))->kind != SYMBOL_FILE;
        return (is_inner || is_start) && (symbol_is_callable(child->kind) || str_equal(child->name, ANONYMOUS_CLASS));
    }
    return edge->kind == EDGE_CALLS || edge->kind == EDGE_USES || edge->kind == EDGE_HANDLES ||
           edge->kind == EDGE_REQUESTS;
}

static void expand(Tracer *tracer, size_t at) {
    Edge arrival = tracer->trace.hops.items[at].edge;
    const Symbol *symbol = node_symbol(arrival.node);
    if (symbol_is_type(symbol->kind) && !str_equal(symbol->name, ANONYMOUS_CLASS)) {
        enter_type(tracer, at);
        return;
    }
    bool is_prototype = symbol->flags & SYMBOL_DECLARATION && !node_owner_name(arrival.node).len;
    if (is_prototype) enter_prototype(tracer, at);
    Edges edges = edges_outgoing(tracer->binder, arrival.node);
    vec_sort(&edges.list, by_line);
    for (size_t i = 0; i < edges.list.count; i++) {
        const Edge *edge = &edges.list.items[i];
        StrList *outside = &tracer->trace.hops.items[at].outside;
        if (!can_lead_on(edge, !at)) continue;
        if (edge->certainty != EDGE_OUTSIDE) {
            follow(tracer, at, edge);
        } else if (outside->count < TRACE_OUTSIDE_MAX && !str_list_has(outside, node_name(edge->node))) {
            vec_push(tracer->arena, outside, node_name(edge->node));
        }
    }
    /* A guess is at the method itself, and says nothing of its receiver. */
    arrival.is_dispatched |= arrival.certainty == EDGE_NAME_ONLY && symbol->flags & SYMBOL_DECLARATION;
    Edges implementations = overrides_run_by(tracer->binder, &arrival);
    follow_all(tracer, at, &implementations);
}

static bool is_done(Tracer *tracer) {
    bool has_all = tracer->goals->count && tracer->trace.goals >= tracer->goals->count;
    return (has_all && !tracer->seeks_table) || tracer->trace.is_cut || corpus_should_stop(tracer->binder->corpus);
}

Trace trace_down(Binder *binder, Node from, const Nodes *goals) {
    Tracer tracer = {binder, binder->corpus->arena, goals, .limit = goals->count ? TRACE_HOPS_MAX : TRACE_TREE_HOPS_MAX,
                     .enters_tests = prior_is_test(from)};
    for (size_t i = 0; i < goals->count; i++) {
        int_map_add(tracer.arena, &tracer.goal_keys, node_key(goals->items[i]));
        tracer.seeks_table |= node_symbol(goals->items[i])->kind == SYMBOL_SCHEMA;
    }
    add_hop(&tracer, (Hop){.edge = {.node = from, .file = from.file, .is_dispatched = true}});
    for (size_t at = 0; at < tracer.trace.hops.count && !is_done(&tracer); at++) {
        if (!tracer.trace.hops.items[at].is_goal || tracer.seeks_table) expand(&tracer, at);
        if (at + 1 < tracer.trace.hops.count || tracer.trace.goals) continue;
        for (size_t i = 0; i < tracer.guesses.count; i++) add_hop(&tracer, tracer.guesses.items[i]);
        tracer.guesses.count = 0;
    }
    for (size_t i = 0; i < tracer.trace.hops.count; i++) {
        Hop *hop = &tracer.trace.hops.items[i];
        if (!hop->sql_line && (!goals->count || hop->is_goal)) hop->sql_line = sql_line_in(hop->edge.node, S(""));
    }
    return tracer.trace;
}
