/* A window of text that slides over a file of any size.
 *
 * The text is UTF-8, but for stray bytes and Windows-1252, which are left for the reader to refuse or convert. */
#ifndef DATA_STREAM_STREAM_H
#define DATA_STREAM_STREAM_H

#include "data/stream/input.h"
#include "os/charsets.h"

typedef struct {
    Str text; /* the window; it moves when filled */
    size_t at;
    uint64_t dropped; /* bytes of text before the window */
    bool ended;       /* the window reaches the end of the file */
    Str path;
    TextEncoding encoding;
    const char *charset; /* what is converted from, or NULL */
    Input input;
    Buf window;
    Buf unconverted;
    size_t line; /* where the window starts */
    size_t column;
} Stream;

/* `input` has not been read yet. Call stream_close, also after a failure. */
bool stream_open(Stream *stream, Input input, Error *err);
void stream_close(Stream *stream);

static inline size_t stream_left(const Stream *stream) { return stream->text.len - stream->at; }
/* The bytes of text that have been passed. */
static inline uint64_t stream_offset(const Stream *stream) { return stream->dropped + stream->at; }

/* Drops what is before `at`, and reads until `wanted` bytes are left or the file ends. */
bool stream_fill(Stream *stream, size_t wanted, Error *err);

/* Fills `err` with "PATH:LINE:COLUMN: problem" for a byte of the window, and yields false. */
bool stream_error(const Stream *stream, size_t at, const char *problem, Error *err);

#endif
