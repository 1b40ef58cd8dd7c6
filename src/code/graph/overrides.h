/* Which methods implement or override which, at any distance; and which types implement an interface unasked. */
#ifndef CODE_OVERRIDES_H
#define CODE_OVERRIDES_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

/* Both append edges of the kinds EDGE_IMPLEMENTS and EDGE_OVERRIDES. An edge's place is the implementation's. */
void overrides_add_bases(Binder *binder, Node node, Edges *edges);
void overrides_add_implementations(Binder *binder, Node node, Edges *edges);

/* Whether a call on an instance of `receiver`, which is bound to `base`, may run `method`, which overrides it. */
bool overrides_may_run(Binder *binder, Node method, Node base, Node receiver);

/* The implementations that an outgoing edge may run in place of its own node. */
Edges overrides_run_by(Binder *binder, const Edge *call);

#endif
