/* A data file of any format and size, and the records in it, ready to be read any number of times.
 *
 * Readers see only JSON and delimited text: YAML is converted to the one, and a sheet to the other. */
#ifndef DATA_STREAM_SOURCE_H
#define DATA_STREAM_SOURCE_H

#include "data/read/format.h"
#include "data/stream/input.h"
#include "data/stream/record_path.h"
#include "data/stream/xlsx.h"

typedef struct {
    Arena *arena;
    Str path; /* empty for standard input */
    Str name; /* for errors */
    Format format;
    bool was_gzip;
    uint64_t size; /* as it is stored */
    Spool spool;
    Input input;   /* for a pass over what `layout` describes */
    Format layout; /* `format`, or the form of JSON that YAML became */
    Workbook *workbook;
} DataFile;

/* `path` is empty for standard input, and `chosen` is one of FORMAT_NAMES or empty. `file` must not move. Call
 * data_file_close, also after a failure. */
bool data_file_open(Arena *arena, Str path, Str chosen, Onlooker onlooker, DataFile *file, Error *err);
void data_file_close(DataFile *file);

/* Whether a path inside it means anything. */
static inline bool data_file_has_parts(const DataFile *file) {
    return file->format != FORMAT_CSV && file->format != FORMAT_TSV;
}

/* When it is given, every row below it is data. */
typedef struct {
    bool is_given;
    size_t number; /* from 1; 0 when no row names the columns */
} HeaderRow;

typedef struct {
    const DataFile *file;
    Input input;
    Dialect dialect; /* only its kind and `literal_quotes` */
    HeaderRow header;
    RecordPath path; /* in JSON */
    Str sheet;       /* the name, in a workbook; a quoted cell is then text, whatever it looks like */
    /* A reader has failed because the file's start misled it, and has put `dialect` right. Clear it, and read again. */
    bool was_misread;
} Source;

/* `part` is a path, or a sheet's name or number. When it is empty, the source is the whole file or its first sheet. */
bool source_open(const DataFile *file, Str part, Source *out, Error *err);

static inline bool source_is_grid(const Source *source) { return source->dialect.kind->delimiter; }

/* Whether a pass that has failed should be made again. */
static inline bool source_wants_retry(Source *source) {
    bool wanted = source->was_misread;
    source->was_misread = false;
    return wanted;
}

#endif
