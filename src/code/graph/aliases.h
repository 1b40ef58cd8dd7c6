/* The import aliases that a tsconfig.json or jsconfig.json sets with `paths` and `baseUrl`. */
#ifndef CODE_ALIASES_H
#define CODE_ALIASES_H

#include "base/json.h"
#include "base/map.h"
#include "code/repo.h"

/* One config, with what it extends. Directories are relative to the repository. */
typedef struct {
    const Json *paths;
    Str paths_directory; /* of the file that sets them */
    Str base;
    bool has_base;
} AliasConfig;

/* Remembers the configs that it has read. Start zeroed. */
typedef struct {
    IntMap numbers;
    VEC(AliasConfig) configs;
} Aliases;

/* The paths that `import` may stand for under the nearest config at or above `directory`, in the order to try them. */
StrList aliases_expand(Aliases *aliases, Repo *repo, Str directory, Str import);

#endif
