#include "code/pack/pack.h"

#include "code/pack/fit.h"
#include "code/pack/sent.h"
#include "code/pack/wants.h"

enum {
    LINKS_OF_FIRST = 5, /* on each side */
    LINKS_OF_OTHERS = 1,
    SHORT_QUERY_BYTES = 120,
    USE_LINE_BYTES = 160,
};

/* Parts of the room that is left after the answer. */
#define EXTRAS_SHARE 0.25   /* kept for links and lists */
#define USES_SHARE 0.2      /* for a literal's uses, in a question about more */
#define ONLY_USES_SHARE 0.9 /* and when they are all that is asked for */

typedef struct {
    Pack pack;
    const PackFormat *format;
    Fitter fitter;
    SentLines sent;
    size_t link_total;
} Planner;

static void write_trial(const void *context, Buf *out) {
    const Planner *planner = context;
    planner->format->write(&planner->pack, out);
}

static size_t measure(Planner *planner) { return fitter_measure(&planner->fitter); }

static size_t room_left(Planner *planner) { return planner->pack.budget - MIN(measure(planner), planner->pack.budget); }

static void raise_to_fit(Planner *planner, size_t *setting, size_t most) {
    fitter_raise(&planner->fitter, setting, most, planner->pack.budget);
}

/* The signature stays while any other line does, so that those have a heading. */
static void drop_known_lines(SentLines *sent, PackItem *item) {
    Excerpt *excerpt = &item->excerpt;
    size_t kept = 0;
    bool has_news = false;
    for (size_t i = 0; i < item->wanted_lines; i++) {
        uint32_t line = excerpt->order.items[i];
        bool is_new = !sent_has(sent, item->hit->node.corpus, item->hit->node.file, line, SENT_IN_PACK);
        if (is_new || i < excerpt->signature_lines) excerpt->order.items[kept++] = line;
        has_news |= is_new;
    }
    if (has_news && kept == item->wanted_lines) return;
    item->sent = has_news ? SENT_PART : SENT_ALL;
    excerpt->order.count = item->wanted_lines = has_news ? kept : 0;
    excerpt->least_lines = MIN(excerpt->least_lines, item->wanted_lines);
    excerpt->signature_lines = MIN(excerpt->signature_lines, item->wanted_lines);
}

static void record_shown_lines(Planner *planner) {
    for (size_t i = 0; i < planner->pack.items.count; i++) {
        const PackItem *item = &planner->pack.items.items[i];
        for (size_t line = 0; item->included && line < item->lines; line++)
            sent_add(&planner->sent, item->hit->node.corpus, item->hit->node.file, item->excerpt.order.items[line],
                     SENT_IN_PACK);
    }
}

/* Deals the links out in turns, the best hit taking more of the early ones. */
static void rank_links(Planner *planner) {
    Pack *pack = &planner->pack;
    planner->link_total = 0;
    for (size_t turn = 1; turn <= 2 * LINKS_OF_FIRST * PACK_LINKED_HITS; turn++) {
        for (size_t i = 0; i < MIN(pack->items.count, PACK_LINKED_HITS); i++) {
            Links *links = &pack->items.items[i].links;
            size_t sides[2] = {0, 0};
            for (size_t j = 0; j < links->list.count && pack->items.items[i].included; j++) {
                Link *link = &links->list.items[j];
                /* Callers take the odd places, and callees the even ones. */
                size_t place = 2 * ++sides[link->incoming] - (link->incoming ? 1 : 0);
                if (place * (i + 1) == turn) link->rank = planner->link_total++;
            }
        }
    }
}

static void gather_links(Planner *planner) {
    Pack *pack = &planner->pack;
    Binder binder = {0};
    for (size_t i = 0; i < MIN(pack->items.count, PACK_LINKED_HITS); i++) {
        PackItem *item = &pack->items.items[i];
        bool repeat = false;
        for (size_t j = 0; j < i; j++) repeat |= edges_same_thing(pack->items.items[j].hit->node, item->hit->node);
        if (!item->deserves_room || !item->wants_links) continue;
        /* A declaration and its definition have the same callers. */
        binder_for(&binder, item->hit->node)->skips_requests = item->hit->why != WHY_ROUTE;
        item->links =
            links_gather(&binder, item->hit->node, !repeat, i && !item->wants_whole ? LINKS_OF_OTHERS : LINKS_OF_FIRST);
    }
    rank_links(planner);
}

/* Sets out what each item wants, and leaves the pack empty. */
static void plan_wants(Planner *planner, size_t whole_count) {
    Pack *pack = &planner->pack;
    wants_plan(pack, whole_count);
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->wanted_lines) drop_known_lines(&planner->sent, item);
    }
}

/* Lists the uses of the literals in about `allowance` tokens, or only counts them if that is too little. */
static void fit_uses(Planner *planner, size_t allowance) {
    Pack *pack = &planner->pack;
    DigestOptions options = {
        {.line_bytes = USE_LINE_BYTES}, allowance, .write = planner->format->write_uses, .style = pack};
    Buf text = {0};
    Str before = pack->uses;
    digest_write(pack->arena, &pack->literals->tally, &options, &text);
    pack->uses = buf_finish(&text, pack->arena);
    if (measure(planner) > pack->budget) pack->uses = before;
}

/* Cuts the advice and the echo of the query down to a part of the budget. */
static void fit_frame(Planner *planner) {
    Pack *pack = &planner->pack;
    while (pack->query_bytes && measure(planner) > pack->budget / 2) pack->query_bytes /= 2;
    if (measure(planner) > pack->budget) pack->with_advice = false;
}

