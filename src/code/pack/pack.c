#include "code/pack/pack.h"

#include <math.h>

#include "base/hash.h"
#include "code/pack/meter.h"

enum {
    LINES_MAX = 160,          /* of a function, for the best hit */
    CONTAINER_LINES_MAX = 60, /* of a class or a file: past this it is shown as an outline */
    WEAK_HITS = 3,
    LINKS_OF_FIRST = 8, /* on each side */
    LINKS_OF_OTHERS = 3,
    SHARED_AMONG = 4, /* hits, whose scores divide what is left */
    SHORT_QUERY_BYTES = 120,
};

#define SCORE_FLOOR 0.4   /* of the best score: a weaker hit is at most listed */
#define SCORE_POWER 3.0   /* how steeply room falls with score */
#define EXTRAS_SHARE 0.25 /* of the budget, kept for links and lists */
#define WHOLE_STRETCH 1.4 /* a hit may overrun its share by this much to be shown whole */

typedef struct {
    Pack pack;
    const PackFormat *format;
    Buf trial;
    Meter meter;
    size_t link_total;
} Planner;

static size_t count_trial(Planner *planner) { return meter_count(&planner->meter, buf_str(&planner->trial)); }

static size_t measure(Planner *planner) {
    planner->trial.len = 0;
    planner->format->write(&planner->pack, &planner->trial);
    return count_trial(planner);
}

static size_t measure_item(Planner *planner, PackItem *item, size_t lines) {
    PackItem trial = *item;
    trial.lines = lines;
    planner->trial.len = 0;
    planner->format->write_item(&planner->pack, &trial, &planner->trial);
    return count_trial(planner);
}

/* Raises a setting as near to `most` as the budget allows. It fits as it is, and only values that fit are kept. */
static void raise_to_fit(Planner *planner, size_t *setting, size_t most) {
    size_t fits = *setting;
    for (size_t trial = most; fits < most; trial = fits + (most - fits + 1) / 2) {
        *setting = trial;
        if (measure(planner) <= planner->pack.budget) {
            fits = trial;
        } else {
            most = trial - 1;
        }
    }
    *setting = fits;
}

static double relative_score(const Pack *pack, const PackItem *item) {
    return item->hit->score / pack->items.items[0].hit->score;
}

static bool contains(Repo *repo, Node outer, Node inner) {
    const Symbol *a = node_symbol(repo, outer);
    const Symbol *b = node_symbol(repo, inner);
    return outer.file == inner.file && outer.index < inner.index && a->first_line <= b->first_line &&
           b->end_line <= a->end_line;
}

static bool deserves_lines(const Pack *pack, size_t position) {
    const PackItem *item = &pack->items.items[position];
    if (pack->ranking->match == MATCH_WEAK) return position < WEAK_HITS;
    /* A name that is found needs no company. */
    if (pack->query->is_name && pack->items.items[0].hit->why >= WHY_NAME && item->hit->why < WHY_NAME) return false;
    return item->hit->why == WHY_LOCATION || relative_score(pack, item) >= SCORE_FLOOR;
}

static size_t lines_wanted(const Pack *pack, const PackItem *item) {
    const Excerpt *excerpt = &item->excerpt;
    if (pack->ranking->match == MATCH_WEAK || item->hit->why > WHY_CHANGED) return excerpt->least_lines;
    SymbolKind kind = node_symbol(pack->repo, item->hit->node)->kind;
    double most =
        (kind <= SYMBOL_IMPL ? CONTAINER_LINES_MAX : LINES_MAX) * pow(relative_score(pack, item), SCORE_POWER);
    if ((double)excerpt->order.count <= most * WHOLE_STRETCH) return excerpt->order.count;
    return MAX((size_t)most, excerpt->least_lines);
}

static void plan_excerpts(Pack *pack) {
    Repo *repo = pack->repo;
    for (size_t i = 0; i < pack->items.count; i++) {
        if (!deserves_lines(pack, i)) continue;
        PackItem *item = &pack->items.items[i];
        Nodes apart = {0};
        for (size_t j = 0; j < pack->items.count; j++) {
            Node other = pack->items.items[j].hit->node;
            if (deserves_lines(pack, j) && contains(repo, item->hit->node, other)) vec_push(repo->arena, &apart, other);
        }
        item->excerpt = excerpt_plan(repo, &pack->ranking->scores, item->hit, &apart);
        item->wanted_lines = lines_wanted(pack, item);
        item->included = true;
    }
}

