/* The inside of a C function or initialiser is most of a file's tokens, and an outline needs only its calls. So the
 * grammar is given empty braces, and the calls are read from the text. A body that defines a type or a macro is left to
 * the grammar. C++ has no such shortcut, since its calls are bound through the types of local variables. */
#ifndef CODE_C_BODIES_H
#define CODE_C_BODIES_H

#include "code/parse/language.h"

/* Hollows each such body, and the comments between them: see syntax_hollow. */
void c_hollow_bodies(char *bytes, size_t len);

/* For a node in braces: if it was hollowed, adds its calls. */
Action act_c_body;

/* In `struct tty *tty`, the variable does not hide the tag. Records the use if a variable has that name. */
void c_use_hidden_tag(Extractor *extractor, Str tag, uint32_t line);

#endif
