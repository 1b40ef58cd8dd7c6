/* Reads JSON (RFC 8259) into a tape of spans over the source.
 *
 * Nothing is rewritten: number text, escapes, key order and duplicate keys stay as the source has them. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/error.h"
#include "base/limits.h"

/* A value takes at least one byte and a separator, so the limit on bytes keeps `span` within its bits. */

typedef enum {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_ROW, /* never parsed from JSON: an object that has only its values on the tape, and shares its keys */
} JsonType;

/* One value. A container's children follow it on the tape; an object's are key, value, key, value. */
typedef struct Json {
    union {
        const char *start;       /* its source text, with the quotes or brackets */
        const struct Json *keys; /* of a JSON_ROW, whose `len` is their length in all */
    };
    uint32_t len;
    uint32_t span : 29; /* the nodes that it takes on the tape, itself included */
    uint32_t type : 3;
} Json;

/* Parses one value with optional white space round it. The tape lives in `arena` and points into `text`, which must
 * outlive it. Errors read "NAME:LINE:COLUMN: cause". */
bool json_parse(Arena *arena, Str name, Str text, const Json **out, Error *err);

/* A tape on the heap, for a reader that adds to it or uses it again. Empty when zeroed; release `nodes` with free(). */
typedef struct {
    Json *nodes;
    size_t count;
    size_t room;
} JsonTape;

void json_tape_grow(JsonTape *tape);

/* Adds a node and returns its position. A container needs json_tape_close after its children. */
static inline size_t json_tape_add(JsonTape *tape, JsonType type, Str source) {
    if (tape->count == tape->room) json_tape_grow(tape);
    tape->nodes[tape->count] = (Json){.start = source.data, .len = (uint32_t)source.len, .span = 1, .type = type & 7U};
    return tape->count++;
}

void json_tape_close(JsonTape *tape, size_t position);

/* Adds the value that starts at `*at`, or after white space there, and moves `*at` past it and the white space after.
 * Returns NULL, or else the cause with `*at` at the place. `text` is at most LIMIT_JSON_BYTES long. */
const char *json_scan(JsonTape *tape, Str text, size_t *at);

/* The rest take NULL for an absent value, so that lookups chain. */

static inline bool json_is(const Json *value, JsonType type) { return value && value->type == type; }
static inline Str json_source(const Json *value) { return value ? (Str){value->start, value->len} : S(""); }

/* `value` if it is an array, else NULL. */
static inline const Json *json_array(const Json *value) { return json_is(value, JSON_ARRAY) ? value : NULL; }

/* An array's first item or an object's first key; a key's value is at `key + 1`. NULL when there is none. */
static inline const Json *json_first(const Json *parent) { return parent && parent->span > 1 ? parent + 1 : NULL; }

/* The item or key after `child`; NULL after the last. */
static inline const Json *json_next(const Json *parent, const Json *child) {
    if (parent->type == JSON_OBJECT) child++;
    child += child->span;
    return child < parent + parent->span ? child : NULL;
}

#define JSON_EACH(child, parent) \
    for (const Json *(child) = json_first(parent); (child); (child) = json_next((parent), (child)))

/* Items of an array, or members of an object. */
size_t json_count(const Json *parent);
/* The last member named `key`, as most readers take it. NULL when absent or when `object` is no object. */
const Json *json_get(const Json *object, const char *key);

/* A string's text with its escapes applied, in `arena` or in the source; a lone surrogate becomes U+FFFD. Empty for any
 * other type. */
Str json_text(Arena *arena, const Json *value);
/* The same for an object's member. */
static inline Str json_get_text(Arena *arena, const Json *object, const char *key) {
    return json_text(arena, json_get(object, key));
}
/* False unless the value is a number written as an integer that fits. */
bool json_integer(const Json *value, int64_t *out);
/* An object's member that is a count; `fallback` when it is absent or is not one. */
size_t json_get_size(const Json *object, const char *key, size_t fallback);
/* False unless the value is a number. */
bool json_real(const Json *value, double *out);

#endif
