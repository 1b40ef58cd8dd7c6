/* The cheapest verified form of data that is in memory. Nothing is stored. */
#ifndef DATA_SHRINK_H
#define DATA_SHRINK_H

#include "data/select/choose.h"

typedef struct {
    Str name;   /* of the file that the bytes came from; empty for a stream */
    Str format; /* what the user says that they are: one of DOCUMENT_FORMATS, or empty */
    const Tokenizer *tokenizer;
} ShrinkOptions;

typedef struct {
    Str text;                 /* a sidecar that ends in a line end; or the bytes themselves, if no form is cheaper */
    const Encoding *encoding; /* NULL for the bytes themselves */
    size_t raw_tokens;
    size_t tokens;
} Shrunk;

/* The result lives in `arena` or is `bytes`. Fails when they are not data that can be read whole, and says where. */
bool shrink(Arena *arena, Str bytes, const ShrinkOptions *options, Shrunk *out, Error *err);

#endif
