/* What a capture must know of one host's program. */
#ifndef GUIDANCE_CAPTURE_PROGRAM_H
#define GUIDANCE_CAPTURE_PROGRAM_H

#include "guidance/bench/selectors/agents/project.h"
#include "guidance/catalog/catalog.h"

/* Should it ever reach a model after all, this costs next to nothing. */
#define CAPTURE_PROMPT "Reply with the word OK."

/* How it is to be started. */
typedef struct {
    const Catalog *catalog;
    bool project_only; /* it has an empty home, and must be given nothing of the user's */
    Str url;           /* the mock's */
    Project project;
    VEC(const char *) arguments;   /* the program first */
    VEC(const char *) environment; /* changes to ours */
} Launch;

/* A list in its request: a heading, then an entry for each item, "- NAME: DESCRIPTION" and perhaps a tail. */
typedef struct {
    const char *heading; /* the end of that line, with its line end */
    const char *kind;    /* of its items; "skill" takes in commands */
    const char *tail;    /* how that opens, or NULL */
} ListLayout;

typedef struct {
    const char *name; /* the host's, which is also its program's */
    void (*prepare)(Arena *arena, Launch *launch);
    const ListLayout *lists; /* ends with a zeroed entry */
} CaptureProgram;

#endif
