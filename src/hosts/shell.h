/* The little of the shell's language that a hook needs. Results live in `arena`. */
#ifndef HOSTS_SHELL_H
#define HOSTS_SHELL_H

#include "base/str.h"

/* The words of a simple command. False when a shell would do more than split and unquote it: expand, redirect, pipe,
 * or run another. */
bool shell_split(Arena *arena, Str command, StrList *words);
/* The files of a plain `cat FILES`; none for any other command. */
StrList shell_cat_files(Arena *arena, Str command);
/* `word` as a shell reads it back, quoted only if it must be. */
Str shell_quote(Arena *arena, Str word);

#endif
