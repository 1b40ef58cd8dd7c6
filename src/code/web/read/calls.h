/* Calls and their arguments, read alike in every grammar. */
#ifndef CODE_WEB_CALLS_H
#define CODE_WEB_CALLS_H

#include "code/parse/extractor.h"

typedef struct {
    Str name; /* the last of the callee; empty when the node is no call */
    TSNode node;
    TSNode arguments;
    TSNode receiver; /* null when there is none */
} WebCall;

WebCall web_call(const Extractor *extractor, TSNode node);

/* Rules are set on lists of arguments, since those come in source order in a chain of calls. This is the name before
 * one, read from the text alone, which is quick enough to do for every call. */
Str web_name_before(const Extractor *extractor, TSNode arguments);

/* Each gives a null node for one that is missing. Comments are not counted. */
TSNode web_argument(const WebCall *call, size_t position);
TSNode web_last_argument(const WebCall *call);
/* The value of one of the space-separated `keys` among some arguments or in an object, hash or array among them. */
TSNode web_option(const Extractor *extractor, TSNode list, const char *keys);
/* Whether an argument is written with a key. */
bool web_is_option(TSNode node);

#endif
