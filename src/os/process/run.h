/* Runs another program to its end, and collects its output. */
#ifndef OS_RUN_H
#define OS_RUN_H

#include "os/process/child.h"

typedef struct {
    int status; /* the exit code, or 128 plus the signal */
    Str output;
    Str errors;
} CommandResult;

/* The texts live in `arena`. A non-zero status is no failure: this fails only when the program cannot be started
 * (ERROR_NOT_FOUND when it is missing) or passes its time-out (ERROR_LIMIT). */
bool process_run(Arena *arena, const Command *command, Str input, int timeout_ms, CommandResult *out, Error *err);

#endif
