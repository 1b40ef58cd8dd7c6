/* Code that nothing in a repository names may still run: a framework, a library or the language calls it. */
#ifndef CODE_UNSEEN_H
#define CODE_UNSEEN_H

#include "code/graph/bind.h"

/* Why the definition may have such a caller, as a clause: "the language may call it". NULL when there is no sign of
 * one. */
const char *unseen_caller_of(Binder *binder, Node node);

#endif
