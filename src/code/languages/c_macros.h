/* C and C++ are parsed without a preprocessor, and annotation macros derail the grammars: `class API Foo`,
 * `EXPORT int f()`, `void f() LOCKED(m);`, `NAMESPACE_BEGIN`. So does an #if in the middle of a statement.
 * This blanks them in place, so positions are kept. */
#ifndef CODE_C_MACROS_H
#define CODE_C_MACROS_H

#include <stddef.h>

void c_mask_macros(char *bytes, size_t len);

#endif
