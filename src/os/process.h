/* Runs another program and collects its output. No shell is involved, so arguments stay text. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include "base/error.h"

typedef struct {
    const char *const *argv;        /* ends with NULL; argv[0] is looked up in PATH */
    const char *directory;          /* where it runs; NULL for here */
    const char *const *environment; /* ends with NULL: "NAME=value" sets, "NAME" unsets; NULL changes nothing */
    int timeout_ms;                 /* 0 for none */
    Str input;
} Command;

typedef struct {
    int status; /* the exit code, or 128 plus the signal */
    Str output;
    Str errors;
} CommandResult;

/* Runs to the end. The texts live in `arena`. A non-zero status is no failure: this fails only when the
 * program cannot be started (ERROR_NOT_FOUND when it is missing) or passes its time-out (ERROR_LIMIT). */
bool process_run(Arena *arena, const Command *command, CommandResult *out, Error *err);

/* The real path of this program's own file. */
bool process_own_path(Arena *arena, Str *out, Error *err);

#endif
