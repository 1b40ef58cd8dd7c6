/* What a query points at or names, as opposed to what merely has its words. */
#ifndef CODE_SEARCH_POINTERS_H
#define CODE_SEARCH_POINTERS_H

#include "code/search/stages/search.h"

typedef struct {
    Hits hits;            /* with their evidence, in the order of their nodes' keys */
    FileEvidence **files; /* by corpus, then by FileIndex */
} Pointers;

Pointers pointers_find(const Search *search);

static inline FileEvidence *pointers_to_file(const Pointers *pointers, Node node) {
    return &pointers->files[node.corpus->number][node.file];
}

#endif
