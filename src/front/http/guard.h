/* Who may use the server: no web page from elsewhere, and nobody without the token when there is one. */
#ifndef FRONT_GUARD_H
#define FRONT_GUARD_H

#include "front/http/exchange.h"

/* Responds itself when it refuses. `token` may be empty. */
bool guard_admits(Exchange *exchange, Str token);

#endif
