/* Where in a JSON document its records are, as jq would write it: .log.entries, .a[].b, ."x y"[0], .packages.* */
#ifndef DATA_STREAM_RECORD_PATH_H
#define DATA_STREAM_RECORD_PATH_H

#include "base/error.h"

typedef enum { PATH_KEY, PATH_INDEX, PATH_EACH /* of an array's items or an object's values */ } PathStepKind;

typedef struct {
    PathStepKind kind;
    Str key;
    size_t index;
} PathStep;

/* Zeroed for the document itself. */
typedef struct {
    Str text;
    VEC(PathStep) steps;
} RecordPath;

/* The first dot may be left out, or follow a "$". The result lives in `arena` and in `text`. */
bool record_path_parse(Arena *arena, Str text, RecordPath *out, Error *err);

#endif
