/* How a node, an edge and a verdict are written in replies: put_ as JSON, add_ as text. */
#ifndef OPS_CODE_FORMS_H
#define OPS_CODE_FORMS_H

#include "base/json/json_writer.h"
#include "code/graph/edges.h"
#include "code/search/ranking.h"

/* `"path"` from the root. Where the reply is from several repositories, also `"repo"`: that root. */
void put_path(JsonWriter *json, const Corpus *corpus, Str path);
/* Where the reply is from several repositories, after its corpus's prefix. */
void add_path(Buf *out, const Corpus *corpus, Str path);

/* A node's keys, inside an object that is open. */
void put_node_keys(JsonWriter *json, Node node, double rank);
/* null for NO_NODE. */
void put_node(JsonWriter *json, const char *key, Node node);
/* `"lines": [start, end]` */
void put_lines(JsonWriter *json, Node node);
/* `"edge": {...}`, for an edge of `from`. */
void put_edge(JsonWriter *json, Node from, const Edge *edge);
/* `{edge, node}` for an edge of `from`. */
void put_neighbour(JsonWriter *json, Node from, const Edge *edge);

/* "path:41" */
void add_file_line(Buf *out, Corpus *corpus, FileIndex file, uint32_t line);
/* "path:41-49" */
void add_range(Buf *out, Node node);
/* "path:41-49  Class.method" */
void add_node(Buf *out, Node node);
/* "path:118  caller | the line of source", for a line inside `node`. */
void add_site(Buf *out, Node node, uint32_t line);
/* "path:7  callee" */
void add_target(Buf *out, Node node);
/* "called by", "extends" and so on. */
const char *edge_phrase(EdgeKind kind, bool incoming);
/* A line that says that the match is weak or missing, and why; for a good one, only its advice, if it has any. */
void add_verdict(Buf *out, const Ranking *ranking, bool with_advice);

#endif
