/* An HTTP server on loopback that keeps the body of each request, and refuses it with status 400. It stands in for an
 * API, to learn what a program would send there. No header is kept. */
#ifndef OS_RECORDER_H
#define OS_RECORDER_H

#include "base/error.h"

typedef struct Recorder Recorder;

/* On a free port. After success, call recorder_stop. */
bool recorder_start(Recorder **out, Error *err);
/* "http://127.0.0.1:PORT" */
Str recorder_url(Arena *arena, const Recorder *recorder);
/* Releases it, and gives the bodies in the order that they came, in `arena`. */
StrList recorder_stop(Arena *arena, Recorder *recorder);

#endif
