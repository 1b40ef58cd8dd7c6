/* What a file must hold for a pattern to match in it: "get_" and one of "name" and "title", for get_(name|title). */
#ifndef TERMS_NEED_H
#define TERMS_NEED_H

#include "base/str.h"

typedef enum {
    NEED_ALL,  /* of its parts. With none, as when it is zeroed, every file meets it. */
    NEED_ANY,  /* of its parts */
    NEED_TEXT, /* with its ASCII letters in any case */
} NeedKind;

typedef struct Need {
    NeedKind kind;
    Str text;
    VEC(struct Need) parts;
} Need;

static inline bool need_is_nothing(const Need *need) { return need->kind == NEED_ALL && !need->parts.count; }

/* For a NEED_ANY: nothing if one of its parts is, and its part if it has only one. */
static inline Need need_simplest(Need any) {
    for (size_t i = 0; i < any.parts.count; i++) {
        if (need_is_nothing(&any.parts.items[i])) return (Need){0};
    }
    return any.parts.count == 1 ? any.parts.items[0] : any;
}

#endif
