/* Finds where each table header and each key of a TOML file lies, so that one can be changed and no other byte.
 *
 * It checks the file's structure. It does not interpret numbers and dates. */
#ifndef HOSTS_TOML_H
#define HOSTS_TOML_H

#include "base/error.h"

typedef struct {
    Str name;  /* the whole dotted name, without quotes: a key's begins with its table's */
    Str table; /* the header's name that it is under, or its own */
    Str value; /* as written; empty for a header */
    size_t start;
    size_t end; /* past its line end */
} TomlLine;

typedef VEC(TomlLine) TomlLines;

/* Errors read "NAME:LINE:COLUMN: cause". */
bool toml_scan(Arena *arena, Str name, Str text, TomlLines *out, Error *err);
/* NULL when there is none of that name. */
const TomlLine *toml_find(const TomlLines *lines, Str name);
/* A key's value as written, also when the key is inside an inline table; "" when there is none. */
Str toml_value(Arena *arena, const TomlLines *lines, Str name);
/* A list's first item as written; "" for an empty list or any other value. */
Str toml_first(Arena *arena, Str list);
/* The text of a one-line string, as written with its quotes; "" for any other value. */
Str toml_text(Arena *arena, Str value);

#endif
