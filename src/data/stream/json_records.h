/* The records at a source's path, one at a time.
 *
 * They are the items of the array there, or the values of an object that holds only objects or is too large to be one
 * record. Any other value is itself a record. A key is looked for in every item of an array that the path meets, and
 * JSON Lines is an array of its lines. */
#ifndef DATA_STREAM_JSON_RECORDS_H
#define DATA_STREAM_JSON_RECORDS_H

#include "data/stream/json_stream.h"
#include "data/stream/source.h"

typedef struct {
    JsonOpening opening; /* with no closer for the lines of a file */
    PathStep wanted;     /* which children are followed */
    size_t next_step;    /* for those */
} JsonLevel;

typedef struct {
    /* Of the last record, and valid until the next. */
    const Json *record; /* NULL after the last */
    bool has_key;
    Buf key; /* under which it stands in a map */

    bool torn_last_line;
    Source *source;
    Stream stream;
    JsonStream json;
    Arena arena;
    VEC(JsonLevel) levels;
    bool has_started;
    uint64_t line_start;
    /* For the error when the path leads nowhere. */
    size_t steps_matched;
    StrList keys_passed;
} JsonRecords;

/* `records` must not move, and every later failure fills `err`. Call json_records_close, also after a failure. */
bool json_records_open(JsonRecords *records, Source *source, Error *err);
void json_records_close(JsonRecords *records);

/* At the end, fails with ERROR_NOT_FOUND if the path has led nowhere. */
bool json_records_next(JsonRecords *records);

/* Checks that nothing follows a document's one value. If more values do, the source has been misread. */
bool json_expect_end(JsonStream *json, Source *source);

#endif
