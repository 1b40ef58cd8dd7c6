/* Reads TOML, with tree-sitter's grammar, into a flat list of headers and keys. Each knows where it lies, so that one
 * can be changed and no other byte. It checks the syntax, but not that a key is given only once. */
#ifndef BASE_TOML_H
#define BASE_TOML_H

#include "base/error.h"

typedef enum { TOML_HEADER, TOML_STRING, TOML_INTEGER, TOML_OTHER } TomlKind;

typedef struct {
    TomlKind kind;
    Str name;       /* the whole dotted name, without quotes: a key's begins with its table's */
    Str table;      /* the name of the header that it is under, or its own; empty before the first */
    Str key;        /* the rest of `name` */
    Str source;     /* the value as written; empty for a header */
    Str text;       /* what a string says; else empty */
    StrList items;  /* the same for each item of a list */
    bool is_inline; /* it stands between braces, and follows the entry that holds it */
    size_t start;
    size_t end; /* past the end of its last line, unless it is inline */
} TomlEntry;

typedef VEC(TomlEntry) Toml;

/* The entries are in the file's order, and live in `arena` or in `text`. An error reads "NAME:LINE:COLUMN: cause", and
 * `out` then still holds the entries that could be made out. */
bool toml_parse(Arena *arena, Str name, Str text, Toml *out, Error *err);
/* For a file that is only consulted: whatever can be made out. */
Toml toml_skim(Arena *arena, Str text);

/* The first entry of that whole name, or NULL. */
const TomlEntry *toml_find(const Toml *toml, Str name);
/* Its `text`, or "" when there is none. */
Str toml_text(const Toml *toml, Str name);
/* False unless it is a decimal integer that fits. `entry` may be NULL. */
bool toml_integer(const TomlEntry *entry, int64_t *out);

#endif
