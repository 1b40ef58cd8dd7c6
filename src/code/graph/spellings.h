/* Finds a name in a line of text: as it is written, or as frameworks, generators and SQL respell it. */
#ifndef CODE_SPELLINGS_H
#define CODE_SPELLINGS_H

#include "base/str.h"

typedef struct {
    size_t count;
    bool is_marked; /* one follows a receiver or a quote, as a method's name does */
    bool is_whole;  /* one is no part of a longer name with hyphens, as `btn` is of `btn-large` */
} WordsFound;

/* Those that are whole words. */
WordsFound spellings_exact(Str line, Str name);

/* The name without what makes it an accessor: `FullName` of `getFullNameAttribute`. Any other name is its own core. */
Str spellings_core(Str name);

/* Whether the line has the name in another case or with other separators, as `display_name` and `display-name` are of
 * `DisplayName`; or has an accessor of it, or after a receiver the property that it is an accessor of. */
bool spellings_has_other(Str line, Str name);

#endif
