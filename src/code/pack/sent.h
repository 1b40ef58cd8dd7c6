/* Which lines of source a conversation has been sent, so that no reply repeats them.
 *
 * A line is known by the definition that holds it: it counts as sent until that definition changes, wherever edits
 * elsewhere in its file may move it. */
#ifndef CODE_SENT_H
#define CODE_SENT_H

#include "base/hash/ledger.h"
#include "code/corpus/node.h"

/* How much of a line was sent. Each includes the ones before it. */
typedef enum {
    SENT_AS_MATCH, /* alone, and perhaps unindented */
    SENT_IN_PACK,  /* among its neighbours, but with the cuts of excerpt_add_line */
    SENT_EXACTLY,
} Fidelity;

/* Start with `arena` and `ledger` set. With no ledger, nothing has been sent and nothing is recorded. */
typedef struct {
    Arena *arena;
    Ledger *ledger;
    IntMap numbers; /* of definitions, for `fingerprints` */
    VEC(uint64_t) fingerprints;
} SentLines;

bool sent_has(SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line, Fidelity least);
void sent_add(SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line, Fidelity fidelity);

#endif
