/* Help text, made from the operations' declarations. */
#ifndef FRONT_HELP_H
#define FRONT_HELP_H

#include "ops/operation.h"

#define HELP_PURPOSE "decides what gets into an AI agent's context window"
#define HELP_EXIT_STATUS "0 success (also with no results), 1 error, 2 wrong usage, 3 a check failed."

void help_overview(Arena *arena, Buf *out);
void help_operation(Arena *arena, const Operation *operation, Buf *out);

/* What a user types to run `operation`, which may be NULL, under the present name: "winnow bench". */
Str help_command_line(Arena *arena, const Operation *operation);
/* "winnow restore SIDECAR [FLAGS]". */
Str help_usage(Arena *arena, const Operation *operation);
/* "--budget N". */
Str help_label(Arena *arena, const Operation *operation, const Param *param);
/* With its choices and its default. `operation` is NULL for a common parameter. */
Str help_description(Arena *arena, const Operation *operation, const Param *param);
/* The flags that every command takes, but for --help and --version. Ends with a zeroed entry. */
const Param *help_common_params(void);

#endif
