/* Lists of edges, as neighbors and impact give them. */
#ifndef OPS_CODE_EDGE_LISTS_H
#define OPS_CODE_EDGE_LISTS_H

#include "ops/code/forms.h"
#include "ops/code/paging.h"

typedef enum { ALL_EDGES, CALLS_ONLY } EdgeFilter;

/* An array of at most `limit` neighbours of `from`. Returns how many there are in all. */
size_t put_edges(JsonWriter *json, const char *key, Node from, const Edges *edges, EdgeFilter filter, size_t limit);

typedef enum { INCOMING, OUTGOING } EdgeSide;
typedef enum { WITHOUT_STRUCTURE, WITH_STRUCTURE } Structure;

/* A list for each kind and certainty of edge, none of them paged yet. Together they show at most `limit` rows. */
RowLists edge_row_lists(Arena *arena, const Edges *edges, EdgeSide side, Structure structure, size_t limit);

/* Drops the first `count`. */
void edges_skip(Edges *edges, size_t count);

/* The nodes that `text` names exactly: an id, a name, `path:line`, or the URL of routes. */
Nodes find_targets(const Corpora *corpora, Str text);

#endif
