/* A hit is one node that may answer a query. Each stage of ranking fills in more of it. */
#ifndef CODE_HIT_H
#define CODE_HIT_H

#include "code/corpus/node.h"

/* The strongest reason for a hit. Ask the functions below rather than comparing these. */
typedef enum {
    WHY_TEXT,
    WHY_PATH,
    WHY_QUOTE,
    WHY_NAME,
    WHY_QUALIFIED_NAME,
    WHY_LOCATION,
    /* In a review of changes. */
    WHY_CHANGED,
    WHY_USES_REMOVED,
    WHY_CALLS_CHANGED,
    WHY_TESTS_CHANGED
} Why;

/* "name match" and so on. */
const char *why_text(Why why);
Why why_stronger(Why one, Why other);

/* What the query says of a node, beside having its words. */
typedef struct {
    double named;  /* how surely it names the node or points at it, up to about 1 */
    double quoted; /* how surely it quotes the node's text, up to 1 */
    size_t frame;  /* its place among the locations in the query, from 1; or 0 */
} Evidence;

/* What the query's names say of a hit: see stages/subjects.h. */
typedef enum {
    STANDING_OPEN,
    STANDING_SUBJECT,     /* it is what was asked for */
    STANDING_PASSED_OVER, /* a namesake of a subject, or a large type that only says where to look */
} Standing;

typedef struct {
    Node node;
    Why why;
    uint32_t line;     /* that the query points at or quotes; or 0 */
    uint32_t end_line; /* when it points at a range; else 0 */
    Evidence evidence;
    double *features; /* one for each of FEATURES */
    double score;
    double variety; /* the factor by which better hits of its file have lowered the score */
    Standing standing;
} Hit;

typedef VEC(Hit) Hits;

static inline bool hit_is_named(const Hit *hit) { return hit->why == WHY_NAME || hit->why == WHY_QUALIFIED_NAME; }
/* The query names it or points at it. */
static inline bool hit_is_asked_for(const Hit *hit) { return hit_is_named(hit) || hit->why == WHY_LOCATION; }
static inline bool hit_has_only_words(const Hit *hit) { return hit->why == WHY_TEXT; }

#endif
