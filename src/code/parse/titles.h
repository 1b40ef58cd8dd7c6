/* The names that modules and files go by. Results point into the argument. */
#ifndef CODE_TITLES_H
#define CODE_TITLES_H

#include "base/str.h"

/* The part of a module's path that names it: "b" for "a.b", "../a/b.js" and "a::b". */
Str title_of_module(Str module);

/* The part of a path that names the file: its stem, or its directory for one like `__init__.py` or `index.js`. */
Str title_of_file(Str path);

/* A component's name as a script spells it: "RainGauge" for "rain-gauge" and "rain_gauge". This one is in `arena`. */
Str title_of_component(Arena *arena, Str name);

#endif
