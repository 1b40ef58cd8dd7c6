/* What a package.json says of where its modules are: `exports`, `imports`, and the older `main`, `module` and `types`.
 * Which conditions a build sets is unknown, so all count. Results live in `arena`; `manifest` may be NULL. */
#ifndef CODE_PACKAGE_JSON_H
#define CODE_PACKAGE_JSON_H

#include "base/json/json.h"

/* The targets, as written, of "." or "./name" or "#name", in the order to try them. */
StrList package_json_targets(Arena *arena, const Json *manifest, Str subpath);

/* The subpaths and "#names" that may lead to a file with this path: going by the last part of their targets alone,
 * since a target may be the file as it is built. */
StrList package_json_subpaths_to(Arena *arena, const Json *manifest, Str path);

/* How it asks for a package: "^1.0", "workspace:*", "file:../x"; "" when it does not. */
Str package_json_dependency(Arena *arena, const Json *manifest, Str name);

/* A file's path without its extensions: "a/b" for "a/b.d.ts" and "a/b.min.js". */
Str package_json_stem(Str path);

#endif
