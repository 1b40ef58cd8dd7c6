/* Reads the name by which a package is imported from its manifest. */
#ifndef CODE_MANIFEST_H
#define CODE_MANIFEST_H

#include "base/str.h"

/* Each returns "" for a file that declares none. The result is in `arena` or in `text`. */
typedef Str ManifestReader(Arena *arena, Str text);

ManifestReader go_mod_name, package_json_name, cargo_toml_name;

#endif
