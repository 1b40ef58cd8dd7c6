/* The import aliases that a tsconfig.json or jsconfig.json sets with `paths` and `baseUrl`. */
#ifndef CODE_TSCONFIG_H
#define CODE_TSCONFIG_H

#include "base/json/json.h"

/* One config, with what it extends. Directories are relative to the repository. Start with `directory` alone. */
typedef struct {
    Str directory; /* of the config itself */
    const Json *paths;
    Str paths_directory; /* of the file that sets them */
    Str base;
    bool has_base;
} Tsconfig;

/* Where a config that is named by its package is said to lie. */
#define TSCONFIG_PACKAGES S("node_modules")

/* Takes from one file what `config` does not have yet, and appends to `extended` the paths of the files that it
 * extends, the strongest last. A file that is not JSON adds nothing. */
void tsconfig_add(Arena *arena, Tsconfig *config, Str path, Str text, StrList *extended);

/* The paths that `import` may stand for, in the order to try them. */
StrList tsconfig_expand(Arena *arena, const Tsconfig *config, Str import);

/* The aliases without a star that stand for the file whose path is `stem` and an extension. */
StrList tsconfig_names_of(Arena *arena, const Tsconfig *config, Str stem);

#endif
