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

void analysis_encode_request(const AnalysisRequest *request, Buf *out);
/* The processor time after which the grammar is taken to hang. */
unsigned analysis_deadline_ms(Str text);
/* Takes an encoded request, and gives an encoded Analysis. */
extern const WorkerType ANALYSIS_WORKER;
/* The result points into `bytes`. */
bool analysis_decode(Str bytes, Analysis *out);

#endif
