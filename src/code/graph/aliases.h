/* Finds the tsconfig.json or jsconfig.json that governs an import. */
#ifndef CODE_ALIASES_H
#define CODE_ALIASES_H

#include "base/hash/map.h"
#include "code/corpus/corpus.h"
#include "code/graph/packages.h"
#include "code/graph/tsconfig.h"

/* Remembers the configs that it has read. Start zeroed. */
typedef struct {
    IntMap numbers;
    VEC(Tsconfig) configs;
} Aliases;

/* The paths that `import` may stand for under the nearest config at or above `directory`, in the order to try them. */
StrList aliases_expand(Aliases *aliases, Packages *packages, Corpus *corpus, Str directory, Str import);
/* The whole aliases that the configs at or above a file give it. */
StrList aliases_of_file(Aliases *aliases, Packages *packages, Corpus *corpus, Str path);

#endif
