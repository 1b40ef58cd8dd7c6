/* The tree of paths in a file, with statistics at each. Its size is bounded whatever the file holds.
 *
 * An array's items share one node. So do the members of an object that turns out to be a map, whose keys are data. */
#ifndef DATA_PREVIEW_SHAPE_H
#define DATA_PREVIEW_SHAPE_H

#include "base/buf.h"
#include "base/json/json.h"
#include "data/preview/stats.h"

enum { SAMPLES_MAX = 8 };

/* Records spread evenly over all that were offered. */
typedef struct {
    Buf texts[SAMPLES_MAX];
    size_t indexes[SAMPLES_MAX];
    size_t count;
    size_t offered;
    unsigned stride_bits;
} Samples;

/* An empty Buf to write this record into, or NULL when it is not wanted. */
Buf *samples_offer(Samples *samples);

typedef struct Node Node;

struct Node {
    Stats stats;
    Clip key;
    uint64_t key_hash;
    size_t depth;
    bool is_repeated; /* it is, or lies under, the items of an array or the values of a map */
    Node *first_child;
    Node *next;
    Node *expected; /* the child that the next key is likeliest to be */
    size_t child_count;
    Node *items;
    Node *others; /* the values of a map */
    Samples samples;
};

typedef struct {
    Node *root;
    size_t node_count;
    bool is_partial; /* some paths were too deep or too many to follow */
} Shape;

Shape shape_new(void);
void shape_free(Shape *shape);

/* Each of these takes and may return NULL, for a path that is not followed. */
Node *shape_items(Shape *shape, Node *array);
Node *shape_member(Shape *shape, Node *object, Str key);
/* A new child, even if the name is taken. */
Node *shape_add_column(Shape *shape, Node *row, Str name);

/* Adds a whole value and all that is in it. */
void shape_add(Shape *shape, Node *node, const Json *value);
/* The same for a child of `parent`; `key` is NULL in an array. The outermost records are sampled. */
void shape_add_child(Shape *shape, Node *parent, const Json *key, const Json *value);

#endif
