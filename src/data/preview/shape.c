#include "data/preview/shape.h"

#include <stdlib.h>

#include "base/hash/hash.h"
#include "base/text/utf8.h"

enum {
    NODES_MAX = 4000,
    DEPTH_MAX = 16,
    MAP_KEYS_MIN = 16,    /* when all its values are objects */
    SPARSE_KEYS_MIN = 64, /* when most of its keys are rare */
    RECORD_KEYS_MAX = 512,
    OBJECTS_TO_JUDGE = 8, /* before a key can be called common or rare */
    SAMPLE_BYTES = 900,
    SAMPLE_STRING_BYTES = 100,
    SAMPLE_ITEMS = 5,
};

Buf *samples_offer(Samples *samples) {
    size_t index = samples->offered++;
    if (index & (((size_t)1 << samples->stride_bits) - 1)) return NULL;
    if (samples->count == SAMPLES_MAX) {
        for (size_t i = 1; i < SAMPLES_MAX / 2; i++) {
            Buf spare = samples->texts[i];
            samples->texts[i] = samples->texts[2 * i];
            samples->texts[2 * i] = spare;
            samples->indexes[i] = samples->indexes[2 * i];
        }
        samples->count /= 2;
        samples->stride_bits++;
    }
    samples->indexes[samples->count] = index;
    samples->texts[samples->count].len = 0;
    return &samples->texts[samples->count++];
}

static Node *new_node(Shape *shape, const Node *parent, bool is_repeated) {
    if (shape->node_count == NODES_MAX || parent->depth == DEPTH_MAX) {
        shape->is_partial = true;
        return NULL;
    }
    Node *node = memory_zeroed(1, sizeof *node);
    node->depth = parent->depth + 1;
    node->is_repeated = is_repeated || parent->is_repeated;
    shape->node_count++;
    return node;
}

static void free_node(Shape *shape, Node *node) {
    if (!node) return;
    for (Node *child = node->first_child, *next; child; child = next) {
        next = child->next;
        free_node(shape, child);
    }
    free_node(shape, node->items);
    free_node(shape, node->others);
    for (size_t i = 0; i < SAMPLES_MAX; i++) buf_free(&node->samples.texts[i]);
    free(node);
    shape->node_count--;
}

Shape shape_new(void) { return (Shape){.root = memory_zeroed(1, sizeof(Node)), .node_count = 1}; }

void shape_free(Shape *shape) { free_node(shape, shape->root); }

Node *shape_items(Shape *shape, Node *array) {
    if (array && !array->items) array->items = new_node(shape, array, true);
    return array ? array->items : NULL;
}

static Node *add_child(Shape *shape, Node *object, Clip key, uint64_t hash) {
    Node *child = object ? new_node(shape, object, false) : NULL;
    if (!child) return NULL;
    Node **end = &object->first_child;
    while (*end) end = &(*end)->next;
    child->key = key;
    child->key_hash = hash;
    object->child_count++;
    return *end = child;
}

Node *shape_add_column(Shape *shape, Node *row, Str name) { return add_child(shape, row, clip_of(name), 0); }

static Node *find_child(Node *object, uint64_t hash) {
    Node *child = object->expected && object->expected->key_hash == hash ? object->expected : object->first_child;
    while (child && child->key_hash != hash) child = child->next;
    if (child) object->expected = child->next;
    return child;
}

static bool is_common(const Node *object, const Node *child) {
    size_t objects = object->stats.of_type[VALUE_OBJECT];
    return objects >= OBJECTS_TO_JUDGE && 2 * child->stats.total >= objects;
}

static bool looks_like_map(const Node *object) {
    if (object->child_count < MAP_KEYS_MIN) return false;
    size_t objects = 0;
    size_t members = 0;
    for (const Node *child = object->first_child; child; child = child->next) {
        objects += child->stats.of_type[VALUE_OBJECT] == child->stats.total;
        members += child->stats.total;
    }
    bool is_sparse = 4 * members < object->child_count * object->stats.of_type[VALUE_OBJECT];
    return objects == object->child_count || object->child_count >= (is_sparse ? SPARSE_KEYS_MIN : RECORD_KEYS_MAX);
}

static Node *member_node(Shape *shape, Node *object, Clip key, uint64_t hash);
static void become_map(Shape *shape, Node *object);

