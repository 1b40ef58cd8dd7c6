/* Finds what a stranger looks for first, by each ecosystem's conventions. Each list is in no order yet. */
#ifndef CODE_OVERVIEW_SIGNPOSTS_H
#define CODE_OVERVIEW_SIGNPOSTS_H

#include "code/overview/area.h"

typedef Signposts SignFinder(const Area *area);

SignFinder find_manifests, find_entry_points, find_routes, find_schemas, find_documents;

/* Gives each signpost of a schema the names of its chief tables or types, as its note. */
void name_schemas(const Area *area, Signposts *signs);

/* From 1 for a file directly inside the area, falling with each folder. */
static inline double nearness_of(const AreaFile *file) { return 2 / (2 + (double)file->depth); }

#endif
