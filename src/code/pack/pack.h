/* Chooses what of a ranking fits in a token budget, and at what detail.
 *
 * The planner knows no output format. It asks the format to write each trial, and counts the tokens of exactly that, so
 * the budget holds for every byte that is printed. */
#ifndef CODE_PACK_H
#define CODE_PACK_H

#include "base/hash/ledger.h"
#include "code/grep/digest.h"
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

typedef struct {
    void (*write)(const Pack *pack, Buf *out);
    bool lists_before_links;  /* which of the two is kept longer */
    bool needs_a_hit;         /* its readers expect one, even where a literal's uses are the whole answer */
    DigestWriter *write_uses; /* its digest's style is the Pack; may be NULL for a pack with no literals */
} PackFormat;

typedef struct {
    size_t budget; /* at least PACK_BUDGET_MIN */
    bool with_links;
    Ledger *ledger;             /* or NULL. Its known lines are left out, and the lines shown are added to it. */
    const Literals *literals;   /* whose uses it lists; or NULL */
    const char *advice_on_uses; /* how to get those that are left out */
    const char *read_call;      /* how to ask for a hit that is cut */
} PackOptions;

/* Appends the pack to `out`. It counts at most the budget in o200k_base. The plan that is returned lives in the
 * arena. */
Pack pack_write(Arena *arena, const Query *query, const Ranking *ranking, const PackOptions *options,
                const PackFormat *format, Buf *out);

static inline bool pack_shows_link(const Pack *pack, const Link *link) { return link->rank < pack->link_count; }

#endif
