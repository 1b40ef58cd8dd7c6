/* Turns other tools' tests into candidates for a suite. Nothing is written or run, and everything lives in the arena.
 *
 * A test that makes no ask is a candidate with a refusal, so that none goes missing unsaid. A format is one
 * ImportFormat in this folder and one row in import.c. */
#ifndef GUIDANCE_IMPORT_H
#define GUIDANCE_IMPORT_H

#include "guidance/bench/asks.h"

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Str skill;    /* what a file that names no skill is about; may be empty */
    Str variable; /* of a test, that holds its ask; may be empty */
    Candidates candidates;
    Map texts; /* to positions in `candidates` */
} Import;

/* Adds a file's tests. Fails, naming the place, when it cannot be read, is of no known format, or has no tests. */
bool import_file(Import *import, Str path, Error *err);

/* For formats. */

typedef struct {
    bool (*recognises)(Str text);
    bool (*read)(Import *import, Str path, Str text, Error *err);
} ImportFormat;

extern const ImportFormat IMPORT_SKILL_CREATOR;
extern const ImportFormat IMPORT_PROMPTFOO;

/* Tests that have the same text become one ask with the labels of all, unless those disagree. */
void import_add(Import *import, Str path, size_t line, Ask ask);
void import_refuse(Import *import, Str path, size_t line, Str cause);

#endif
