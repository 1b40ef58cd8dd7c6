/* Works out what a reference means, by scope, imports, receiver and inheritance.
 *
 * It runs at query time, on just the files that a question touches, so an edit never calls for work on a whole graph
 * and no stored edge can go stale. It says what it knows: a guess is never passed off as a binding. binding/ has the
 * work, which knows no language: what differs is a field of Language. */
#ifndef CODE_BIND_H
#define CODE_BIND_H

#include "code/graph/binding/binder.h"

typedef enum {
    BOUND,          /* to `target` */
    BOUND_OUTSIDE,  /* a builtin or a library's: nothing in this repository */
    ANY_MEMBER,     /* of a receiver whose type is unknown */
    ANY_DEFINITION, /* of that name that is no member */
} BindingKind;

typedef struct {
    BindingKind kind;
    Node target;
    bool ambiguous;     /* other overloads fit its arguments as well as `target` does */
    bool dispatched;    /* called through an instance, so an override may be what runs */
    bool is_unresolved; /* it is taken to be outside only because nothing here has its name in reach */
    Node receiver;      /* the type of that instance; index 0 when it is not known */
} Binding;

Binding bind_ref(Binder *binder, FileIndex file, const Ref *ref);
/* The target is a file when a whole module is imported. */
Binding bind_import(Binder *binder, FileIndex file, const Import *import);

/* The type that a symbol is a member of, or NO_NODE. */
Node bind_owner(Binder *binder, Node member);
/* The type, and then all that it inherits from, the nearest first. A cycle ends where it closes. */
Nodes bind_lineage(Binder *binder, Node type);
/* Whether `type` is `ancestor` or inherits from it. */
bool bind_inherits(Binder *binder, Node type, Node ancestor);

#endif
