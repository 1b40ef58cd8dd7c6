/* What is known of a file without reading it. */
#ifndef CODE_FILE_ROW_H
#define CODE_FILE_ROW_H

#include "base/hash/hash.h"
#include "code/parse/language.h"
#include "code/tree/content.h"
#include "code/tree/stamp.h"

typedef enum {
    FILE_GUESSED_ENCODING = 1,
    FILE_SYNTAX_ERROR = 2,
    FILE_PARSER_FAILED = 4, /* the grammar crashed or ran out of time, so the file is in windows */
    FILE_GENERATED = 8,
    FILE_MASKED = 16,        /* some of its text is a secret */
    FILE_SKIPPED_CLEAN = 32, /* it is skipped, but was read for its n-gram filter, and had no secret */
} FileFlag;

typedef struct {
    Str path;    /* from the root; followed by a NUL */
    uint32_t id; /* in postings. A changed file gets a new one and none is used twice. 0 when skipped. */
    SkipReason skip;
    unsigned flags;
    uint32_t version; /* see file_language_version */
    Stamp stamp;
    uint64_t hash;  /* of its text, its format and that format's version; the key of its outline */
    Str format;     /* see parser_format_of */
    Str sizes;      /* see FileKeys */
    uint32_t terms; /* how many, with repeats */
    uint32_t edges;
} FileRow;

static inline uint32_t file_symbols(const FileRow *file) { return (uint32_t)file->sizes.len; }

typedef VEC(FileRow) FileRows;

/* A file's position among a corpus's files, which are sorted by path. */
typedef uint32_t FileIndex;
#define NO_FILE UINT32_MAX

/* The position of the first row whose path is not less than `path`, among rows that are sorted. */
static inline FileIndex file_rows_first_from(const FileRows *rows, Str path) {
    FileIndex low = 0;
    FileIndex high = (FileIndex)rows->count;
    while (low < high) {
        FileIndex middle = low + (high - low) / 2;
        if (str_compare(rows->items[middle].path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A row's `hash`. */
static inline uint64_t file_content_hash(Str format, Str text) {
    return hash64_seeded(text, hash64(format) + language_version(format));
}

/* What a row's `version` is when it is made now: that of the language which parsed the file, or failed to. */
static inline uint32_t file_language_version(const FileRow *file) {
    if (!(file->flags & FILE_PARSER_FAILED)) return language_version(file->format);
    const Language *language = language_of(file->path, S(""));
    return language ? language->version : 0;
}

#endif
