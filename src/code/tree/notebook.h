/* A Jupyter notebook as Python source. */
#ifndef CODE_NOTEBOOK_H
#define CODE_NOTEBOOK_H

#include "base/str.h"

/* Each line of a cell stays on the line that it has in the file, so line numbers hold for both. Markdown and magics
 * become comments; outputs and metadata become blank lines. Text that is no notebook is returned as it is. */
Str notebook_source(Arena *arena, Str text);

bool path_is_notebook(Str path);

#endif
