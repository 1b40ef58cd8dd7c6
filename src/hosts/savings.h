/* The log of verified selections: DATA_DIR/savings.jsonl, a line for each file, each line with its version. */
#ifndef HOSTS_SAVINGS_H
#define HOSTS_SAVINGS_H

#include "base/error.h"

typedef struct {
    int64_t time; /* seconds since the epoch */
    Str adapter;
    Str source;
    Str call;   /* the host's id for the read, which two hooks may both have logged; or empty */
    Str report; /* the path of the evidence */
    int64_t raw_tokens;
    int64_t tokens; /* of all that took the source's place; more than that cost only where the host had cut it */
    bool exact;     /* counted with the model's own tokenizer */
    bool delivered; /* put in the source's place; otherwise the agent was only told where to find it */
} Saving;

Str savings_path(Arena *arena, Str data_dir);
/* Many processes may append at once. */
bool savings_append(Arena *arena, Str data_dir, const Saving *saving, Error *err);

/* The saving's texts last only as long as the call. */
typedef void SavingVisitor(void *context, const Saving *saving);

/* Visits each saving, oldest first. Lines that are damaged or of another version are counted in `*skipped`. A missing
 * log is an empty one. */
bool savings_read(Arena *arena, Str data_dir, SavingVisitor *visit, void *context, size_t *skipped, Error *err);

#endif
