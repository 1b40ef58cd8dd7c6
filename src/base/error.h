/* Errors travel up as values. A function that can fail returns false and fills an Error with the place and the cause;
 * only a front end prints it. An Error owns no memory, so it needs no clean-up and may cross threads. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/str.h"

typedef enum {
    ERROR_NONE,
    ERROR_USAGE,     /* the request itself is wrong: a flag, a missing or impossible value */
    ERROR_INPUT,     /* a file or a reply is not what it must be */
    ERROR_NOT_FOUND, /* a named file or directory does not exist */
    ERROR_LIMIT,     /* something is larger than a stated limit */
    ERROR_DAMAGED,   /* data that winnow stored cannot be read back */
    ERROR_SYSTEM,    /* the operating system or a library refused */
} ErrorKind;

enum { ERROR_MESSAGE_MAX = 2048 };

typedef struct {
    ErrorKind kind;
    char message[ERROR_MESSAGE_MAX]; /* a longer message is cut */
} Error;

void error_format(Error *err, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
void error_from_errno(Error *err, const char *action, Str path);

/* Sets the error and yields false, for `return error_set(...)`. The arguments may include `err->message`. */
#define error_set(...) (error_format(__VA_ARGS__), error_failed())
/* The same from errno: "cannot ACTION PATH: CAUSE". */
#define error_system(err, action, path) (error_from_errno((err), (action), (path)), error_failed())

static inline bool error_failed(void) { return false; }

#endif
