/* The tokens that can be told by how they start. A new one is a row in shapes.c; then raise EXTRACTOR_VERSION. */
#ifndef CODE_SECRETS_SHAPES_H
#define CODE_SECRETS_SHAPES_H

#include "base/str.h"

/* Every token has at least this many letters, digits and TOKEN_SIGNS in a row, from its start. */
enum { TOKEN_BYTES_MIN = 20 };
#define TOKEN_SIGNS "_-+/.="

typedef struct {
    const char *kind; /* as its mask names it; NULL when there is no secret */
    size_t start;
    size_t end;
} Secret;

/* The token that starts at `at`, where a word starts. */
Secret shapes_find_token(Str text, size_t at);
/* Each kind of token, from 0 up, with repeats; NULL after the last. */
const char *shapes_kind(size_t number);

#endif
