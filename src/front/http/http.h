/* An HTTP server. It refuses any request that another site's page could have sent or that lacks the token, reads the
 * body, and hands the rest to one function. This is the only part that knows civetweb. */
#ifndef FRONT_HTTP_H
#define FRONT_HTTP_H

#include "base/error.h"

#define HTTP_JSON "application/json"

typedef struct HttpServer HttpServer;

/* One request and its response. */
typedef struct {
    Arena *arena; /* released after the response */
    Str method;
    Str path;  /* decoded */
    Str query; /* not decoded */
    Str body;
    Str id;     /* the client's x-request-id, or a new one */
    int status; /* once the response has begun */
    int64_t started_ns;
    void *connection;
    bool is_streaming;
} Exchange;

/* Called on several threads at once. It must respond, or stream. */
typedef void HttpHandler(const void *context, Exchange *exchange);

typedef struct {
    Str host;  /* an IP address, or localhost */
    int port;  /* 0 takes any free one */
    Str token; /* if not empty, each request must bear it. Any host but this machine's loopback needs one. */
    HttpHandler *handle;
    HttpHandler *observe; /* told of each exchange, also a refused one, once its status is known */
    const void *context;
} HttpOptions;

bool http_start(const HttpOptions *options, HttpServer **out, Error *err);
/* "http://127.0.0.1:4114" */
Str http_url(Arena *arena, const HttpServer *server);
/* Gives the requests under way a few seconds to respond, and releases the server. */
void http_stop(HttpServer *server);

/* "" when it is absent. */
Str http_header(const Exchange *exchange, const char *name);
/* Takes the next name and value off a query, decoded into `arena`. False when none is left. */
bool http_next_parameter(Arena *arena, Str *query, Str *name, Str *value);

void http_respond(Exchange *exchange, int status, const char *type, Str body);
/* Responds with `{"ok": false, "error": message}`. */
void http_respond_error(Exchange *exchange, int status, const char *message);
/* Sends a part of a response with the status 200; the first call sends the head. False once the client has gone. */
bool http_stream(Exchange *exchange, const char *type, Str part);

#endif
