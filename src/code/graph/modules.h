/* Finds what an import's text leads to, by the layout that its language names: see layouts/layout.h. */
#ifndef CODE_MODULES_H
#define CODE_MODULES_H

#include "code/graph/layouts/layout.h"

/* `from` must be in a parsed language. */
Module modules_resolve(Modules *modules, FileIndex from, Str import);
/* The file or directory `name` under `parent`, in `language`; MODULE_UNKNOWN when there is none. */
Module modules_child(Modules *modules, const Language *language, Module parent, Str name);
/* The last parts of the imports that may lead to a file, beside its own name and its directory's. */
StrList modules_other_titles(Modules *modules, FileIndex file);
/* Whether a directory or package holds this file. */
bool module_holds(Modules *modules, Module module, FileIndex file);

#endif
