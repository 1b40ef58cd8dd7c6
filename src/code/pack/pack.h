/* Chooses what of a ranking fits in a token budget, and at what detail.
 *
 * The planner knows no output format. It asks the format to write each trial, and counts the tokens of exactly that, so
 * the budget holds for every byte that is printed. */
#ifndef CODE_PACK_H
#define CODE_PACK_H

#include "base/hash/ledger.h"
#include "code/grep/digest.h"
#include "code/pack/plan.h"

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
