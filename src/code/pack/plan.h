/* A pack as it is planned: each hit, and how much of it is shown. */
#ifndef CODE_PACK_PLAN_H
#define CODE_PACK_PLAN_H

#include "code/pack/excerpt.h"
#include "code/pack/links.h"
#include "code/search/literals.h"

enum {
    PACK_BUDGET_MIN = 200,
    PACK_LINKED_HITS = 5,
    PACK_HITS_MAX = 200, /* planning tries each hit against the whole pack, so its time grows with the square */
};

/* How much of an item is left out because the caller has it already, unchanged. */
typedef enum { SENT_NONE, SENT_PART, SENT_ALL } Sent;

typedef struct {
    const Hit *hit;
    Excerpt excerpt;
    Links links;
    size_t wanted_lines; /* what it would get from a budget without limit */
    size_t lines;        /* what it gets */
    bool included;       /* with no lines, by name alone */
    bool deserves_room;
    bool wants_links;
    bool wants_whole; /* it is the answer, and comes whole before any other gets room */
    bool is_covered;  /* it lies in such an item, so is neither shown again nor left out */
    Sent sent;
} PackItem;

typedef struct {
    Arena *arena;
    const Query *query;
    const Ranking *ranking;
    size_t budget;
    VEC(PackItem) items;      /* one for each hit, in order */
    const Literals *literals; /* or NULL */
    const char *advice_on_uses;
    const char *read_call;
    bool needs_a_hit; /* see PackFormat */
    Str uses;         /* of those, as the format wrote them; empty when there is no room even for their count */

    /* How much of the rest is shown. */
    size_t link_count;
    size_t listed_hits;
    size_t query_bytes;
    bool with_advice;

    bool truncated; /* the budget cut something */
    size_t tokens;
} Pack;

#endif
