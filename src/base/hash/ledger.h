/* What a caller has been given, as hashes, so that a reply need not give it again. Empty when zeroed. */
#ifndef BASE_LEDGER_H
#define BASE_LEDGER_H

#include "base/hash/int_map.h"

typedef struct {
    IntMap known;        /* what the caller says it still has */
    VEC(uint64_t) added; /* what this reply gives; it counts once the reply is delivered */
} Ledger;

#endif
