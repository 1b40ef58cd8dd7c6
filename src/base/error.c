#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void error_format(Error *err, ErrorKind kind, const char *format, ...) {
    Error fresh = {.kind = kind};
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

void error_from_errno(Error *err, const char *action, Str path) {
    int code = errno;
    ErrorKind kind = code == ENOENT || code == ENOTDIR ? ERROR_NOT_FOUND : ERROR_SYSTEM;
    error_format(err, kind, "cannot %s %.*s: %s", action, STR_ARG(path), strerror(code));
}
