/* JSON of any size from a stream. A value that fits is parsed whole; a larger one is opened, and taken in parts.
 *
 * Every failure fills `err` with the line and column. */
#ifndef DATA_STREAM_JSON_STREAM_H
#define DATA_STREAM_JSON_STREAM_H

#include "base/json/json.h"
#include "data/stream/stream.h"

enum { JSON_WINDOW_BYTES = 1 << 20 };

/* Fill in the first two, and call json_stream_free. */
typedef struct {
    Stream *stream;
    Error *err;
    JsonTape tape;
    Buf key_text;
    Json key; /* of the member that json_stream_next_child has come to; valid until it comes to another */
} JsonStream;

void json_stream_free(JsonStream *json);

/* An error at the present place. Yields false. */
bool json_stream_fail(const JsonStream *json, const char *problem);

/* Passes white space and gives the byte after it, or 0 at the end. */
bool json_stream_look(JsonStream *json, char *next);
/* Passes the next value, which is valid until the stream is next used. `*value` is NULL, and nothing is passed, when it
 * is larger than `most` bytes. */
bool json_stream_take(JsonStream *json, size_t most, const Json **value);
/* Passes the next value, whatever its size. `depth` is the number of containers round it. */
bool json_stream_skip(JsonStream *json, size_t depth);

/* An array or object that is being gone through. */
typedef struct {
    char closer;
    size_t count; /* of the children that have been come to */
} JsonOpening;

/* Passes the bracket that json_stream_look has found. */
bool json_stream_open(JsonStream *json, size_t depth, JsonOpening *out);
/* Comes to the next child's value, which the caller must then pass. After the last, passes the closing bracket. */
bool json_stream_next_child(JsonStream *json, JsonOpening *opening, bool *found);

/* Whether the value that began at the stream's offset `start` has failed only because the file ends within its line, as
 * a log that is being written does. */
bool json_stream_is_torn(const JsonStream *json, uint64_t start);

#endif
