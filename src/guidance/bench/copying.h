/* Notices a rewording that was made from the words of the asks. A selector that matches words rewards it, whether or
 * not it would suit any other ask. */
#ifndef GUIDANCE_COPYING_H
#define GUIDANCE_COPYING_H

#include "guidance/bench/runs/run.h"

typedef enum {
    COPYING_NONE,
    COPYING_BORROWED,  /* nearly all of its new words are the asks' */
    COPYING_WHOLESALE, /* half of them are, and they are half of all that those asks say */
} CopyingDegree;

/* Words are counted once each, by their stems. */
typedef struct {
    CopyingDegree degree;
    const Item *item;
    size_t new_words;
    size_t from_asks; /* of those, the ones in an ask that expects the item */
} Copying;

/* `after` is one of the run's items, and `before` what it was earlier. */
Copying copying_of(const Run *run, const Item *before, const Item *after);

#endif
