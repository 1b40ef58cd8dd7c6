/* Help text, made from the operations' declarations. */
#ifndef FRONT_HELP_H
#define FRONT_HELP_H

#include "ops/operation.h"

void help_overview(Buf *out);
void help_operation(Arena *arena, const Operation *operation, Buf *out);

#endif
