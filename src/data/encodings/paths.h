/* Writes a JSON object from its leaves, each named by the keys that lead to it. Neighbours whose paths start alike
 * share those objects. */
#ifndef DATA_PATHS_H
#define DATA_PATHS_H

#include "base/buf.h"

/* Keys as JSON strings, outermost first. There is at least one. */
typedef StrList KeyPath;

typedef struct {
    Buf *out;
    KeyPath last; /* must stay valid until the next call */
} ObjectWriter;

ObjectWriter object_open(Buf *out);
/* Writes up to the colon. The caller appends the value. */
void object_add_key(ObjectWriter *writer, KeyPath path);
void object_close(ObjectWriter *writer);

#endif
