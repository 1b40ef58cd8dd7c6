/* Turns command-line words into a Request, by the operation's declaration. Flags go before or after the command, as
 * "--name value" or "--name=value"; "--" ends them. */
#ifndef FRONT_ARGUMENTS_H
#define FRONT_ARGUMENTS_H

#include "ops/operation.h"

typedef struct {
    const Operation *operation; /* NULL when no command was named */
    Request request;            /* complete unless `help` or `version` is set */
    bool help;
    bool version;
    bool json;
} Invocation;

/* `words` excludes the program's name. After a failure, `operation` and `json` hold what could be told. */
bool arguments_parse(Arena *arena, const StrList *words, Invocation *out, Error *err);

/* "--neighbor-limit" for a flag, its placeholder for a positional. */
Str arguments_label(Arena *arena, const Param *param);

#endif
