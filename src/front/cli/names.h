/* The names that this program answers to. Under an old tool's name, a link to the same file, it takes that tool's
 * flags and defaults. */
#ifndef FRONT_NAMES_H
#define FRONT_NAMES_H

#include "base/str.h"

typedef struct {
    const char *name;
    const char *command;  /* the command that the name stands for, or NULL */
    const char *defaults; /* words that go before the user's own, which can override them; or NULL */
    bool is_lode;         /* lode's commands, data directory and output: see lode.h */
} ProgramName;

/* Chooses the name by the program's path, before any thread starts. Any unknown name is winnow. */
void program_name_choose(Str path);
const ProgramName *program_name(void);

#endif