static void merge(Shape *shape, Node *into, const Node *from) {
    if (!into) return;
    stats_merge(&into->stats, &from->stats);
    if (from->others && !into->others) become_map(shape, into);
    for (const Node *child = from->first_child; child; child = child->next) {
        merge(shape, member_node(shape, into, child->key, child->key_hash), child);
    }
    if (from->items) merge(shape, shape_items(shape, into), from->items);
    if (from->others) merge(shape, into->others, from->others);
}

/* Keys that most of the objects have stay apart. */
static void become_map(Shape *shape, Node *object) {
    object->others = new_node(shape, object, true);
    object->expected = NULL;
    for (Node **link = &object->first_child; object->others && *link;) {
        Node *child = *link;
        if (is_common(object, child)) {
            link = &child->next;
            continue;
        }
        *link = child->next;
        object->child_count--;
        merge(shape, object->others, child);
        free_node(shape, child);
    }
}

static Node *new_member_node(Shape *shape, Node *object, Clip key, uint64_t hash) {
    if (!object->others && looks_like_map(object)) become_map(shape, object);
    return object->others ? object->others : add_child(shape, object, key, hash);
}

static Node *member_node(Shape *shape, Node *object, Clip key, uint64_t hash) {
    Node *child = find_child(object, hash);
    return child ? child : new_member_node(shape, object, key, hash);
}

Node *shape_member(Shape *shape, Node *object, Str key) {
    if (!object) return NULL;
    uint64_t hash = hash64(key);
    Node *child = find_child(object, hash);
    return child ? child : new_member_node(shape, object, clip_of(key), hash);
}

/* As JSON, with "…" where a long string or container is cut. */
static void add_abridged(Buf *out, const Json *value) {
    if (value->type < JSON_ARRAY) {
        Str kept = utf8_truncate(json_source(value), SAMPLE_STRING_BYTES);
        buf_add(out, kept);
        if (kept.len < value->len) buf_add_c(out, value->type == JSON_STRING ? "…\"" : "…");
        return;
    }
    bool is_object = value->type == JSON_OBJECT;
    size_t count = 0;
    buf_add_char(out, is_object ? '{' : '[');
    JSON_EACH (child, value) {
        if (count) buf_add_char(out, ',');
        if (out->len > SAMPLE_BYTES || (!is_object && count >= SAMPLE_ITEMS && out->len > SAMPLE_STRING_BYTES)) {
            buf_add_c(out, "…");
            break;
        }
        count++;
        add_abridged(out, child);
        if (!is_object) continue;
        buf_add_char(out, ':');
        add_abridged(out, child + 1);
    }
    buf_add_char(out, is_object ? '}' : ']');
}

void shape_add_child(Shape *shape, Node *parent, const Json *key, const Json *value) {
    Arena scratch = {0};
    Node *node = key ? shape_member(shape, parent, json_text(&scratch, key)) : shape_items(shape, parent);
    arena_free(&scratch);
    if (!node) return;
    Buf *sample = node->is_repeated && !parent->is_repeated ? samples_offer(&node->samples) : NULL;
    if (sample && key) {
        add_abridged(sample, key);
        buf_add_char(sample, ':');
    }
    if (sample) add_abridged(sample, value);
    shape_add(shape, node, value);
}

static void add_string(Stats *stats, const Json *value) {
    Arena scratch = {0};
    stats_add_scalar(stats, VALUE_STRING, json_text(&scratch, value));
    arena_free(&scratch);
}

void shape_add(Shape *shape, Node *node, const Json *value) {
    if (!node) return;
    size_t length = 0;
    switch (value->type) {
    case JSON_OBJECT:
        stats_add_object(&node->stats);
        JSON_EACH (key, value) shape_add_child(shape, node, key, key + 1);
        break;
    case JSON_ARRAY:
        JSON_EACH (item, value) {
            shape_add_child(shape, node, NULL, item);
            length++;
        }
        stats_add_array(&node->stats, length);
        break;
    case JSON_STRING: add_string(&node->stats, value); break;
    case JSON_NUMBER: stats_add_scalar(&node->stats, VALUE_NUMBER, json_source(value)); break;
    case JSON_NULL: stats_add_scalar(&node->stats, VALUE_NULL, S("")); break;
    default: stats_add_scalar(&node->stats, VALUE_BOOLEAN, json_source(value)); break;
    }
}
