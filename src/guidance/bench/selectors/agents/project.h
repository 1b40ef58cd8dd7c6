/* The temporary project that an agent is tried in: planned once, and written afresh for each trial. */
#ifndef GUIDANCE_SELECTORS_PROJECT_H
#define GUIDANCE_SELECTORS_PROJECT_H

#include "base/buf.h"
#include "base/error.h"

typedef struct {
    Str path; /* relative */
    Str text; /* or where it leads */
    bool is_link;
} ProjectFile;

typedef VEC(ProjectFile) Project;

/* One line of frontmatter. */
typedef struct {
    const char *key;
    Str value; /* an empty one is left out */
} ProjectField;

void project_add(Arena *arena, Project *project, Str path, Str text);
void project_add_link(Arena *arena, Project *project, Str path, Str target);
/* Adds a Markdown file that has only these fields. An item's real file is never copied: its body and its other fields
 * can run commands and grant tools, and the agent chooses without seeing them. */
void project_add_item(Arena *arena, Project *project, Str path, const ProjectField *fields, size_t count);

/* Makes `folder`, as the top of a repository, so that an agent looks for no guidance above it. */
bool project_write(const Project *project, Str folder, Error *err);

#endif
