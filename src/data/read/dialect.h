/* The kinds of data file, and how one file of its kind is written. */
#ifndef DATA_DIALECT_H
#define DATA_DIALECT_H

#include "base/buf.h"

typedef struct {
    const char *name;  /* the report's `kind`, and the extension */
    const char *alias; /* another extension, or NULL */
    const char *title; /* in a label */
    const char *unit;  /* what its top-level array holds */
    bool by_line;      /* a JSON value on each line */
    char delimiter;    /* the usual one; 0 for the JSON kinds */
} Kind;

/* Ends with a zeroed entry. */
extern const Kind KINDS[];

/* The kind that a path's extension names, in any case; NULL for any other. */
const Kind *kind_of_path(Str path);
/* Exports often give JSON Lines the extension .json, and the reverse. `named` is the extension's kind, and `text` is
 * the file or its start. */
const Kind *kind_of_text(const Kind *named, Str text);

/* What a delimited file's cells can be split by. */
#define DIALECT_DELIMITERS ",\t;|"

typedef struct {
    const Kind *kind;
    char delimiter;
    bool quoted_empties; /* "" stands for a quoted empty cell */
    bool no_header;      /* the columns are named 1, 2, 3 */
    bool literal_quotes; /* no cell is quoted */
    bool concatenated;   /* JSON Lines, but that the values do not each have one line */
    bool utf16;
    bool windows_1252;
} Dialect;

/* Many programs write TSV with no quoting, so one whose quotes do not parse is read again that way. False for any other
 * kind, and the second time. */
static inline bool dialect_retry_with_literal_quotes(Dialect *dialect) {
    if (dialect->kind->delimiter != '\t' || dialect->literal_quotes) return false;
    return dialect->literal_quotes = true;
}

/* Appends its words in a label, such as "CSV in UTF-16 split by ;". docs/reference/formats.md has the grammar. */
void dialect_describe(const Dialect *dialect, Buf *out);
/* Reads those words at the start of `text`. False when they name no dialect. */
bool dialect_read(Str text, Dialect *out);

#endif
