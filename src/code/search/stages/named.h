/* The definitions that a query's names may mean, and how surely. */
#ifndef CODE_SEARCH_NAMED_H
#define CODE_SEARCH_NAMED_H

#include "code/search/hit.h"
#include "code/search/query/query.h"

typedef struct {
    Node node;
    double sureness; /* up to about 1 */
    Why why;
    bool in_prose; /* the name is */
} NamedNode;

typedef VEC(NamedNode) NamedNodes;

/* A node comes once for each name that may mean it. */
NamedNodes named_definitions(const Corpora *corpora, const Query *query);

/* The methods that the query's plain words name, in the types that it names: "filter" of "QuerySet filter". */
Nodes named_members(const Corpora *corpora, const Query *query);

#endif