/* Keeps the item, with that many lines, if the pack then costs at most `allowance`. */
static bool try_including(Planner *planner, PackItem *item, size_t lines, size_t allowance) {
    item->included = true;
    item->lines = lines;
    if (measure(planner) <= allowance) return true;
    item->included = false;
    item->lines = 0;
    return false;
}

/* Only the best hit is worth less than an excerpt: the others' names are listed anyway. */
static void include_in_part(Planner *planner, PackItem *item, size_t allowance) {
    size_t choices[] = {item->excerpt.least_lines, item->excerpt.signature_lines, 0};
    size_t count = item == planner->pack.items.items ? COUNT_OF(choices) : 1;
    for (size_t i = 0; i < count && !item->included; i++) try_including(planner, item, choices[i], allowance);
}

/* Returns how many of the first items were given all that they want whole. */
static size_t include_whole(Planner *planner) {
    Pack *pack = &planner->pack;
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->wants_whole && !try_including(planner, item, item->wanted_lines, pack->budget)) return i;
    }
    return pack->items.count;
}

/* The answer comes whole if the budget holds it. A function that is too long takes all the room that there is; a type
 * that is too long gives way to its best members. Returns whether the rest may have any. */
static bool include_answers(Planner *planner, bool with_links) {
    Pack *pack = &planner->pack;
    for (size_t whole_count = pack->items.count;;) {
        plan_wants(planner, whole_count);
        if (with_links) gather_links(planner);
        fit_frame(planner);
        if (pack->literals) fit_uses(planner, 0);
        size_t granted = include_whole(planner);
        if (granted == pack->items.count) return true;
        pack->truncated = true;
        PackItem *item = &pack->items.items[granted];
        if (item->hit->end_line || !symbol_holds_definitions(node_symbol(item->hit->node)->kind)) {
            include_in_part(planner, item, pack->budget);
            return false;
        }
        whole_count = granted;
    }
}

/* Each of the others gets a short excerpt before any gets a long one. */
static void include_others(Planner *planner) {
    Pack *pack = &planner->pack;
    size_t allowance = pack->budget - (size_t)((double)room_left(planner) * EXTRAS_SHARE);
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->deserves_room && !item->included) include_in_part(planner, item, i ? allowance : pack->budget);
    }
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->included) fitter_raise(&planner->fitter, &item->lines, item->wanted_lines, allowance);
    }
}

static void include_links_and_lists(Planner *planner, size_t allowance) {
    Pack *pack = &planner->pack;
    Fitter *fitter = &planner->fitter;
    rank_links(planner);
    if (planner->format->lists_before_links) fitter_raise(fitter, &pack->listed_hits, pack->items.count, allowance);
    if (pack->listed_hits == pack->items.count || !planner->format->lists_before_links)
        fitter_raise(fitter, &pack->link_count, planner->link_total, allowance);
    fitter_raise(fitter, &pack->listed_hits, pack->items.count, allowance);
    pack->truncated |= pack->link_count < planner->link_total || pack->listed_hits < pack->items.count;
}

static void spend_the_rest(Planner *planner) {
    Pack *pack = &planner->pack;
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->included) raise_to_fit(planner, &item->lines, item->wanted_lines);
        pack->truncated |= item->lines < item->wanted_lines;
    }
    if (!pack->truncated) raise_to_fit(planner, &pack->query_bytes, pack->query->text.len);
    pack->truncated |= pack->query_bytes < pack->query->text.len;
}

Pack pack_write(Arena *arena, const Query *query, const Ranking *ranking, const PackOptions *options,
                const PackFormat *format, Buf *out) {
    Planner planner = {.format = format, .sent = {arena, .ledger = options->ledger}};
    planner.fitter = fitter_new(arena, write_trial, &planner);
    Pack *pack = &planner.pack;
    /* While planning, `tokens` has its longest value. */
    *pack = (Pack){arena,
                   query,
                   ranking,
                   options->budget,
                   .literals = options->literals,
                   .advice_on_uses = options->advice_on_uses,
                   .read_call = options->read_call,
                   .needs_a_hit = format->needs_a_hit,
                   .query_bytes = MIN(query->text.len, SHORT_QUERY_BYTES),
                   .with_advice = true,
                   .tokens = options->budget};
    for (size_t i = 0; i < ranking->hits.count; i++)
        vec_push(arena, &pack->items, (PackItem){.hit = &ranking->hits.items[i]});

    bool has_room = include_answers(&planner, options->with_links && ranking->match == MATCH_GOOD);
    if (has_room && pack->literals) {
        double for_uses = pack->literals->is_whole_query ? ONLY_USES_SHARE : USES_SHARE;
        fit_uses(&planner, (size_t)((double)room_left(&planner) * for_uses));
    }
    if (has_room) include_others(&planner);
    /* An answer that is cut keeps all the room, but for the list of hits that some formats' readers rely on. */
    double share = format->lists_before_links ? EXTRAS_SHARE : 0;
    size_t extras = (size_t)((double)room_left(&planner) * (has_room ? 1 : share));
    include_links_and_lists(&planner, measure(&planner) + extras);
    spend_the_rest(&planner);

    /* A pack that states its own cost: a shorter number can only lower it. */
    for (size_t cost; (cost = measure(&planner)) < pack->tokens;) pack->tokens = cost;
    format->write(pack, out);
    record_shown_lines(&planner);
    return *pack;
}
