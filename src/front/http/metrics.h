/* Counts requests, for Prometheus. Any thread may call these. */
#ifndef FRONT_METRICS_H
#define FRONT_METRICS_H

#include "base/buf.h"

#define METRICS_TYPE "text/plain; version=0.0.4"

/* `route` is one of a fixed few texts that live for ever, so that no client can make the table grow. */
void metrics_count(Str method, const char *route, int status);
void metrics_write(Buf *out);

#endif
