#include "code/pack/wants.h"

enum {
    WEAK_HITS = 3,
    HITS_SHOWN_MAX = 10,
    /* Lines for a hit as good as the best, when it is not the answer. */
    FUNCTION_LINES = 20,
    CONTAINER_LINES = 10,
    FIRST_LINES = 50, /* for a best hit that cannot be whole: a large type, or a file's loose lines */
};

#define WHOLE_STRETCH 1.4 /* a hit may overrun its lines by this much to be shown whole */
#define LINKS_FLOOR 0.7   /* of the best probability: a weaker hit gets no callers or callees */

/* A pack stops at a hit whose probability is less. A question seldom needs much more of a file than its best hit. */
#define LIKELY_ENOUGH 0.03
#define LIKELY_ENOUGH_IN_SHOWN_FILE 0.2
/* It also stops at one that the best hit dwarfs. */
#define NEAR_ENOUGH 0.05

/* Next to the first hit, which may lead for having been asked for and not for being likelier. */
static double relative_probability(const Pack *pack, const PackItem *item) {
    return MIN(item->hit->probability / pack->items.items[0].hit->probability, 1);
}

static bool contains(Node outer, Node inner) {
    const Symbol *a = node_symbol(outer);
    const Symbol *b = node_symbol(inner);
    return node_shares_file(outer, inner) && outer.index < inner.index && a->first_line <= b->first_line &&
           b->end_line <= a->end_line;
}

static bool asks_only_for_literals(const Pack *pack) { return pack->literals && pack->literals->is_whole_query; }

static bool defines_literal(const Hit *hit) {
    return hit_is_named(hit) || hit->why == WHY_ROUTE || node_symbol(hit->node)->kind == SYMBOL_ROUTE;
}

static bool is_in_shown_file(const Pack *pack, size_t position) {
    for (size_t i = 0; i < position; i++) {
        const PackItem *earlier = &pack->items.items[i];
        if (earlier->deserves_room && node_shares_file(earlier->hit->node, pack->items.items[position].hit->node))
            return true;
    }
    return false;
}

static bool is_likely_needed(const Pack *pack, size_t position) {
    if (position == 0) return true;
    const PackItem *item = &pack->items.items[position];
    if (position >= HITS_SHOWN_MAX || relative_probability(pack, item) < NEAR_ENOUGH) return false;
    bool is_further = !pack->query->is_long && is_in_shown_file(pack, position);
    return item->hit->probability >= (is_further ? LIKELY_ENOUGH_IN_SHOWN_FILE : LIKELY_ENOUGH);
}

static bool deserves_lines(const Pack *pack, size_t position) {
    const Hit *hit = pack->items.items[position].hit;
    const Hit *best = pack->items.items[0].hit;
    if (pack->ranking->match == MATCH_WEAK) return position < WEAK_HITS;
    if (hit_is_named(hit) && symbol_is_entry(node_symbol(hit->node)->kind)) return true;
    if (hit->why == WHY_ROUTE) return true;
    if (asks_only_for_literals(pack)) return position == 0 && (pack->needs_a_hit || defines_literal(hit));
    if (hit->standing == STANDING_SUBJECT) return true;
    if (hit->standing == STANDING_PASSED_OVER || pack->ranking->has_only_subjects) return false;
    /* A name that is found needs no company. */
    if (pack->query->is_name && hit_is_named(best) && !hit_is_named(hit)) return false;
    return hit->why == WHY_LOCATION || is_likely_needed(pack, position);
}

/* A file is a hit for the few lines that belong to no definition, unless it was asked for by its path. */
static bool is_one_thing(const Pack *pack, const Hit *hit) {
    bool is_asked_file = hit->why == WHY_PATH && pack->query->locations.count;
    return hit->node.index || hit->end_line || is_asked_file;
}

static bool is_wanted_whole(const Pack *pack, size_t position, size_t whole_count) {
    const Hit *hit = pack->items.items[position].hit;
    if (pack->ranking->match == MATCH_WEAK || position >= whole_count || !is_one_thing(pack, hit)) return false;
    if (asks_only_for_literals(pack) && !defines_literal(hit)) return false;
    return position == 0 || (hit->standing == STANDING_SUBJECT && pack->ranking->has_only_subjects);
}

static size_t lines_wanted(const Pack *pack, const PackItem *item) {
    const Excerpt *excerpt = &item->excerpt;
    if (item->wants_whole || item->hit->end_line) return excerpt->order.count;
    if (pack->ranking->match == MATCH_WEAK || asks_only_for_literals(pack)) return excerpt->least_lines;
    bool is_container = symbol_holds_definitions(node_symbol(item->hit->node)->kind);
    double most = is_container ? CONTAINER_LINES : FUNCTION_LINES;
    if (item == pack->items.items) most = FIRST_LINES;
    most *= relative_probability(pack, item);
    if ((double)excerpt->order.count <= most * WHOLE_STRETCH) return excerpt->order.count;
    return MAX((size_t)most, excerpt->least_lines);
}

static bool lies_in_whole_item(const Pack *pack, size_t position) {
    const Hit *hit = pack->items.items[position].hit;
    for (size_t i = 0; i < position; i++) {
        const PackItem *outer = &pack->items.items[i];
        if (outer->wants_whole && !outer->hit->end_line && contains(outer->hit->node, hit->node)) return true;
    }
    return false;
}

/* The hits inside this one that are shown by themselves. */
static Nodes hits_within(const Pack *pack, const PackItem *item) {
    Nodes inner = {0};
    for (size_t i = 0; i < pack->items.count; i++) {
        const PackItem *other = &pack->items.items[i];
        if (other->deserves_room && contains(item->hit->node, other->hit->node))
            vec_push(pack->arena, &inner, other->hit->node);
    }
    return inner;
}

void wants_plan(Pack *pack, size_t whole_count) {
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        *item = (PackItem){.hit = item->hit, .is_covered = lies_in_whole_item(pack, i)};
        item->deserves_room = !item->is_covered && deserves_lines(pack, i);
        item->wants_whole = item->deserves_room && is_wanted_whole(pack, i, whole_count);
    }
    for (size_t i = 0; i < pack->items.count; i++) {
        PackItem *item = &pack->items.items[i];
        if (!item->deserves_room) continue;
        Nodes apart = hits_within(pack, item);
        item->excerpt = excerpt_plan(&pack->ranking->words, item->hit, &apart);
        item->wanted_lines = lines_wanted(pack, item);
        item->wants_links =
            !item->hit->end_line && (item->wants_whole || relative_probability(pack, item) >= LINKS_FLOOR);
    }
}
