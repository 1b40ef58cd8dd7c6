/* What the checks of a report and the checks of its files share. Private to them. */
#ifndef DATA_VERIFIER_H
#define DATA_VERIFIER_H

#include "base/json/json.h"

typedef struct {
    Arena *arena;
    Str place; /* the object being checked, such as "results[2]" */
    StrList problems;
} Verifier;

/* Records "PLACE.KEY PROBLEM". */
void verifier_fault(Verifier *verifier, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Records a problem unless the member is this integer. */
void verifier_expect(Verifier *verifier, const Json *object, const char *key, int64_t expected, const char *because);

static inline Str verifier_text(const Verifier *verifier, const Json *object, const char *key) {
    return json_text(verifier->arena, json_get(object, key));
}

/* For a report whose own checks have passed. */
void verify_files(Verifier *verifier, const Json *report);

#endif
