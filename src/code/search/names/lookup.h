/* Finds definitions by name. */
#ifndef CODE_LOOKUP_H
#define CODE_LOOKUP_H

#include "code/search/query/query.h"

/* Whether the parts of `qualifier` that are closest to the name fit the node's type, module or directories. */
bool lookup_qualifies(Node node, Str qualifier);

/* What is called `text`, ignoring case: a name, "Class.method", a qualified name, "path:name" or a path. Best first: in
 * the same case, code before tests, definitions before declarations. An entry (see entries.h) comes once, however many
 * places speak of it; a config key comes only if nothing else has the name. */
Nodes lookup_exact(const Corpora *corpora, Str text);
/* The nodes whose qualified name holds `text`. It reads every outline, unless the corpus is large. */
Nodes lookup_partial(const Corpora *corpora, Str text);

/* The libraries' names that the query's words match, as stubs, one for each name. */
Nodes lookup_external(const Corpora *corpora, const Query *query, size_t limit);

#endif
