/* What belongs to a type. */
#ifndef CODE_MEMBERS_H
#define CODE_MEMBERS_H

#include "code/graph/bind.h"

/* Its definitions, also those that are written outside it: in a block, or with the type as their receiver or scope. */
Nodes members_of_type(Binder *binder, Node type);

bool members_is_constructor(Binder *binder, Node node);

/* The definition of a method that its class only declares; else the node itself. */
Node members_body_of(Binder *binder, Node node);

#endif
