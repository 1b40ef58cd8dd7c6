/* Which definition a name most likely means. */
#ifndef CODE_MEANING_H
#define CODE_MEANING_H

#include "code/search/query/query.h"

/* Of `namesakes`, best first, those that a reader could mean: without tests and copies when there is real code, without
 * declarations when there is a body, and without the constructors of a type that is among them. */
Nodes meaning_likely(Arena *arena, const Nodes *namesakes);

/* Whether they are forms of one thing: overloads, or a getter and its setter. */
bool meaning_is_single(const Nodes *nodes);

/* For "Child.method": the definitions that the type has from its nearest base with that member. */
Nodes meaning_inherited(const Corpora *corpora, Name name);

#endif
