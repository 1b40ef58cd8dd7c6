/* Reads from a manifest the names by which packages are imported. */
#ifndef CODE_MANIFEST_H
#define CODE_MANIFEST_H

#include "base/str.h"

/* Each returns "" for a file that declares none. The result is in `arena` or in `text`. */
typedef Str ManifestReader(Arena *arena, Str text);

ManifestReader go_mod_name, cargo_toml_name;

/* A name that a manifest gives to the package at a path: Go's `replace`, and a Cargo dependency with a `package`. */
typedef struct {
    Str name;
    Str path;
} Renaming;

typedef VEC(Renaming) Renamings;
typedef Renamings RenamingsReader(Arena *arena, Str text);

RenamingsReader go_mod_renamings, cargo_toml_renamings;

#endif