/* Stands for a definition's place and whole text. Edits elsewhere in its file keep it. */
static uint64_t fingerprint(Repo *repo, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    uint64_t hash = hash64_seeded(node_id(repo, node), hash64(repo->root));
    for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++)
        hash = hash64_seeded(repo_line(repo, node.file, line), hash);
    return hash;
}

static uint64_t line_key(Repo *repo, const PackItem *item, uint64_t definition, size_t position) {
    uint32_t offset = item->excerpt.order.items[position] - node_symbol(repo, item->hit->node)->first_line;
    return hash64_seeded((Str){(const char *)&offset, sizeof offset}, definition);
}

/* The signature stays while any other line does, so that those have a heading. */
static void drop_known_lines(Repo *repo, PackItem *item, const IntMap *known) {
    Excerpt *excerpt = &item->excerpt;
    uint64_t definition = fingerprint(repo, item->hit->node);
    size_t kept = 0;
    bool has_news = false;
    for (size_t i = 0; i < item->wanted_lines; i++) {
        bool is_new = int_map_find(known, line_key(repo, item, definition, i)) == INT_MAP_NONE;
        if (is_new || i < excerpt->signature_lines) excerpt->order.items[kept++] = excerpt->order.items[i];
        has_news |= is_new;
    }
    if (has_news && kept == item->wanted_lines) return;
    item->sent = has_news ? SENT_PART : SENT_ALL;
    excerpt->order.count = item->wanted_lines = has_news ? kept : 0;
    excerpt->least_lines = MIN(excerpt->least_lines, item->wanted_lines);
    excerpt->signature_lines = MIN(excerpt->signature_lines, item->wanted_lines);
}

static void record_shown_lines(const Pack *pack, Ledger *ledger) {
    ledger->added.count = 0;
    for (size_t i = 0; i < pack->items.count; i++) {
        const PackItem *item = &pack->items.items[i];
        if (!item->included) continue;
        uint64_t definition = fingerprint(pack->repo, item->hit->node);
        for (size_t line = 0; line < item->lines; line++)
            vec_push(pack->repo->arena, &ledger->added, line_key(pack->repo, item, definition, line));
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
                size_t place = 2 * ++sides[link->incoming] - link->incoming;
                if (place * (i + 1) == turn) link->rank = planner->link_total++;
            }
        }
    }
}

static void gather_links(Planner *planner) {
    Pack *pack = &planner->pack;
    Binder binder = binder_new(pack->repo);
    for (size_t i = 0; i < MIN(pack->items.count, PACK_LINKED_HITS); i++) {
        PackItem *item = &pack->items.items[i];
        bool repeat = false;
        for (size_t j = 0; j < i; j++)
            repeat |= edges_same_thing(pack->repo, pack->items.items[j].hit->node, item->hit->node);
        if (!item->included) continue;
        /* A declaration and its definition have the same callers. */
        item->links = links_gather(&binder, item->hit->node, !repeat, i ? LINKS_OF_OTHERS : LINKS_OF_FIRST);
    }
    rank_links(planner);
}

/* What all the links and lists would cost. Leaves the pack empty. */
static size_t cost_of_extras(Planner *planner) {
    Pack *pack = &planner->pack;
    size_t without = measure(planner);
    pack->link_count = planner->link_total;
    pack->listed_hits = pack->items.count;
    size_t with = measure(planner);
    pack->link_count = pack->listed_hits = 0;
    for (size_t i = 0; i < pack->items.count; i++) pack->items.items[i].included = false;
    return with - MIN(with, without);
}

static double share_of(const Pack *pack, size_t position) {
    double all = 0;
    for (size_t i = position; i < MIN(pack->items.count, position + SHARED_AMONG); i++) {
        if (i == position || pack->items.items[i].wanted_lines)
            all += pow(relative_score(pack, &pack->items.items[i]), SCORE_POWER) / (double)(i - position + 1);
    }
    return pow(relative_score(pack, &pack->items.items[position]), SCORE_POWER) / all;
}

/* The most lines that cost no more than `allowance`, but no fewer than make a useful excerpt. */
static size_t lines_within(Planner *planner, PackItem *item, double allowance) {
    size_t most = item->wanted_lines;
    double stretch = most == item->excerpt.order.count ? WHOLE_STRETCH : 1;
    if ((double)measure_item(planner, item, most) <= allowance * stretch) return most;
    size_t fits = MIN(item->excerpt.least_lines, most);
    while (fits < most) {
        size_t trial = fits + (most - fits + 1) / 2;
        if ((double)measure_item(planner, item, trial) <= allowance) {
            fits = trial;
        } else {
            most = trial - 1;
        }
    }
    return fits;
}

