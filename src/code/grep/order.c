#include "code/grep/order.h"

#include <math.h>

enum { OPENING_TURNS = 3 };

/* What makes a place worth showing. The rarity of each alternative that it has counts 1. */
#define DEFINITION_MERIT 100.0
#define MATCHES_MERIT 1.0 /* times the logarithm of their number */
#define FILE_MERIT 1.0    /* times the same sum for its file */
#define LATER_LINE_COST 2.0

/* Something that waits for its rank. */
typedef struct {
    size_t *rank;
    Alternatives alternatives;
    Role tier;
    double merit;
    bool is_leading;
    size_t turn;
    size_t position; /* breaks ties */
} Claim;

typedef VEC(Claim) Claims;

/* Settings and templates are as much the product as its code is, and an example is as far from it as a test. */
static Role tier_of(const MatchedFile *file) {
    /* It has no lines to show, so must not stand for its alternatives. */
    if (file->is_secret) return ROLE_GENERATED;
    if (file->role == ROLE_CONFIG) return ROLE_SOURCE;
    return file->role == ROLE_EXAMPLE ? ROLE_TEST : file->role;
}

static Role tier_of_place(const FoundFile *file, const Place *place) {
    Role tier = tier_of(file->matched);
    return place->is_test ? MAX(tier, ROLE_TEST) : tier;
}

/* For each tier, the alternatives that no better tier has. */
static void find_leaders(const Claims *claims, Alternatives leaders[ROLES]) {
    Alternatives in_tier[ROLES] = {0};
    for (size_t i = 0; i < claims->count; i++) in_tier[claims->items[i].tier] |= claims->items[i].alternatives;
    Alternatives taken = 0;
    for (Role tier = 0; tier < ROLES; tier++) {
        leaders[tier] = ~taken;
        taken |= in_tier[tier];
    }
}

static int best_first(const void *left, const void *right) {
    const Claim *a = left;
    const Claim *b = right;
    if (a->is_leading != b->is_leading) return a->is_leading ? -1 : 1;
    if (!a->is_leading && a->tier != b->tier) return COMPARE(a->tier, b->tier);
    if (a->turn != b->turn) return COMPARE(a->turn, b->turn);
    if (a->tier != b->tier) return COMPARE(a->tier, b->tier);
    if (a->merit != b->merit) return COMPARE(b->merit, a->merit);
    return COMPARE(a->position, b->position);
}

/* A claim's turn is how often the least served of its alternatives has been served before it. */
static size_t take_turn(Alternatives alternatives, size_t served[ALTERNATIVES_MAX]) {
    size_t turn = SIZE_MAX;
    for (size_t i = 0; i < ALTERNATIVES_MAX && alternatives >> i; i++) {
        if (!alternatives_have(alternatives, i)) continue;
        turn = MIN(turn, served[i]);
        served[i]++;
    }
    return turn;
}

static Ranks rank_claims(Claims *claims) {
    Alternatives leaders[ROLES];
    find_leaders(claims, leaders);
    for (size_t i = 0; i < claims->count; i++) {
        Claim *claim = &claims->items[i];
        claim->position = i;
        claim->is_leading = (claim->alternatives & leaders[claim->tier]) != 0;
    }
    vec_sort(claims, best_first);
    size_t served[ALTERNATIVES_MAX] = {0};
    for (size_t i = 0; i < claims->count; i++) claims->items[i].turn = take_turn(claims->items[i].alternatives, served);
    vec_sort(claims, best_first);

    Ranks ranks = {.all = claims->count};
    for (size_t i = 0; i < claims->count; i++) {
        const Claim *claim = &claims->items[i];
        *claim->rank = i;
        ranks.leading += claim->is_leading;
        ranks.opening += claim->is_leading && claim->turn < OPENING_TURNS;
    }
    return ranks;
}

static double merit_of(const Tally *tally, Alternatives alternatives, size_t matches) {
    double merit = MATCHES_MERIT * log((double)matches);
    for (size_t i = 0; i < ALTERNATIVES_MAX && alternatives >> i; i++) {
        if (!alternatives_have(alternatives, i)) continue;
        merit += log(1 + (double)tally->total / (double)MAX(tally->by_alternative[i], 1));
    }
    return merit;
}

