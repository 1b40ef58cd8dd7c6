/* Client code, in the shapes that fetch, axios, requests, httpx, net/http, HttpClient and test clients share. */
#ifndef CODE_WEB_REQUESTS_H
#define CODE_WEB_REQUESTS_H

#include "code/web/read/calls.h"

/* Adds a request if `name`, the name before the current list of `arguments`, sends one, and one of them is a URL. */
void web_read_request(Extractor *extractor, Str name, TSNode arguments);
/* That alone, as the rule for a list of arguments. */
Action act_web_request;

/* Whether a call's receiver is known to send requests, by its name or by how it was made. */
bool web_is_client(Extractor *extractor, TSNode receiver);

#endif
