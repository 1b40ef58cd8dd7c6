/* What can be told of a catalog without a model. Everything lives in the arena. */
#ifndef GUIDANCE_CHECKS_H
#define GUIDANCE_CHECKS_H

#include "guidance/bench/asks.h"

typedef enum {
    CHECK_SKIPPED,
    CHECK_CUT,
    CHECK_MISSING,
    CHECK_CLASH,
    CHECK_LOOK_ALIKE,
    CHECK_VAGUE,
    CHECK_OVERLONG,
    CHECK_UNTESTED,
    CHECKS
} Check;

typedef struct {
    Check check;
    const Item *item;
    const Item *other; /* of a clash or a look-alike; else NULL */
    Str message;
} Finding;

/* In the order of Check; look-alikes with the most alike first. */
typedef VEC(Finding) Findings;

/* `asks` may be NULL, and then nothing is called untested. */
Findings checks_run(Arena *arena, const Catalog *catalog, const AskList *asks);

/* "skipped", "cut", "missing", "clash", "look-alike", "vague", "overlong" or "untested". */
const char *check_name(Check check);

#endif
