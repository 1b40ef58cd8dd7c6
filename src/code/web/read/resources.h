/* The routes that one `resources` of Rails or `Route::resource` of Laravel stands for. */
#ifndef CODE_WEB_RESOURCES_H
#define CODE_WEB_RESOURCES_H

#include "code/web/read/reader.h"

typedef struct {
    const char *action;
    const char *verbs;
    bool is_of_member;
    const char *ending;
} ResourceAction;

typedef struct {
    const ResourceAction *actions; /* ends with a zeroed one */
    Router router;
    Str collection; /* paths */
    Str member;
    Str controller;
    const StrList *only; /* NULL for all actions */
    StrList except;
    TSNode node;
} Resource;

void web_add_resource(Extractor *extractor, const Resource *resource);

/* By the regular rules of English only. They name parameters and controllers. */
Str web_singular(Arena *arena, Str word);
Str web_plural(Arena *arena, Str word);

#endif
