/* Finds the tsconfig.json or jsconfig.json that governs an import. */
#ifndef CODE_ALIASES_H
#define CODE_ALIASES_H

#include "base/hash/map.h"
#include "code/corpus/corpus.h"
#include "code/graph/tsconfig.h"

/* Remembers the configs that it has read. Start zeroed. */
typedef struct {
    IntMap numbers;
    VEC(Tsconfig) configs;
} Aliases;

/* The paths that `import` may stand for under the nearest config at or above `directory`, in the order to try them. */
StrList aliases_expand(Aliases *aliases, Corpus *corpus, Str directory, Str import);

#endif
