/* The functions of one name that are written beside each other, and which of them a call means. One name may have
 * hundreds, as a visitor's `visit` does, so each answer is worked out once. */
#ifndef CODE_OVERLOADS_H
#define CODE_OVERLOADS_H

#include "code/graph/binding/binder.h"

typedef struct {
    Nodes all;
    Groups by_signature; /* positions in `all` */
} Overloads;

/* Those in the function's scope or, where names are linked, in a file of its stem. It is one of them. */
const Overloads *overloads_of(Binder *binder, Node function);
/* The positions of those that have the same parameters as `symbol`. */
Group overloads_like(const Overloads *overloads, const Symbol *symbol);

typedef struct {
    Node function;
    bool is_ambiguous; /* another fits as well, and only the arguments' types would decide */
} OverloadChoice;

OverloadChoice overloads_choose(Binder *binder, Node function, uint32_t arity);

#endif
