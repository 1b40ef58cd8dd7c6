/* Finds a catalog and opens it: a package by its own format, or else files whose menu a host arranges. */
#ifndef GUIDANCE_CATALOG_OPEN_H
#define GUIDANCE_CATALOG_OPEN_H

#include "guidance/catalog/catalog.h"

/* Sets only `path` and `package`, and reads no item. Fails when a path is named and nothing is there. */
bool catalog_locate(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err);

/* One broken file is a Problem, not a failure; finding nothing at all is ERROR_NOT_FOUND. After success, call
 * catalog_close. */
bool catalog_open(Arena *arena, const CatalogOptions *options, Catalog *out, Error *err);

#endif
