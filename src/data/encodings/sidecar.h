/* A sidecar: one line of label and legend, then an encoding's payload. It holds all that restoring the data needs. */
#ifndef DATA_SIDECAR_H
#define DATA_SIDECAR_H

#include "data/encodings/encoding.h"

/* How every file that winnow writes for a reader begins. The version follows. */
#define SIDECAR_MAGIC "[winnow/"
/* A file has the earliest version that describes it, so that an earlier winnow reads all that it can. */
#define SIDECAR_VERSION "1"
enum { SIDECAR_VERSION_LATEST = 2 };

/* Replaces the contents of `out`. `name` is the source's file name, or empty for a stream. False when the encoding
 * cannot hold the data. */
bool sidecar_encode(const Document *document, Str name, const Encoding *encoding, Tier tier, TokenCounter *counter,
                    Buf *out);

/* Whether there is such a sidecar, and it costs fewer tokens than `limit`. It is not kept, nor written any further than
 * it takes to tell. Not for an encoding that looks across rows. */
bool sidecar_costs_less(const Document *document, Str name, const Encoding *encoding, Tier tier, TokenCounter *counter,
                        size_t limit);

/* The first line without its end, and the rest. */
static inline Str sidecar_instructions(Str sidecar) { return str_slice(sidecar, 0, str_find_char(sidecar, '\n')); }
static inline Str sidecar_payload(Str sidecar) { return str_skip(sidecar, sidecar_instructions(sidecar).len + 1); }

typedef struct {
    const Encoding *encoding;
    Dialect dialect;
} Label;

/* In each of these, errors name `path`, with line and column where there is a place. */

bool sidecar_read_label(Str path, Str sidecar, Label *out, Error *err);
/* Appends the data as a file of its source's kind. */
bool sidecar_restore(Str path, Str sidecar, const Label *label, Buf *out, Error *err);
/* Fails unless the sidecar decodes to exactly the source's value and dialect. */
bool sidecar_compare(Str path, Str sidecar, const Label *label, const Document *source, Error *err);

#endif
