/* Reads many of git's stored files at once. */
#ifndef CODE_REVIEW_BLOBS_H
#define CODE_REVIEW_BLOBS_H

#include "base/error.h"
#include "base/hash/map.h"

typedef enum { BLOB_MISSING, BLOB_TOO_LARGE, BLOB_READ } BlobState;

typedef struct {
    BlobState state; /* a partial clone lacks some, and none is fetched */
    Str bytes;
} Blob;

/* Empty when zeroed. Everything lives in the arena that is given. */
typedef struct {
    Map positions; /* by id */
    VEC(Blob) all;
} Blobs;

/* An empty id is passed over. */
void blobs_want(Arena *arena, Blobs *blobs, Str id);
/* Reads those that are wanted, each of at most `limit` bytes, for as long as `*allowance` lasts. Lowers that. */
bool blobs_read(Arena *arena, Str directory, Blobs *blobs, size_t limit, size_t *allowance, Error *err);
Blob blobs_get(const Blobs *blobs, Str id);

#endif
