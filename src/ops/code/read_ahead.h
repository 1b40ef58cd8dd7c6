/* Reads into a server's cache what most questions would otherwise be the first to read. It changes no answer. */
#ifndef OPS_CODE_READ_AHEAD_H
#define OPS_CODE_READ_AHEAD_H

#include "code/corpus/corpus.h"

/* Zeroed at the start. */
typedef struct {
    size_t pass;
    FileIndex next;
} ReadAhead;

/* Does a few milliseconds of it, so that a question never waits long. False when no more is worth reading. */
bool read_ahead_some(ReadAhead *state, Corpus *corpus);

#endif
