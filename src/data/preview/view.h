/* Turns a scanned file into the text or JSON of a preview, at some level of detail. */
#ifndef DATA_PREVIEW_VIEW_H
#define DATA_PREVIEW_VIEW_H

#include "data/preview/scan.h"

typedef struct {
    Str path; /* as jq would write it, with * for any key of a map; a column's name in a delimited file */
    const Node *node;
    size_t absent; /* from this many of the objects that could have it */
    size_t rank;   /* from 0: the order in which fields deserve room */
} ViewField;

typedef struct {
    const Scan *scan;
    Str name;
    VEC(ViewField) fields;
    const Node *records; /* the outermost list or map that holds most of the data; or NULL */
    Str records_path;
} View;

typedef struct {
    size_t fields;
    size_t values; /* of each field */
    size_t samples;
    bool terse;
} Detail;

View view_new(Arena *arena, const Scan *scan, Str name);

void view_write_text(const View *view, Detail detail, Buf *out);
void view_write_json(const View *view, Detail detail, Buf *out);

#endif
