#include "ops/code/edge_lists.h"

#include "base/hash/map.h"
#include "code/search/names/lookup.h"
#include "code/search/priors.h"
#include "code/search/urls.h"

size_t put_edges(JsonWriter *json, const char *key, Node from, const Edges *edges, EdgeFilter filter, size_t limit) {
    size_t count = 0;
    json_open_array(json, key);
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        if ((filter == ALL_EDGES || edge->kind == EDGE_CALLS) && count++ < limit) put_neighbour(json, from, edge);
    }
    json_close_array(json);
    return count;
}

static RowForm form_of(const Edge *edge, EdgeSide side) {
    if (edge->certainty == EDGE_OUTSIDE) return ROWS_NAMES;
    return side == INCOMING && !edge_is_structure(edge) ? ROWS_SITES : ROWS_DEFINITIONS;
}

/* `group` is of one kind and certainty. */
static RowList row_list(Arena *arena, const Edge *group, size_t count, EdgeSide side) {
    static const char *const CERTAINTIES[] = {"", ", by name only", ", outside or unresolved"};
    static const char *const DETOURS[] = {"", ", through its base", ", through an implementation"};
    const char *how = group->detour ? DETOURS[group->detour] : CERTAINTIES[group->certainty];
    RowList list = {.form = form_of(group, side), .is_outgoing = side == OUTGOING};
    if (group->certainty != EDGE_CERTAIN) list.urgency = URGENCY_NAME_ONLY;
    IntMap seen = {0};
    for (size_t i = 0; i < count; i++) {
        Node node = group[i].node;
        /* Each call site is worth a row; each callee only one. */
        uint64_t key = list.form == ROWS_NAMES ? hash64(node_name(node)) : node_key(node);
        if (side == OUTGOING && !int_map_add(arena, &seen, key)) continue;
        bool in_tests = list.form == ROWS_SITES && prior_is_test(node);
        vec_push(arena, &list.rows, (Row){node, group[i].line, .in_tests = in_tests});
    }
    list.heading = str_format(arena, "%s%s (%zu):\n", edge_phrase(group->kind, side == INCOMING), how, list.rows.count);
    return list;
}

static bool are_alike(const Edge *a, const Edge *b) {
    return a->kind == b->kind && a->certainty == b->certainty && a->detour == b->detour;
}

RowLists edge_row_lists(Arena *arena, const Edges *edges, EdgeSide side, Structure structure, size_t limit) {
    RowLists lists = {0};
    const Edge *all = edges->list.items;
    for (size_t start = 0, end = 0; start < edges->list.count; start = end) {
        while (end < edges->list.count && are_alike(&all[end], &all[start])) end++;
        bool is_structure = edge_is_structure(&all[start]);
        if (is_structure && structure == WITHOUT_STRUCTURE) continue;
        RowList list = row_list(arena, all + start, end - start, side);
        bool is_container = is_structure && side == INCOMING;
        list.most = is_container ? list.rows.count : MIN(list.rows.count, limit);
        limit -= MIN(list.most, limit);
        vec_push(arena, &lists, list);
    }
    return lists;
}

void edges_skip(Edges *edges, size_t count) {
    count = MIN(count, edges->list.count);
    if (count) edges->list.items += count;
    edges->list.count -= count;
}

/* When some are spelled exactly as asked, the others are not meant. */
static Nodes in_same_case(Nodes nodes, Str text) {
    size_t kept = 0;
    bool some_exact = false;
    for (size_t i = 0; i < nodes.count; i++) {
        Str name = node_name(nodes.items[i]);
        Str asked = str_skip(text, text.len - MIN(text.len, name.len));
        some_exact |= str_equal(asked, name);
        if (!some_exact || str_equal(asked, name) || !str_equal_caseless(asked, name))
            nodes.items[kept++] = nodes.items[i];
    }
    nodes.count = kept;
    return nodes;
}

/* For a text that is exactly "path:line". Read as part of a traceback, a path would end at a space or a bracket. */
static Node node_at_exact_place(const Corpora *corpora, Str text) {
    size_t colon = str_find_last(text, ':');
    int64_t number;
    if (colon == STR_NONE || !str_to_int(str_skip(text, colon + 1), &number)) return NO_NODE;
    if (number < 1 || number > UINT32_MAX) return NO_NODE;
    Location place = {.written = text, .path = str_slice(text, 0, colon), .line = (uint32_t)number};
    uint32_t line = 0;
    Node node = location_find(corpora, &place, &line);
    return node_exists(node) && line && str_equal(node_path(node), place.path) ? node : NO_NODE;
}

Nodes find_targets(const Corpora *corpora, Str text) {
    Nodes routes = urls_routes(corpora, text);
    if (routes.count) return routes;
    Node node = node_from_id(corpora, text);
    if (!node_exists(node)) node = node_at_exact_place(corpora, text);
    Locations locations = locations_read(corpora->arena, text);
    uint32_t line = 0;
    if (!node_exists(node) && locations.count && locations.items[0].line) {
        node = location_find(corpora, &locations.items[0], &line);
        if (node_exists(node) && !line) return (Nodes){0};
    }
    if (!node_exists(node)) return in_same_case(lookup_exact(corpora, text), text);
    Nodes nodes = {0};
    vec_push(corpora->arena, &nodes, node);
    return nodes;
}
