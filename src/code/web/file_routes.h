/* The URL that Next.js, SvelteKit or Nuxt gives a file for where it lies. */
#ifndef CODE_WEB_FILE_ROUTES_H
#define CODE_WEB_FILE_ROUTES_H

#include "code/corpus/corpus.h"

typedef enum {
    FILE_ROUTE_NONE,
    FILE_ROUTE_BY_VERB, /* it exports a handler for each verb, or one that its name gives a verb */
    FILE_ROUTE_HANDLER, /* its default export answers every verb */
    FILE_ROUTE_PAGE,
    FILE_ROUTE_PAGE_CODE, /* it exports a page's `load` and `actions` */
} FileRouteKind;

typedef struct {
    FileRouteKind kind;
    Str path; /* with parameters as the file spells them */
    Str verb; /* that the file's name gives, or "" */
} FileRoute;

/* The result is in the query's arena. Most files are refused by their path alone. */
FileRoute file_route_of(Corpus *corpus, FileIndex file);

#endif
