/* The context-selector/v1 report. docs/reference/data.md lists its keys. */
#ifndef DATA_REPORT_H
#define DATA_REPORT_H

#include "base/json/json_writer.h"
#include "data/select/select.h"

#define REPORT_SCHEMA "context-selector/v1"

typedef struct {
    size_t files;
    size_t selected_files;
    size_t raw_tokens;
    size_t selected_tokens; /* a file that was not selected counts as raw */
} Totals;

Totals report_totals(const Selection *selections, size_t count);

/* Appends the report as indented JSON, with a line end. */
void report_write(const SelectOptions *options, const Selection *selections, size_t count, Buf *out);

/* One file's part of it. */
void report_put_result(JsonWriter *json, const char *key, const SelectOptions *options, const Selection *selection);

/* Writes a report to `path` in one step, making its directory. It will not replace one of the sources. */
bool report_save(Str path, Str report, const Selection *selections, size_t count, Error *err);

#endif
