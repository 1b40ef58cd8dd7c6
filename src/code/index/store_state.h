/* What an index says of itself as a whole. */
#ifndef CODE_STORE_STATE_H
#define CODE_STORE_STATE_H

#include "base/str.h"

typedef struct {
    Str root;
    int64_t generation; /* raised by every write */
    int64_t extractor;  /* the EXTRACTOR_VERSION that filled the index */
    int64_t indexed_ns;
    int64_t next_id;  /* for files */
    int64_t replaced; /* files dropped since unused outlines were last removed */
    Str watches;      /* see watches_encode */
} StoreState;

#endif
