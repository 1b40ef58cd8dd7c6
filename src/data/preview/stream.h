/* A window of UTF-8 text that slides over a file of any size, in UTF-8 or UTF-16. */
#ifndef DATA_PREVIEW_STREAM_H
#define DATA_PREVIEW_STREAM_H

#include "base/error.h"
#include "base/progress.h"
#include "base/text/text.h"
#include "os/charsets.h"
#include "os/file.h"

typedef struct {
    Str text; /* the window; it moves when filled */
    size_t at;
    uint64_t dropped; /* bytes of text before the window */
    bool ended;       /* the window reaches the end of the file */
    Str path;
    uint64_t size;
    TextEncoding encoding;
    const Progress *progress;
    File file;
    uint64_t offset;
    Buf window;
    Buf chunk;
    size_t line; /* where the window starts */
    size_t column;
} Stream;

/* Call stream_close unless it fails. */
bool stream_open(Stream *stream, Str path, const Progress *progress, Error *err);
void stream_close(Stream *stream);

static inline size_t stream_left(const Stream *stream) { return stream->text.len - stream->at; }

/* Drops what is before `at`, and reads until `wanted` bytes are left or the file ends. */
bool stream_fill(Stream *stream, size_t wanted, Error *err);

/* Fills `err` with "PATH:LINE:COLUMN: problem" for a byte of the window, and yields false. */
bool stream_error(const Stream *stream, size_t at, const char *problem, Error *err);

#endif
