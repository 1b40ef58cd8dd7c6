/* The types, functions and variables of a file in one of the dialects of reader.h. */
#ifndef CODE_BRACES_DECLARATIONS_H
#define CODE_BRACES_DECLARATIONS_H

#include "code/languages/braces/reader.h"

/* For Language.read_rest. */
void braces_read_file(Extractor *extractor, const BraceDialect *dialect);

#endif
