/* Bytes that can be read from any place, any number of times: a user's file, or what is kept of a pipe or a conversion.
 *
 * What is kept stays in memory while it is small, and then moves to a private temporary file that has no name. */
#ifndef DATA_STREAM_SPOOL_H
#define DATA_STREAM_SPOOL_H

#include "os/file.h"

typedef struct {
    Str name; /* of the user's file, for errors */
    File file;
    Buf memory; /* the bytes after those of `file` */
    uint64_t size;
    uint64_t limit; /* on what may be added */
} Spool;

/* Release each with spool_free, also after a failure. */
bool spool_open(Spool *spool, Str path, Error *err);
bool spool_standard_input(Spool *spool, Error *err);
/* An empty one, for what a file of `packed_size` bytes unpacks to. */
Spool spool_for_unpacking(Str name, uint64_t packed_size);
void spool_free(Spool *spool);

/* Fails with ERROR_LIMIT when a file unpacks to too much. */
bool spool_add(Spool *spool, Str bytes, Error *err);
/* Sets that error, and yields false. */
bool spool_refuse_bomb(Str name, Error *err);

/* Reads `most` bytes, or fewer at the end. */
bool spool_read(const Spool *spool, uint64_t offset, char *into, size_t most, size_t *got, Error *err);

#endif
