/* One pass over a spool's bytes, which are inflated if they are gzipped. */
#ifndef DATA_STREAM_INPUT_H
#define DATA_STREAM_INPUT_H

#include "base/progress.h"
#include "base/stop.h"
#include "data/stream/spool.h"

/* The one who waits while a file is read. Zeroed for nobody. */
typedef struct {
    const Progress *progress;
    Stop stop;
} Onlooker;

/* Reports how far the reading is, and fails if it should stop. */
bool onlooker_tell(Onlooker onlooker, Str name, uint64_t done, uint64_t total, Error *err);

typedef struct Inflater Inflater;

/* Fill in the first three, and call input_close. */
typedef struct {
    const Spool *spool;
    bool is_gzip;
    Onlooker onlooker;
    uint64_t offset; /* in the spool */
    Inflater *inflater;
} Input;

void input_close(Input *input);

/* Appends `most` bytes to `out`, or fewer at the end. */
bool input_read(Input *input, size_t most, Buf *out, Error *err);

#endif
