/* What `impact` has found about one target, and the two ways to write it. */
#ifndef OPS_CODE_IMPACT_H
#define OPS_CODE_IMPACT_H

#include "base/json_writer.h"
#include "code/graph/impact.h"

typedef struct {
    FileIndex file;
    size_t distance;
} ReachedFile;

typedef struct {
    Repo *repo;
    Node target;
    Str direction;
    size_t depth;
    size_t neighbor_limit;
    Edges incoming;
    Edges outgoing;
    Mentions mentions;
    Radius radius[2]; /* by Direction */
    Radius routes;    /* those of upstream that are web routes */
    Radius tests;
    VEC(ReachedFile) files; /* nearest first */
} Impact;

/* As an item of an open array. */
void impact_put_json(JsonWriter *json, const Impact *impact);
void impact_write_text(Buf *out, const Impact *impact);

#endif
