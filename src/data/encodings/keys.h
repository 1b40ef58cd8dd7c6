/* Surveys the keys of a list of objects: how often each occurs, and an order that most of the objects follow. */
#ifndef DATA_KEYS_H
#define DATA_KEYS_H

#include "base/json/json.h"

typedef VEC(const Json *) JsonList;

/* The second use of a key within one object counts as a key of its own, and so on. */
typedef struct {
    const Json *key;
    size_t count;
    bool is_repeat;
    JsonList containers; /* those of its values that are arrays or objects */
} KeyUse;

typedef struct {
    VEC(KeyUse *) common; /* in order */
    size_t members;       /* in all the objects */
} KeySurvey;

/* Common keys are those that occur at least `count_min` times. False when there are more than `common_max`. */
bool keys_survey(Arena *arena, const JsonList *objects, size_t count_min, size_t common_max, KeySurvey *out);

#endif
