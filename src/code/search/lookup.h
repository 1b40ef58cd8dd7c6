/* Finds definitions by name. */
#ifndef CODE_LOOKUP_H
#define CODE_LOOKUP_H

#include "code/search/query.h"

/* Whether the parts of `qualifier` that are closest to the name fit the node's type, module or directories. */
bool lookup_qualifies(Repo *repo, Node node, Str qualifier);

/* What is called `text`, ignoring case: a name, "Class.method", a qualified name, "path:name" or a path. Best first: in
 * the same case, code before tests, definitions before declarations. */
Nodes lookup_exact(Repo *repo, Str text);
/* The nodes whose qualified name holds `text`. Reads every outline. */
Nodes lookup_partial(Repo *repo, Str text);

/* The libraries' names that the query's words match, as stubs, one for each name. */
Nodes lookup_external(Repo *repo, const Query *query, size_t limit);

#endif