Ranks order_files(Arena *arena, const Tally *tally, FoundFiles *files) {
    Claims claims = {0};
    for (size_t i = 0; i < files->count; i++) {
        FoundFile *file = &files->items[i];
        const MatchedFile *matched = file->matched;
        file->merit = merit_of(tally, matched->alternatives, matched->count);
        vec_push(arena, &claims, (Claim){&file->rank, matched->alternatives, tier_of(matched), .merit = file->merit});
    }
    return rank_claims(&claims);
}

Ranks order_places(Arena *arena, const Tally *tally, FoundFiles *files) {
    Claims claims = {0};
    for (size_t i = 0; i < files->count; i++) {
        FoundFile *file = &files->items[i];
        for (size_t j = 0; j < file->places.count; j++) {
            Place *place = &file->places.items[j];
            place->merit = merit_of(tally, place->alternatives, place->matches) + FILE_MERIT * file->merit;
            Claim claim = {&place->rank, place->alternatives, tier_of_place(file, place), .merit = place->merit};
            if (place->defines) claim.merit += DEFINITION_MERIT;
            vec_push(arena, &claims, claim);
        }
    }
    return rank_claims(&claims);
}

Ranks order_matches(Arena *arena, FoundFiles *files) {
    Claims claims = {0};
    for (size_t i = 0; i < files->count; i++) {
        FoundFile *file = &files->items[i];
        size_t *earlier = ARENA_NEW(arena, size_t, file->places.count);
        for (size_t j = 0; j < file->lines.count; j++) {
            FoundLine *line = &file->lines.items[j];
            if (!line_is_match(line)) continue;
            const Place *place = &file->places.items[line->place];
            Claim claim = {&line->rank, line->alternatives, .tier = tier_of_place(file, place)};
            /* One long definition must not take all the room. */
            claim.merit = place->merit;
            claim.merit -= LATER_LINE_COST * log(1.0 + (double)earlier[line->place]++);
            if (line->defines) claim.merit += DEFINITION_MERIT;
            vec_push(arena, &claims, claim);
        }
    }
    return rank_claims(&claims);
}

/* A line that surrounds a match, and how strong its claim is. */
typedef struct {
    FoundLine *line;
    size_t match_rank;
    uint32_t distance;
} Neighbour;

typedef VEC(Neighbour) Neighbours;

static int nearest_to_best_match_first(const void *left, const void *right) {
    const Neighbour *a = left;
    const Neighbour *b = right;
    if (a->match_rank != b->match_rank) return COMPARE(a->match_rank, b->match_rank);
    if (a->distance != b->distance) return COMPARE(a->distance, b->distance);
    return COMPARE(a->line->number, b->line->number);
}

/* Each surrounding line belongs to the match above it if that reaches it, else to the one below. */
static void add_neighbours(Arena *arena, const FindingOptions *options, FoundFile *file, Neighbours *out) {
    FoundLine *lines = file->lines.items;
    const FoundLine *above = NULL;
    size_t below = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        if (line_is_match(&lines[i])) {
            above = &lines[i];
        } else if (above && lines[i].number - above->number <= options->after) {
            vec_push(arena, out, (Neighbour){&lines[i], above->rank, lines[i].number - above->number});
        } else {
            for (below = MAX(below, i); below + 1 < file->lines.count && !line_is_match(&lines[below]);) below++;
            vec_push(arena, out, (Neighbour){&lines[i], lines[below].rank, lines[below].number - lines[i].number});
        }
    }
}

size_t order_surroundings(Arena *arena, const FindingOptions *options, FoundFiles *files) {
    Neighbours neighbours = {0};
    for (size_t i = 0; i < files->count; i++) add_neighbours(arena, options, &files->items[i], &neighbours);
    vec_sort(&neighbours, nearest_to_best_match_first);
    for (size_t i = 0; i < neighbours.count; i++) {
        neighbours.items[i].line->rank = i;
        neighbours.items[i].line->match_rank = neighbours.items[i].match_rank;
    }
    return neighbours.count;
}
