/* The work on one file that runs in a worker process: its outline and its keys. */
#ifndef CODE_ANALYSIS_H
#define CODE_ANALYSIS_H

#include "code/index/file_row.h"
#include "code/index/keys.h"
#include "os/process/workers.h"

typedef struct {
    Str path;
    Str format;
    Str text;
    Str outline; /* encoded; when it is known, nothing is parsed */
    bool needs_no_keys;
} AnalysisRequest;

typedef struct {
    Str outline; /* encoded */
    FileKeys keys;
    uint32_t edges;
    bool syntax_error;
} Analysis;

/* Fills in what a file's content says of it before it is parsed. `row` has its path, and may have FILE_PARSER_FAILED.
 */
void analysis_describe(const Content *content, FileRow *row);

extern const WorkerType ANALYSIS_WORKER;
/* Hands it to one of those workers, with a deadline that grows with the text. There must be room. */
void analysis_submit(Workers *workers, size_t job, const AnalysisRequest *request);
/* False if the worker was lost. `out` points into the result. */
bool analysis_decode(WorkerResult result, Analysis *out);

#endif
