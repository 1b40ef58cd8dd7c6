/* Which hops of a trace are worth showing, and in what order. */
#ifndef CODE_TRACE_ORDER_H
#define CODE_TRACE_ORDER_H

#include "code/trace/trace.h"

typedef struct {
    size_t hop;
    size_t rank; /* a reply with room for N hops shows those whose rank is below N. A hop ranks after its parent. */
} Placed;

typedef VEC(Placed) Layout;

/* Each hop is followed by those under it. With `to_goals`, only the paths to goals are there.
 *
 * Without, the first in rank are the hops that carry on the start's own work: those that share its words, as
 * create_order, Orders.create and insert_order do, and those that write to a database. */
Layout trace_lay_out(Arena *arena, const Trace *trace, bool to_goals);

#endif
