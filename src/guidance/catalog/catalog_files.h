/* Finds and reads the files of a catalog that is no package. */
#ifndef GUIDANCE_CATALOG_FILES_H
#define GUIDANCE_CATALOG_FILES_H

#include "guidance/catalog/catalog.h"

/* The top of the git repository that holds `folder`, or else `folder`. */
Str catalog_project_root(Arena *arena, Str folder);

/* Adds the items of every path and listing in `options` to a located catalog, and gives each an id of its own. */
bool catalog_read_files(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err);

#endif
