/* Looks things up in one file's outline without reading it through each time. Each result lists positions in it. */
#ifndef CODE_FACTS_H
#define CODE_FACTS_H

#include "code/graph/binding/binder.h"

/* Positions in `symbols`. */
Group facts_children(Binder *binder, Node parent);
Group facts_children_named(Binder *binder, Node parent, Str name);

/* In `fields`. */
Group facts_fields(Binder *binder, Node type, Str name);

/* In `imports`. ALL_MEMBERS gives those that take all. */
Group facts_imports_as(Binder *binder, FileIndex file, Str alias);

/* In `web`. */
Group facts_web(Binder *binder, Node symbol);

/* For outline_reference: the bases that a type names, all that is written in a symbol, and all that ends in a name. */
Group facts_bases(Binder *binder, Node type);
Group facts_references_from(Binder *binder, Node symbol);
Group facts_references_to(Binder *binder, FileIndex file, Str name);

#endif
