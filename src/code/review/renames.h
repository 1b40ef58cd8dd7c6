/* Tells a renamed file from one that was deleted and one that is new, whether or not git was told of it. */
#ifndef CODE_REVIEW_RENAMES_H
#define CODE_REVIEW_RENAMES_H

#include "code/review/changed_file.h"

/* Joins each deleted file to the new one that has most of its bytes, if they share half. `lines` must be set. */
void renames_join(Arena *arena, ChangedFiles *files);

#endif
