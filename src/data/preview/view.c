#include "data/preview/view.h"

#include "data/read/spelling.h"

enum { OUTSIDE_TIER = 2, OTHER_LISTS_TIER = 100 };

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

/* Where a node stands. */
typedef struct {
    Str path;
    bool is_path_cut;
    size_t absent;
    size_t place;
    const Node *list;
} Position;

typedef struct {
    Arena *arena;
    View *view;
    size_t values_in_lists;
} Builder;

static void add_list(Builder *builder, const Node *node, Position at) {
    View *view = builder->view;
    size_t values = count_values(node);
    builder->values_in_lists += values;
    if (!at.is_path_cut) vec_push(builder->arena, &view->table_paths, at.path);
    if (values <= count_values(view->records)) return;
    view->records = node;
    view->records_path = at.path;
}

static void add_node(Builder *builder, const Node *node, Position at) {
    Arena *arena = builder->arena;
    View *view = builder->view;
    const Stats *stats = &node->stats;
    size_t objects = stats->of_type[VALUE_OBJECT];
    if (node->is_repeated && !at.list) {
        at.list = node;
        add_list(builder, node, at);
    }
    /* The label tells of the root, and its members' paths tell of a plain object. */
    bool is_implied = (node->first_child || node->others) && objects == stats->total && !at.absent;
    if (!is_implied && (node->depth || !stats->of_type[VALUE_ARRAY])) {
        vec_push(arena, &view->fields,
                 (ViewField){at.path.len ? at.path : S("."), node, at.absent, .list = at.list, .place = at.place});
    }
    Position inner = {.list = at.list};
    for (const Node *child = node->first_child; child; child = child->next, inner.place++) {
        inner.path = child_path(arena, view, at.path, &child->key);
        inner.is_path_cut = at.is_path_cut || child->key.is_cut;
        inner.absent = objects - MIN(objects, child->stats.total);
        add_node(builder, child, inner);
    }
    inner = (Position){str_format(arena, "%.*s.*", STR_ARG(at.path)), at.is_path_cut, .list = at.list};
    if (node->others) add_node(builder, node->others, inner);
    inner.path = str_format(arena, "%.*s%s[]", STR_ARG(at.path), at.path.len ? "" : ".");
    if (node->items) add_node(builder, node->items, inner);
}

typedef struct {
    ViewField *field;
    size_t tier;
} Merit;

/* The main records come first, shallow before deep, with a field that is mostly absent counting as deeper. What stands
 * outside every list comes after their second level, and the fields of other lists come last. */
static size_t tier_of(const View *view, const ViewField *field) {
    size_t depth = field->node->depth + (field->absent > field->node->stats.total ? 2 : 0);
    if (!view->records) return depth;
    if (field->list == view->records) return depth - view->records->depth;
    if (field->list) return OTHER_LISTS_TIER + depth;
    bool holds_records = field->node->items == view->records;
    return holds_records ? 0 : OUTSIDE_TIER + depth / 2;
}

/* Within a tier, every object's first field comes before any object's second, so that one wide object cannot crowd out
 * its neighbours. */
static int compare_merit(const void *a, const void *b) {
    const Merit *left = a;
    const Merit *right = b;
    if (left->tier != right->tier) return COMPARE(left->tier, right->tier);
    if (left->field->place != right->field->place) return COMPARE(left->field->place, right->field->place);
    return COMPARE(left->field, right->field);
}

static void rank_fields(Arena *arena, View *view) {
    size_t count = view->fields.count;
    Merit *ranked = ARENA_NEW(arena, Merit, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (Merit){&view->fields.items[i], tier_of(view, &view->fields.items[i])};
    sort_items(ranked, count, sizeof *ranked, compare_merit);
    for (size_t i = 0; i < count; i++) {
        ranked[i].field->rank = i;
        view->main_fields += ranked[i].tier < OTHER_LISTS_TIER;
    }
}

static void list_other_sheets(Arena *arena, View *view) {
    const Source *source = view->scan->source;
    const StrList *names = workbook_sheet_names(source->file->workbook);
    for (size_t i = 0; i < names->count; i++) {
        if (!str_equal(names->items[i], source->sheet)) vec_push(arena, &view->other_sheets, names->items[i]);
    }
}

View view_new(Arena *arena, const Scan *scan, Str name) {
    View view = {.scan = scan, .name = name};
    Builder builder = {arena, &view, 0};
    const Node *root = scan->shape.root;
    add_node(&builder, root, (Position){.path = S("")});
    bool is_mostly_tables = root->stats.of_type[VALUE_OBJECT] && 2 * builder.values_in_lists >= count_values(root);
    if (!is_mostly_tables) view.table_paths.count = 0;
    rank_fields(arena, &view);
    if (scan->source->sheet.len) list_other_sheets(arena, &view);
    return view;
}
