/* Named settings from the environment and from the working directory's .env and .env.local.
 *
 * The first value wins, in that order, as with Node's loadEnvFile. The process's environment is never changed, so a
 * secret in a file reaches no child process. */
#ifndef OS_SETTINGS_H
#define OS_SETTINGS_H

#include "base/error.h"
#include "base/hash/map.h"
#include "os/env.h"

typedef struct {
    Map names; /* to positions in `values` */
    StrList values;
} Settings;

/* Reads the two files into `arena`. One that is missing, or is a directory such as a Python environment, is passed
 * over. One that cannot be read is an error, after which `out` still holds the rest. */
bool settings_load(Arena *arena, Settings *out, Error *err);
/* "" when it is not set. */
Str settings_get(const Settings *settings, Variable variable);
/* What the files say, whatever the environment does; "" when they do not set it. */
Str settings_get_from_files(const Settings *settings, Variable variable);
/* Whether the value of settings_get is a file's, which whoever wrote the project chose. */
bool settings_is_from_files(const Settings *settings, Variable variable);

#endif
