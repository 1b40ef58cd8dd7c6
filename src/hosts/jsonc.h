/* Changes one value in a JSON file that people edit: it may have comments, trailing commas, a BOM and CRLF.
 *
 * Each change gives the new text, in the arena. Removing what was just added gives back the same bytes. */
#ifndef HOSTS_JSONC_H
#define HOSTS_JSONC_H

#include "base/json/json.h"

typedef struct {
    Arena *arena;
    Str text;
    Str plain;        /* the same length, with spaces for all that JSON forbids */
    const Json *root; /* points into `plain` */
} Jsonc;

/* Fails unless the file holds an object. */
bool jsonc_parse(Arena *arena, Str name, Str text, Jsonc *out, Error *err);
/* For a look at a file. The root is NULL when it is missing or cannot be understood. */
Jsonc jsonc_read(Arena *arena, Str path);

/* Adds a last item to an array, or with a `key` a last member to an object. `value` is laid out like its new
 * neighbours. */
Str jsonc_append(const Jsonc *file, const Json *parent, const char *key, const Json *value);
Str jsonc_replace(const Jsonc *file, const Json *value, Str source);
/* Removes the last of `chain`, a path of values down from the root, and the containers that were made to hold it. */
Str jsonc_remove(const Jsonc *file, const Json *const *chain, size_t count);

#endif
