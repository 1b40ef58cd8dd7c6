/* Fills in the constants of a path, such as a prefix that a module of settings defines. */
#ifndef CODE_WEB_CONSTANTS_H
#define CODE_WEB_CONSTANTS_H

#include "code/graph/bind.h"

/* A path, and the first thing in it that could not be followed: a sentence, or "". */
typedef struct {
    Str path;
    Str trouble;
} WebPath;

/* The path of a fact in `file`. What is computed is left out at its start, and is a parameter elsewhere. The result is
 * in the query's arena. */
WebPath constants_fill(Binder *binder, FileIndex file, const WebFact *fact);

/* What an expression of a fact is bound to; NO_NODE when that is nothing here, or not certain. */
Node web_bind(Binder *binder, Node scope, Str expression);
/* The one definition of that name in the languages that `scope` can call; else NO_NODE. */
Node web_only_definition(Node scope, Str name);

#endif
