/* Reading syntax nodes, with null nodes allowed everywhere. */
#include "code/parse/extractor.h"

static TSNode first_of_type(TSNode node, const char *types) {
    TSNode found = {0};
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more && ts_node_is_null(found);
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_named(child) && node_is(child, types)) found = child;
    }
    ts_tree_cursor_delete(&cursor);
    return found;
}

TSNode node_field(TSNode node, const char *field) {
    if (!field || ts_node_is_null(node)) return (TSNode){0};
    if (field[0] == '#') return ts_node_named_child(node, (uint32_t)(field[1] - '0'));
    if (field[0] == '>') return first_of_type(node, field + 1);
    return ts_node_child_by_field_name(node, field, (uint32_t)strlen(field));
}

TSNode node_child(TSNode node, uint32_t named_index) {
    return ts_node_is_null(node) ? node : ts_node_named_child(node, named_index);
}

bool node_is(TSNode node, const char *types) {
    return !ts_node_is_null(node) && str_among(str_from(ts_node_type(node)), types);
}

uint32_t node_line(TSNode node) { return ts_node_start_point(node).row + 1; }

/* A node that takes its line end with it still ends on that line. */
uint32_t node_last_line(TSNode node) {
    TSPoint end = ts_node_end_point(node);
    return MAX(end.row + (end.column > 0), node_line(node));
}

Str node_text(const Extractor *extractor, TSNode node) {
    if (ts_node_is_null(node)) return S("");
    return str_slice(extractor->text, ts_node_start_byte(node), ts_node_end_byte(node));
}

Str node_unquoted(const Extractor *extractor, TSNode node) {
    Str text = node_text(extractor, node);
    return text.len >= 2 && strchr("\"'`<", text.data[0]) ? str_slice(text, 1, text.len - 1) : text;
}

TSNode node_ancestor(const Extractor *extractor, size_t levels) {
    size_t count = extractor->ancestors.count;
    return levels < count ? extractor->ancestors.items[count - 1 - levels] : (TSNode){0};
}

NodeList node_children(Extractor *extractor, TSNode node, const char *field) {
    NodeList children = {0};
    if (ts_node_is_null(node)) return children;
    if (field && !ascii_is_alpha(field[0])) {
        TSNode only = node_field(node, field);
        if (!ts_node_is_null(only)) vec_push(extractor->arena, &children, only);
        return children;
    }
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (!ts_node_is_named(child) || ts_node_is_extra(child)) continue;
        if (field && !str_is(str_from(ts_tree_cursor_current_field_name(&cursor)), field)) continue;
        vec_push(extractor->arena, &children, child);
    }
    ts_tree_cursor_delete(&cursor);
    return children;
}
