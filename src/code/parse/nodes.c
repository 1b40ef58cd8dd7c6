/* Reading syntax nodes, with null nodes allowed everywhere. */
#include "code/parse/extractor.h"

enum { RECENT_FIELDS = 251 };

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

/* tree-sitter finds a field by comparing its name with each of the grammar's in turn. This remembers the last answer
 * for a name's address, and checks it. */
static TSFieldId field_id(const TSLanguage *grammar, const char *field) {
    static _Thread_local TSFieldId recent[RECENT_FIELDS];
    TSFieldId *id = &recent[(uintptr_t)field % RECENT_FIELDS];
    const char *name = ts_language_field_name_for_id(grammar, *id);
    if (!name || strcmp(name, field) != 0) *id = ts_language_field_id_for_name(grammar, field, (uint32_t)strlen(field));
    return *id;
}

TSNode node_field(TSNode node, const char *field) {
    if (!field || ts_node_is_null(node)) return (TSNode){0};
    if (field[0] == '#') return ts_node_named_child(node, (uint32_t)(field[1] - '0'));
    if (field[0] == '>') return first_of_type(node, field + 1);
    return ts_node_child_by_field_id(node, field_id(ts_node_language(node), field));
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
