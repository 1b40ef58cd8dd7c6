#include "ops/code/edge_lists.h"

#include "base/map.h"
#include "base/text.h"
#include "code/search/lookup.h"

size_t put_edges(JsonWriter *json, const char *key, Repo *repo, Node from, const Edges *edges, EdgeFilter filter,
                 size_t limit) {
    size_t count = 0;
    json_open_array(json, key);
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        if ((filter == ALL_EDGES || edge->kind == EDGE_CALLS) && count++ < limit) put_neighbour(json, repo, from, edge);
    }
    json_close_array(json);
    return count;
}

/* Each call site is worth a line; each callee only one. */
static Edges distinct_targets(Repo *repo, const Edge *group, size_t count) {
    Edges distinct = {0};
    IntMap seen = {0};
    for (size_t i = 0; i < count; i++) {
        bool outside = group[i].certainty == EDGE_OUTSIDE;
        if (int_map_add(repo->arena, &seen, outside ? hash64(node_name(repo, group[i].node)) : node_key(group[i].node)))
            vec_push(repo->arena, &distinct.list, group[i]);
    }
    return distinct;
}

static void write_outside(Buf *out, Repo *repo, const Edge *group, size_t shown) {
    for (size_t i = 0; i < shown; i++) {
        buf_add_c(out, i ? ", " : "  ");
        text_add_one_line(out, node_name(repo, group[i].node));
    }
    if (shown) buf_add_char(out, '\n');
}

/* Returns how many it listed. */
static size_t write_group(Buf *out, Repo *repo, const Edge *group, size_t count, bool incoming, size_t limit) {
    static const char *const CERTAINTIES[] = {"", ", by name only", ", outside or unresolved"};
    if (!incoming) {
        Edges distinct = distinct_targets(repo, group, count);
        group = distinct.list.items;
        count = distinct.list.count;
    }
    if (!count) return 0;
    size_t shown = incoming && edge_is_structure(group) ? count : MIN(count, limit);
    buf_format(out, "%s%s (%zu):\n", edge_phrase(group->kind, incoming), CERTAINTIES[group->certainty], count);
    if (group->certainty == EDGE_OUTSIDE) write_outside(out, repo, group, shown);
    for (size_t i = 0; i < shown && group->certainty != EDGE_OUTSIDE; i++) {
        buf_add_c(out, "  ");
        if (incoming && !edge_is_structure(group)) {
            add_site(out, repo, group[i].node, group[i].line);
        } else {
            add_target(out, repo, group[i].node);
        }
        buf_add_char(out, '\n');
    }
    if (shown < count) buf_format(out, shown ? "  and %zu more\n" : "  %zu not listed\n", count - shown);
    return MIN(shown, limit);
}

void write_edges(Buf *out, Repo *repo, const Edges *edges, bool incoming, bool with_structure, size_t limit) {
    const Edge *list = edges->list.items;
    for (size_t start = 0, end = 0; start < edges->list.count; start = end) {
        while (end < edges->list.count && list[end].kind == list[start].kind &&
               list[end].certainty == list[start].certainty)
            end++;
        if (with_structure || !edge_is_structure(&list[start]))
            limit -= write_group(out, repo, list + start, end - start, incoming, limit);
    }
}

/* When some are spelled exactly as asked, the others are not meant. */
static Nodes in_same_case(Repo *repo, Nodes nodes, Str text) {
    size_t kept = 0;
    bool some_exact = false;
    for (size_t i = 0; i < nodes.count; i++) {
        Str name = node_name(repo, nodes.items[i]);
        Str asked = str_skip(text, text.len - MIN(text.len, name.len));
        some_exact |= str_equal(asked, name);
        if (!some_exact || str_equal(asked, name) || !str_equal_caseless(asked, name))
            nodes.items[kept++] = nodes.items[i];
    }
    nodes.count = kept;
    return nodes;
}

Nodes find_targets(Repo *repo, Str text) {
    Node node = node_from_id(repo, text);
    Locations locations = locations_read(repo->arena, text);
    uint32_t line = 0;
    if (!node_exists(node) && locations.count && locations.items[0].line) {
        node = location_find(repo, &locations.items[0], &line);
        if (node_exists(node) && !line) return (Nodes){0};
    }
    if (!node_exists(node)) return in_same_case(repo, lookup_exact(repo, text), text);
    Nodes nodes = {0};
    vec_push(repo->arena, &nodes, node);
    return nodes;
}
