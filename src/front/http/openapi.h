/* The OpenAPI 3.1 description, made from the routes and their operations' declarations. */
#ifndef FRONT_OPENAPI_H
#define FRONT_OPENAPI_H

#include "front/http/route.h"

/* `routes` ends with a zeroed one. */
void openapi_write(Arena *arena, const Site *site, const Route *routes, Buf *out);

#endif
