/* An HTTP server. It turns away what guard.h refuses and what is too much, reads the body, and hands the rest to one
 * function. */
#ifndef FRONT_SERVER_H
#define FRONT_SERVER_H

#include "front/http/exchange.h"

typedef struct HttpServer HttpServer;

typedef struct {
    Str address;          /* one that http_is_address takes */
    int port;             /* 0 takes any free one */
    Str token;            /* if not empty, each request must bear it. Any address but loopback needs one. */
    HttpHandler *handle;  /* called on several threads at once; it must respond, or stream */
    HttpHandler *observe; /* told of each exchange, also a refused one, once its status is known */
    const void *context;
} HttpOptions;

/* An IP address, or localhost. */
bool http_is_address(Str text);

bool http_start(const HttpOptions *options, HttpServer **out, Error *err);
/* "http://127.0.0.1:4114" */
Str http_url(Arena *arena, const HttpServer *server);
/* Gives the requests under way a few seconds to respond, and releases the server. */
void http_stop(HttpServer *server);

#endif
