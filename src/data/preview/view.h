/* Turns a scanned file into the text or JSON of a preview, at some level of detail. */
#ifndef DATA_PREVIEW_VIEW_H
#define DATA_PREVIEW_VIEW_H

#include "data/preview/scan.h"

typedef struct {
    Str path; /* as jq would write it, with * for any key of a map; a column's name in a delimited file */
    const Node *node;
    size_t absent;    /* from this many of the objects that could have it */
    size_t rank;      /* from 0: the order in which fields deserve room */
    const Node *list; /* the outermost records that it is, or lies in; or NULL */
    size_t place;     /* among the fields of its parent */
} ViewField;

typedef struct {
    const Scan *scan;
    Str name;
    VEC(ViewField) fields;
    const Node *records; /* the outermost list or map that holds most of the data; or NULL */
    Str records_path;
    size_t main_fields; /* how many rank above those of other lists and maps */
    /* The outermost lists and maps, `records` among them, if they are most of a document that is an object. */
    StrList table_paths;
    StrList other_sheets;
    Str query; /* for the caller to fill in */
} View;

typedef struct {
    size_t fields;
    size_t values; /* of each field */
    size_t samples;
    size_t sheets;
    bool terse;
    bool query;
} Detail;

View view_new(Arena *arena, const Scan *scan, Str name);

/* The path of the records that a query reads when it is given none; "" for the document itself. */
static inline Str view_default_path(const View *view) {
    return str_list_has(&view->table_paths, view->records_path) ? view->records_path : S("");
}

void view_write_text(const View *view, Detail detail, Buf *out);
void view_write_json(const View *view, Detail detail, Buf *out);

#endif
