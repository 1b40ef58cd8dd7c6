/* Help text, made from the operations' declarations. */
#ifndef FRONT_HELP_H
#define FRONT_HELP_H

#include "ops/operation.h"

void help_overview(Arena *arena, Buf *out);
void help_operation(Arena *arena, const Operation *operation, Buf *out);

/* What a user types to run `operation`, which may be NULL, under the present name: "winnow bench". */
Str help_command_line(Arena *arena, const Operation *operation);

#endif
