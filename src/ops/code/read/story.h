/* The passages that `read` gives for a table, a column, a style or a key: every place that defines or changes it. */
#ifndef OPS_CODE_READ_STORY_H
#define OPS_CODE_READ_STORY_H

#include "code/corpus/node.h"

typedef struct {
    Node node;
    const char *note; /* for its heading, or NULL */
    bool is_heading_only;
} StoryPart;

typedef VEC(StoryPart) StoryParts;

/* In the story's order. The first note says how it ends, in case the budget leaves that out. */
StoryParts story_parts(Arena *arena, const Nodes *story);

/* "could not follow path:12" for the first file that has the last word of `name` and a syntax error; or NULL. */
const char *story_of_errors(const Corpora *corpora, Str name);

#endif
