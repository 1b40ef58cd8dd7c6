/* One file of a change, as the stages of a review fill it in. */
#ifndef CODE_REVIEW_CHANGED_FILE_H
#define CODE_REVIEW_CHANGED_FILE_H

#include "code/review/line_diff.h"
#include "code/search/priors.h"

/* The file on one side of the change. */
typedef struct {
    bool exists;
    bool is_read;      /* false when it is binary, too large, or cannot be had */
    Str text;          /* UTF-8 with LF line ends */
    uint64_t identity; /* of its bytes; 0 when it is empty or they are unknown */
    DiffLines lines;
    Outline outline; /* it has no symbols when it was not parsed */
} Version;

typedef enum { ROW_KEPT, ROW_REMOVED, ROW_ADDED } RowKind;

typedef struct {
    RowKind kind;
    Str text;
    uint32_t line;  /* in the file as it is; for a removed row, the line that is now in its place */
    bool after_gap; /* lines are skipped before it */
} Row;

/* The changes inside one definition, or between definitions, with a little of what is round them. */
typedef struct {
    const Version *version; /* whose lines and symbol these are: the old one when a definition is gone */
    uint32_t symbol;        /* 0 between definitions */
    uint32_t start_line;
    uint32_t end_line;
    VEC(Row) rows;
    size_t added;
    size_t removed;
    bool continues; /* it and the section before are parts of one new, or one removed, stretch of the file */
    size_t place;   /* for the planner: how many rows of the review get room before these */
} Section;

typedef struct {
    Str path;     /* from the root */
    Str old_path; /* the same, unless it was renamed */
    Version before;
    Version after;
    StrList notes;         /* what the lines do not say: "binary", "now executable" */
    bool lacks_its_filter; /* `before` has been through a filter, and `after` has not */
    bool hides_lines;

    Role role;
    FileIndex indexed; /* NO_FILE unless the index has it just as `after` does */
    size_t added;
    size_t removed;
    VEC(Section) sections;
} ChangedFile;

typedef VEC(ChangedFile) ChangedFiles;

static inline bool file_was_renamed(const ChangedFile *file) { return !str_equal(file->path, file->old_path); }
/* Whether `added` and `removed` are known. */
static inline bool file_was_compared(const ChangedFile *file) { return file->before.is_read && file->after.is_read; }
static inline bool section_is_gone(const ChangedFile *file, const Section *section) {
    return section->version == &file->before;
}

#endif
