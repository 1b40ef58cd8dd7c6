/* What search --explain says of a hit's score. */
#ifndef OPS_CODE_EXPLAIN_H
#define OPS_CODE_EXPLAIN_H

#include "base/json/json_writer.h"
#include "code/search/hit.h"
#include "code/search/query/query.h"

/* A line such as "name match: (words 0.91 + named 2.00) x prior 0.40", with the parts that make a difference. */
void explain_add_text(Buf *out, const Query *query, const Hit *hit);
/* Into an open object: `explain` with every part, and `features` with every feature before its weight. */
void explain_put_json(JsonWriter *json, const Query *query, const Hit *hit);

#endif
