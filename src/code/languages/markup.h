/* A Vue or Svelte file is scripts, for the grammar, and markup, which is read here. */
#ifndef CODE_MARKUP_H
#define CODE_MARKUP_H

#include "code/parse/extractor.h"

/* Blanks all but the scripts. */
void markup_keep_scripts(char *bytes, size_t len);

/* A component's tag is a call of it. Names in handlers, bindings and braces are calls and uses. All belong to the file.
 */
void markup_read(Extractor *extractor);

#endif
