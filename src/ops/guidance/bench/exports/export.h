/* A report as a file. A kind of file is one Export in this folder and one row in export.c. */
#ifndef OPS_GUIDANCE_EXPORT_H
#define OPS_GUIDANCE_EXPORT_H

#include "ops/guidance/bench/report.h"

typedef struct {
    const char *extension;
    const char *name;
    void (*write)(Arena *arena, Buf *out, const Report *report);
} Export;

/* By its extension or its name. Fails with ERROR_USAGE. */
bool export_find(Arena *arena, Str name, const Export **out, Error *err);
/* Checks, before any work is done, that each file of the parameter `report` can be written; and writes them. */
bool exports_check(const Request *request, Error *err);
bool exports_write(const Request *request, const Report *report, Error *err);
/* Fails with ERROR_USAGE unless a file could be made at `path`. */
bool export_check_folder(Arena *arena, Str path, Error *err);

/* Appends text for XML or HTML, as content or inside double quotes. */
void export_add_escaped(Buf *out, Str text);

#endif
