/* A URL as a query or a target: "POST /api/users", "/api/users/42", "/api/users/:id" or a whole address. */
#ifndef CODE_SEARCH_URLS_H
#define CODE_SEARCH_URLS_H

#include "code/corpus/node.h"
#include "code/search/query/query.h"

/* Whether all of `text` is a path or an address, with or without a verb, and is no file's. */
bool urls_is_url(const Corpora *corpora, Str text);

/* The routes that answer it: by their full paths, else by a path as its file writes it, else without a prefix. None
 * when the text is no URL. */
Nodes urls_routes(const Corpora *corpora, Str text);
/* The handlers of those routes, and then the routes. One that has no handler but its own lines is among the first. */
Nodes urls_handlers_and_routes(const Corpora *corpora, Str text);
/* The first of those two parts. */
Nodes urls_handlers(const Corpora *corpora, Str text);

/* What could not be followed on the way from the URL to a handler, in a sentence or two; else "". */
Str urls_explain(const Corpora *corpora, Str text);

/* The first few handlers of a URL that is anywhere in a short query. */
Nodes urls_handlers_in_query(const Corpora *corpora, const Query *query);

#endif
