/* Finds the handlers that a route names by something other than a reference. */
#ifndef CODE_WEB_HANDLERS_H
#define CODE_WEB_HANDLERS_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

typedef struct {
    Nodes nodes;
    Certainty certainty;
} Handlers;

/* None for a route that has a REF_HANDLER or holds its handler. */
Handlers handlers_of(Binder *binder, FileIndex file, const WebFact *route);

#endif
