/* What may have been meant by a name that nothing has. */
#ifndef CODE_NEAREST_H
#define CODE_NEAREST_H

#include "code/search/query/query.h"

/* The definitions whose names are most like `name`, nearest first. `within` is a file to keep to, or NO_NODE. In a
 * large corpus it finds those that are one slip of the keyboard away, some that hold the name, and those that best
 * share the name's words. */
Nodes nearest_definitions(const Corpora *corpora, Name name, Node within, size_t limit);

#endif
