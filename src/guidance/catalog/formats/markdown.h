/* What the formats that are Markdown with frontmatter share. */
#ifndef GUIDANCE_CATALOGS_MARKDOWN_H
#define GUIDANCE_CATALOGS_MARKDOWN_H

#include "guidance/catalog/catalog.h"

/* Adds the file as an item, for the caller to name, and its frontmatter's faults as problems, but for those of the
 * `lenient` keys, which the format's own host does not read as YAML. Valid until the next item is added. */
Item *markdown_add_item(Arena *arena, const Source *source, Str kind, const char *lenient, Catalog *catalog);

/* A CatalogFormat's `reword`. */
bool markdown_reword(Arena *arena, const Item *item, Str bytes, Str description, Str *out, Error *err);

#endif
