/* Hides the credentials in an ordinary file: tokens of a well-known shape, private keys, and passwords in URLs.
 *
 * A file is masked as it is read, before it is parsed, indexed, searched or counted. So a budget is spent on what is
 * shown, and no pattern, column or ranking can tell anything of a value. */
#ifndef CODE_SECRETS_MASK_H
#define CODE_SECRETS_MASK_H

#include "base/str.h"

/* A mask is this, the kind of secret, and "]". It does not depend on the value's length. */
#define MASK_OPENING "[masked:"

typedef struct {
    Str text;        /* with its lines where they were. It is the given text if `count` is 0, else in the arena. */
    size_t count;    /* of masks */
    uint64_t digest; /* of the hidden values, to tell whether two texts hide the same ones */
} Masked;

/* Takes time in proportion to the text. Safe from any thread. */
Masked mask_secrets(Arena *arena, Str text);
/* Whether the text has a mask in it. */
bool mask_is_in(Str text);
/* Each mask that there can be, one after another. */
Str mask_every_form(Arena *arena);

#endif
