/* Outlines of the versions of changed files: from the index where it has them, else from a parser in a worker. */
#ifndef CODE_REVIEW_OUTLINES_H
#define CODE_REVIEW_OUTLINES_H

#include "code/review/changed_file.h"

/* Sets `indexed` and each version's `outline`. A generated file is not parsed, and one whose grammar crashes goes
 * without. */
void outlines_fill(Corpus *corpus, const ChangedFiles *files);

#endif
