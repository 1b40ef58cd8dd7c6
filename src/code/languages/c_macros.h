/* C and C++ are parsed without a preprocessor, and annotation macros derail the grammars: `class API Foo`,
 * `EXPORT int f()`, `void f() LOCKED(m);`, `NAMESPACE_BEGIN`. So does an #if in the middle of a statement.
 * This blanks them in place, so positions are kept. */
#ifndef CODE_C_MACROS_H
#define CODE_C_MACROS_H

#include "code/parse/extractor.h"

void c_mask_macros(char *bytes, size_t len);

/* Adds a use of each macro that the mask has blanked. */
void c_use_masked_macros(Extractor *extractor);

#endif
