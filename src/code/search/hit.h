/* A hit is one node that may answer a query. Each stage of ranking fills in more of it. */
#ifndef CODE_HIT_H
#define CODE_HIT_H

#include "code/corpus/node.h"
#include "code/search/term_set.h"

/* The strongest reason for a hit. Ask the functions below rather than comparing these. */
typedef enum {
    WHY_TEXT,
    WHY_PATH,
    WHY_QUOTE,
    WHY_NAME,
    WHY_QUALIFIED_NAME,
    WHY_LOCATION,
    WHY_ROUTE, /* it handles a URL of the query */
    /* In a review of changes. */
    WHY_CHANGED,
    WHY_USES_REMOVED,
    WHY_CALLS_CHANGED,
    WHY_TESTS_CHANGED
} Why;

/* "name match" and so on. */
const char *why_text(Why why);
Why why_stronger(Why one, Why other);

/* The query's words in a symbol's own lines. */
typedef struct {
    float score, title_score, prose_score; /* BM25: of all the query, and of those parts of it */
    TermSet anywhere, in_head, in_doc;     /* the head is its name, its signature and its type's name */
} SymbolWords;

/* The query's words in the name of a symbol or a file. */
typedef struct {
    TermSet terms;
    float share, title_share; /* of the name's own words */
} NameWords;

/* What the query says of a node, beside having its words. */
typedef struct {
    double named;          /* how surely it names the node, up to about 1 */
    double named_in_prose; /* the same, outside its blocks of code */
    size_t frame;          /* its place among the locations in the query, from 1; or 0 */

    double quoted;         /* how surely it quotes the node's text, up to 1 */
    size_t shared_phrases; /* see query/phrases.h */
    double share_quoted;   /* of all the query's */

    double called_by_leaders; /* see stages/ties.h */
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
    SymbolWords words;
    NameWords name;
    Evidence evidence;

    float *inputs;            /* see stages/inputs.h */
    const float *file_inputs; /* likewise */
    double probability;       /* that the query needs its file, less as far as the file has a likelier hit */
    double score;             /* what orders the hits: the same, lowered further for each better hit of its file */
    double variety;           /* the factor by which that lies below the score of its file's best hit */
    size_t place;             /* orders the hits before their scores do: see stages/select.c */
    Standing standing;
} Hit;

typedef VEC(Hit) Hits;

static inline bool hit_is_named(const Hit *hit) { return hit->why == WHY_NAME || hit->why == WHY_QUALIFIED_NAME; }
/* The query names it or points at it. */
static inline bool hit_is_asked_for(const Hit *hit) {
    return hit_is_named(hit) || hit->why == WHY_LOCATION || hit->why == WHY_ROUTE;
}
static inline bool hit_has_only_words(const Hit *hit) { return hit->why == WHY_TEXT; }

#endif
