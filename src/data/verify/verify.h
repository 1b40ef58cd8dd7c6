/* Checks a context-selector/v1 report, whoever wrote it, before its read paths are trusted. */
#ifndef DATA_VERIFY_H
#define DATA_VERIFY_H

#include "base/error.h"

/* Checks the report's keys, types and sums. With `check_files` it also hashes the files, decodes each sidecar and
 * compares it with its source, and counts the tokens again. The error has a line for each problem. */
bool verify_report(Str name, Str report, bool check_files, Error *err);

#endif
