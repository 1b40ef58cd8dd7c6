/* A pasted report, line by line: its prose, its code and output, and what its template or its tools put in it. */
#ifndef CODE_QUERY_REPORT_H
#define CODE_QUERY_REPORT_H

#include "base/str.h"

typedef struct {
    Str title; /* its first line, if that is short and others follow; else "" */
    Str prose; /* with the title */
    Str code;
} Report;

/* Leaves out a template's headings, comments and tick boxes, and lists of versions. A text of one line is all prose. */
Report report_read(Arena *arena, Str text);

#endif
