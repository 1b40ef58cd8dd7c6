/* What a file or a stream holds, told from what the user says, its name and its first bytes. */
#ifndef DATA_FORMAT_H
#define DATA_FORMAT_H

#include "data/read/dialect.h"

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_CSV, /* csv_sniff finds the delimiter, which may be any */
    FORMAT_TSV,
    FORMAT_JSON,
    FORMAT_JSON_LINES,
    FORMAT_JSON_VALUES, /* several values that do not each have one line, as `jq '.[]'` prints them */
    FORMAT_YAML,
    FORMAT_XLSX,
} Format;

/* The choices of --format. Either of json and jsonl stands for all three forms of JSON. */
#define FORMAT_NAMES "csv tsv json jsonl yaml xlsx"

/* How much of a file's start is looked at. */
enum { FORMAT_START_BYTES = 64 << 10 };

/* If so, inflate the start before asking what it holds. */
bool format_is_gzip(Str start);

/* What the extension promises, in any case and under a last ".gz". */
Format format_of_name(Str name);

/* `chosen` is one of FORMAT_NAMES or empty, and wins over `name`, which is empty for a stream. `start` is the first
 * bytes, with text as UTF-8; `is_whole` says that no more follow.
 *
 * What is chosen or named is believed, so that its reader can say what is wrong with it. Anything else must prove
 * itself: JSON by parsing as far as it is looked at, and a table by rows of one width. A table or YAML is looked for
 * only under a name that says nothing, such as "export" or "export.txt". */
Format format_detect(Str chosen, Str name, Str start, bool is_whole);

/* One of FORMAT_NAMES; "jsonl" for FORMAT_JSON_VALUES, and "" for FORMAT_UNKNOWN. */
const char *format_name(Format format);
/* The kind that a Document of it has: JSON Lines for FORMAT_JSON_VALUES. NULL for YAML, xlsx and the unknown. */
const Kind *format_kind(Format format);

#endif
