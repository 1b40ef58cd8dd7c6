/* Reads the code that spells a path: a string, a template, a sum of strings and names, or a call that formats one. It
 * works on text, so that one reader serves every language. */
#ifndef CODE_WEB_STRINGS_H
#define CODE_WEB_STRINGS_H

#include "code/parse/extractor.h"

/* The path, in which a variable of this file is replaced by its text, another name is "{=name}" and anything else is
 * "{}". Its data is NULL when the node is null, too long, or neither holds a string nor is a name. */
Str web_path(Extractor *extractor, TSNode node);
/* The same for each item of a list, or else for the node itself. Those that are no paths are left out. */
StrList web_paths(Extractor *extractor, TSNode node);

/* Whether some of a path was written as a string. */
bool web_path_has_text(Str path);

/* Remembers `name` if `value` spells a path or a URL. */
bool web_note_text(Extractor *extractor, Str name, TSNode value);

#endif
