/* The few callers and tests of changed code that are worth a line in a review. */
#ifndef CODE_REVIEW_USERS_H
#define CODE_REVIEW_USERS_H

#include "code/review/orphans.h"
#include "code/search/hit.h"
#include "code/search/options.h"

typedef struct {
    Site site;
    Why why;     /* WHY_CALLS_CHANGED or WHY_TESTS_CHANGED */
    Node used;   /* the changed definition */
    size_t turn; /* how many of its kind come before it among the users of `used` */
} User;

typedef struct {
    VEC(User) list; /* the callers, then the tests; none that is itself changed or an orphan */
    size_t total;   /* listed or not */
    bool partial;   /* there may be more than that */
} Users;

/* The result lives in the repository's arena. */
Users users_find(Binder *binder, const ChangedFiles *files, const Sites *orphans, const PathFilter *filter);

#endif
