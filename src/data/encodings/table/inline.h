/* Values within a line: JSON, less the quotes round each string that is plain where it stands. */
#ifndef DATA_ENCODINGS_TABLE_INLINE_H
#define DATA_ENCODINGS_TABLE_INLINE_H

#include "data/encodings/encoding.h"

/* Where a value stands. */
typedef struct {
    char delimiter; /* what ends it besides the line's end, or 0 */
    bool is_text;   /* anything bare is a string here, even if it looks like a number */
} Slot;

void inline_add_value(Buf *out, const Json *value, Slot slot);
/* A key in a header, in a path or at the start of a line. */
void inline_add_name(Buf *out, const Json *key);
/* Whether a reader could take the string for a number, a boolean or null. */
bool inline_looks_typed(const Json *string);

/* Each appends JSON to `out`. An empty slot appends nothing. */
bool inline_read_value(Decoder *decoder, Slot slot, Buf *out);
bool inline_read_name(Decoder *decoder, Buf *out);

#endif
