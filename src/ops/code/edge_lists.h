/* Lists of edges, as neighbors and impact give them. */
#ifndef OPS_CODE_EDGE_LISTS_H
#define OPS_CODE_EDGE_LISTS_H

#include "ops/code/forms.h"

typedef enum { ALL_EDGES, CALLS_ONLY } EdgeFilter;

/* An array of at most `limit` neighbours of `from`. Returns how many there are in all. */
size_t put_edges(JsonWriter *json, const char *key, Repo *repo, Node from, const Edges *edges, EdgeFilter filter,
                 size_t limit);

/* The edges under a heading for each kind and certainty, with totals; at most `limit` lines of them. */
void write_edges(Buf *out, Repo *repo, const Edges *edges, bool incoming, bool with_structure, size_t limit);

/* The nodes that `text` names exactly: an id, a name, or `path:line`. */
Nodes find_targets(Repo *repo, Str text);

#endif
