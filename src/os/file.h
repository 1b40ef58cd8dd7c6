/* Open files and the standard streams.
 *
 * A function that fails and takes no Error leaves the cause for error_system, which must be the next call. No child
 * process inherits a File. */
#ifndef OS_FILE_H
#define OS_FILE_H

#include "os/fs.h"

typedef int File;

enum { FILE_NONE = -1, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

/* Opens a regular file for reading, under the rules of fs_read. `info` may be NULL. */
bool file_open(Str path, File *out, FsInfo *info, Error *err);

typedef enum {
    LOG_EXISTING,
    LOG_NEW, /* fails if there is one */
    LOG_EXISTING_OR_NEW,
} LogOpening;

/* Opens a file that can be read anywhere, and is written only at its end. A new one is for the user alone. */
bool file_open_log(Str path, LogOpening opening, File *out);
/* False when a write turns out to have failed. Takes FILE_NONE. */
bool file_close(File file);

FsInfo file_info(File file);

/* Waits for some bytes, and reads up to `most`. `*got` is 0 only at the end, or after a failure. */
bool file_read(File file, char *into, size_t most, size_t *got);
/* The same from `offset`. */
bool file_read_at(File file, uint64_t offset, char *into, size_t most, size_t *got);
/* Appends all that is left. `name` is for the error, which is ERROR_LIMIT once `out` holds more than `limit`. */
bool file_read_all(File file, Str name, size_t limit, Buf *out, Error *err);
/* Sets that error, and yields false. */
bool file_too_large(Str name, size_t limit, Error *err);

/* Writes all of `bytes`. */
bool file_write(File file, Str bytes);
/* Whether the write that has just failed did so because a pipe's reader has left. */
bool file_reader_has_left(void);
bool file_truncate(File file, uint64_t size);

bool file_is_terminal(File file);
/* Whether it is a pipe with bytes to read now. */
bool file_is_filled_pipe(File file);

#endif
