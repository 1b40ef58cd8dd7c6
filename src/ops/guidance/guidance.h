/* The guidance operations, for the front ends that name them. */
#ifndef OPS_GUIDANCE_GUIDANCE_H
#define OPS_GUIDANCE_GUIDANCE_H

#include "ops/operation.h"

/* Commands. */
extern const Operation OPERATION_CATALOG;
extern const Operation OPERATION_BENCH;
extern const Operation OPERATION_REPLAY;

/* Parts of those, for the page. They reply only in JSON. */
extern const Operation OPERATION_PULL;
extern const Operation OPERATION_PROMPT;
extern const Operation OPERATION_ASKS;
extern const Operation OPERATION_MODELS;

/* Parameters that several operations declare. A server hands its own values on to each. */
#define PARAM_PACKAGE \
    { "package", PARAM_PATH, PARAM_LOCAL, "DIR", "The ghost package", "./.ghost", NULL }
#define PARAM_ASKS \
    { "asks", PARAM_PATH, PARAM_LOCAL, "FILE", "The suite of asks, an asks.md", NULL, NULL }
#define PARAM_GHOST                                                                                              \
    {                                                                                                            \
        "ghost", PARAM_PATH, PARAM_LOCAL, "BIN",                                                                 \
            "The ghost program, or 'none' for the built-in reader (default: ghost if it is in PATH)", NULL, NULL \
    }
#define PARAM_CONCURRENCY \
    { "concurrency", PARAM_INTEGER, PARAM_LOCAL, "N", "Requests to a model that may be under way at once", "4", NULL }
#define PARAM_TIMEOUT \
    { "timeout", PARAM_NUMBER, PARAM_LOCAL, "SECONDS", "How long to wait for each reply from a model", "120", NULL }
#define PARAM_RETRIES \
    { "retries", PARAM_INTEGER, PARAM_LOCAL, "N", "Further attempts after a failure that may pass", "3", NULL }

/* For a server that is about to start: the absolute path of the request's package. Fails with ERROR_USAGE when a
 * package, program or limit that the request names could never work. */
bool guidance_check_settings(const Request *request, Str *package, Error *err);

#endif
