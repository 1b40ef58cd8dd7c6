/* A catalog as a reply: json.c and text.c. */
#ifndef OPS_GUIDANCE_CATALOG_H
#define OPS_GUIDANCE_CATALOG_H

#include "guidance/bench/checks.h"

/* Each writes members into an open object. */
void put_menu(Arena *arena, JsonWriter *json, const Catalog *catalog, const Findings *findings);
void put_pull(Arena *arena, JsonWriter *json, const Catalog *catalog, const Pull *pull);

/* Unless `whole`, only the first findings of each kind are listed. */
void add_menu(Arena *arena, Buf *out, const Catalog *catalog, const Findings *findings, bool whole);

#endif