static void include_items(Planner *planner, size_t room) {
    Pack *pack = &planner->pack;
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (!deserves_lines(pack, i)) continue;
        size_t choices[] = {lines_within(planner, item, (double)room * share_of(pack, i)), item->excerpt.least_lines,
                            item->excerpt.signature_lines, 0};
        /* Only the best hit is worth less than an excerpt: the others' names are listed anyway. */
        for (size_t choice = 0; choice < (i ? 2 : COUNT_OF(choices)) && !item->included; choice++) {
            size_t cost = measure_item(planner, item, choices[choice]);
            if (cost > room) continue;
            item->included = true;
            item->lines = choices[choice];
            room -= cost;
        }
    }
}

/* The parts were counted apart, and may come to a token or two more together. */
static void shed_until_it_fits(Planner *planner) {
    Pack *pack = &planner->pack;
    for (size_t i = pack->items.count; i > 0 && measure(planner) > pack->budget;) {
        PackItem *item = &pack->items.items[i - 1];
        if (item->included && item->lines) {
            item->lines--;
        } else {
            item->included = false;
            i--;
        }
    }
}

static void spend_the_rest(Planner *planner) {
    Pack *pack = &planner->pack;
    rank_links(planner);
    if (planner->format->lists_before_links) raise_to_fit(planner, &pack->listed_hits, pack->items.count);
    if (pack->listed_hits == pack->items.count || !planner->format->lists_before_links)
        raise_to_fit(planner, &pack->link_count, planner->link_total);
    raise_to_fit(planner, &pack->listed_hits, pack->items.count);
    pack->truncated = pack->link_count < planner->link_total || pack->listed_hits < pack->items.count;
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (item->included) raise_to_fit(planner, &item->lines, item->wanted_lines);
        pack->truncated |= item->lines < item->wanted_lines;
    }
    if (!pack->truncated) raise_to_fit(planner, &pack->query_bytes, pack->query->text.len);
    pack->truncated |= pack->query_bytes < pack->query->text.len;
}

/* The cost of a pack with no hits, after cutting its advice and its echo of the query down to a part of the budget. */
static size_t fit_frame(Planner *planner) {
    Pack *pack = &planner->pack;
    while (pack->query_bytes && measure(planner) > pack->budget / 2) pack->query_bytes /= 2;
    if (measure(planner) > pack->budget) pack->with_advice = false;
    return measure(planner);
}

Pack pack_write(Repo *repo, const Query *query, const Ranking *ranking, const PackOptions *options,
                const PackFormat *format, Buf *out) {
    Planner planner = {.format = format, .meter = {repo->arena, .counter = &repo->view->counter}};
    Pack *pack = &planner.pack;
    /* While planning, `tokens` has its longest value. */
    *pack = (Pack){repo,
                   query,
                   ranking,
                   options->budget,
                   .query_bytes = MIN(query->text.len, SHORT_QUERY_BYTES),
                   .with_advice = true,
                   .tokens = options->budget};
    for (size_t i = 0; i < ranking->hits.count; i++)
        vec_push(repo->arena, &pack->items, (PackItem){.hit = &ranking->hits.items[i]});
    plan_excerpts(pack);
    for (size_t i = 0; options->ledger && options->ledger->known.count && i < pack->items.count; i++) {
        if (pack->items.items[i].wanted_lines) drop_known_lines(repo, &pack->items.items[i], &options->ledger->known);
    }
    if (options->with_links && ranking->match == MATCH_GOOD) gather_links(&planner);
    size_t extras = cost_of_extras(&planner);
    size_t frame = fit_frame(&planner);
    size_t room = pack->budget - MIN(frame, pack->budget);
    include_items(&planner, room - MIN(extras, (size_t)((double)room * EXTRAS_SHARE)));
    shed_until_it_fits(&planner);
    spend_the_rest(&planner);
    /* A pack that states its own cost: a shorter number can only lower it. */
    for (size_t cost; (cost = measure(&planner)) < pack->tokens;) pack->tokens = cost;
    buf_add(out, buf_str(&planner.trial));
    buf_free(&planner.trial);
    if (options->ledger) record_shown_lines(pack, options->ledger);
    return *pack;
}
