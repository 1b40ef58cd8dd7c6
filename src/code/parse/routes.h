/* Web routes, in the shapes that Flask, FastAPI, Django, Express, Fastify, Koa, net/http, chi, Gin and Echo share. */
#ifndef CODE_ROUTES_H
#define CODE_ROUTES_H

#include "code/parse/extractor.h"

/* Defines a route at `node` if `callee` ends in an HTTP verb or a word like "route", and `path` is a string that starts
 * with a slash. With an empty `callee`, any string is a route for every verb. A `handler` that is a name is referred
 * to; one that is written in place lies inside the route. */
void route_define(Extractor *extractor, TSNode node, Str callee, TSNode path, TSNode handler);

/* As act_call; and a statement like `router.get("/x", handler)` is a route too. */
Action act_call_or_registration;

#endif
