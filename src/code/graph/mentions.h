/* The lines that hold a node's name as a whole word, and that the graph cannot explain: in a string, in config, in a
 * template, or in code that could not be bound. With the edges, they are all that a rename could have to touch.
 *
 * A line is explained if it is a comment, or if the name is there as a definition or as a reference that is bound to
 * another. For an entry, or a definition that has no edge, other spellings count too: see spellings.h. */
#ifndef CODE_MENTIONS_H
#define CODE_MENTIONS_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

typedef struct {
    Node in;
    uint32_t line;
} Mention;

typedef struct {
    VEC(Mention) list;
    size_t telling;            /* the first so many are likely to be about the node: nothing else has its name */
    VEC(Mention) declarations; /* such as its prototypes, which are no uses */
    size_t uses_of_namesakes;  /* references of its name that are bound to other definitions */
} Mentions;

/* A file's name is the last part of its path. Documents are not read. */
Mentions mentions_find(Binder *binder, Node node, const Edges *incoming);

#endif
