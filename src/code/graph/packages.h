/* The packages of a JavaScript workspace: which one a file is in, and which one a name means there. */
#ifndef CODE_PACKAGES_H
#define CODE_PACKAGES_H

#include "base/hash/map.h"
#include "code/corpus/corpus.h"
#include "code/graph/package_json.h"

typedef struct Package {
    Str name;
    Str directory;
    const Json *manifest; /* NULL when it is no JSON */
    const struct Package *namesake;
} Package;

/* Reads each package.json once, when first asked. Start zeroed. */
typedef struct {
    bool is_read;
    Package *all;
    Map by_name;
    Map by_directory;
} Packages;

/* The nearest at or above `directory`; NULL when there is none. */
const Package *packages_around(Packages *packages, Corpus *corpus, Str directory);

/* The package of this repository that an import in `directory` starts with, and the rest of the import as "." or
 * "./rest". NULL for a library. */
const Package *packages_imported(Packages *packages, Corpus *corpus, Str directory, Str import, Str *subpath);

#endif
