#include "data/preview/view.h"

#include "data/read/spelling.h"

static bool is_identifier(Str key) {
    for (size_t i = 0; i < key.len; i++) {
        if (!ascii_is_alpha(key.data[i]) && key.data[i] != '_' && !(i && ascii_is_digit(key.data[i]))) return false;
    }
    return key.len > 0;
}

static Str child_path(Arena *arena, const View *view, Str parent, const Clip *key) {
    Str name = str_format(arena, "%.*s%s", STR_ARG(clip_text(key)), key->is_cut ? "…" : "");
    if (view->scan->dialect.delimiter) return name.len ? name : S("\"\"");
    Buf path = {0};
    buf_add(&path, parent);
    buf_add_char(&path, '.');
    if (is_identifier(name)) {
        buf_add(&path, name);
    } else {
        spelling_add_string(&path, name);
    }
    return buf_finish(&path, arena);
}

static size_t count_values(const Node *node) {
    if (!node) return 0;
    size_t count = node->stats.total + count_values(node->items) + count_values(node->others);
    for (const Node *child = node->first_child; child; child = child->next) count += count_values(child);
    return count;
}

static void add_node(Arena *arena, View *view, const Node *node, Str path, size_t absent) {
    const Stats *stats = &node->stats;
    size_t objects = stats->of_type[VALUE_OBJECT];
    /* The label tells of the root, and its members' paths tell of a plain object. */
    bool is_implied = (node->first_child || node->others) && objects == stats->total && !absent;
    if (!is_implied && (node->depth || !stats->of_type[VALUE_ARRAY])) {
        vec_push(arena, &view->fields, (ViewField){path.len ? path : S("."), node, absent, 0});
    }
    if (node->samples.count && (!view->records || count_values(node) > count_values(view->records))) {
        view->records = node;
        view->records_path = path;
    }
    for (const Node *child = node->first_child; child; child = child->next) {
        add_node(arena, view, child, child_path(arena, view, path, &child->key),
                 objects - MIN(objects, child->stats.total));
    }
    if (node->others) add_node(arena, view, node->others, str_format(arena, "%.*s.*", STR_ARG(path)), 0);
    if (node->items)
        add_node(arena, view, node->items, str_format(arena, "%.*s%s[]", STR_ARG(path), path.len ? "" : "."), 0);
}

/* Shallow before deep, with a field that is mostly absent counting as deeper. */
static int compare_merit(const void *a, const void *b) {
    const ViewField *left = *(const ViewField *const *)a;
    const ViewField *right = *(const ViewField *const *)b;
    size_t left_depth = left->node->depth + (left->absent > left->node->stats.total ? 2 : 0);
    size_t right_depth = right->node->depth + (right->absent > right->node->stats.total ? 2 : 0);
    return left_depth != right_depth ? COMPARE(left_depth, right_depth) : COMPARE(left, right);
}

View view_new(Arena *arena, const Scan *scan, Str name) {
    View view = {.scan = scan, .name = name};
    add_node(arena, &view, scan->shape.root, S(""), 0);
    ViewField **ranked = ARENA_NEW(arena, ViewField *, view.fields.count);
    for (size_t i = 0; i < view.fields.count; i++) ranked[i] = &view.fields.items[i];
    sort_items(ranked, view.fields.count, sizeof *ranked, compare_merit);
    for (size_t i = 0; i < view.fields.count; i++) ranked[i]->rank = i;
    return view;
}
