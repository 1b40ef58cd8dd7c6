/* Shares picks among folders as seats are shared among parties: each goes to the highest claim, and a claim falls with
 * every pick that it wins. This is done at each level of the tree, so no one folder, however large, takes them all. */
#include <math.h>

#include "code/overview/area.h"

#define NO_PICK SIZE_MAX
/* The files beside a folder's subfolders tend to be its face. */
#define OWN_FILES_BONUS 1.3
/* Weights differ by language and style: a widget has many importers, and a request handler none. So folders with this
 * share of the whole compete by mass alone, for as long as their offer is within this factor of the best. */
#define MAJOR_SHARE 0.04
#define MAJOR_WEIGHT_RANGE 8.0

typedef struct {
    size_t position;
    double weight;
} Candidate;

typedef struct {
    VEC(Candidate) own; /* weightiest first */
    double own_mass;    /* both count only the files that can be picked */
    double mass;
    size_t own_taken;
    size_t taken;
    Candidate offer; /* what its next pick would be */
} Claimant;

static int weightiest_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
    return COMPARE(a->position, b->position);
}

/* By the root of the mass: a part four times as large has more repetition, and gets twice the room. */
static double claim_of(double weight, double mass, size_t taken) {
    return weight * weight * sqrt(mass) / (double)(2 * taken + 1);
}

static double best_weight_among(const Claimant *claimants, const Positions *folders) {
    double best = 0;
    for (size_t i = 0; i < folders->count; i++) best = MAX(best, claimants[folders->items[i]].offer.weight);
    return best;
}

static void choose_offer(const Area *area, Claimant *claimants, size_t number) {
    const AreaFolder *folder = &area->folders.items[number];
    Claimant *claimant = &claimants[number];
    double highest = 0;
    claimant->offer = (Candidate){NO_PICK, 0};
    if (claimant->own_taken < claimant->own.count) {
        claimant->offer = claimant->own.items[claimant->own_taken];
        highest = OWN_FILES_BONUS * claim_of(claimant->offer.weight, claimant->own_mass, claimant->own_taken);
    }
    double best = best_weight_among(claimants, &folder->children);
    for (size_t i = 0; i < folder->children.count; i++) {
        const Claimant *child = &claimants[folder->children.items[i]];
        bool is_major = child->mass >= MAJOR_SHARE * claimants[0].mass;
        bool is_level = is_major && child->offer.weight * MAJOR_WEIGHT_RANGE >= best;
        double claim = claim_of(is_level ? best : child->offer.weight, child->mass, child->taken);
        if (claim <= highest) continue;
        highest = claim;
        claimant->offer = child->offer;
    }
}

Positions overview_spread(const Area *area, const double *weights, size_t limit) {
    Arena *arena = area->corpus->arena;
    Claimant *claimants = ARENA_NEW(arena, Claimant, area->folders.count);
    for (size_t i = 0; i < area->files.count; i++) {
        if (weights[i] <= 0) continue;
        Claimant *claimant = &claimants[area->files.items[i].folder];
        vec_push(arena, &claimant->own, (Candidate){i, weights[i]});
        claimant->own_mass += area->files.items[i].mass;
    }
    for (size_t folder = area->folders.count; folder-- > 0;) {
        claimants[folder].mass += claimants[folder].own_mass;
        if (folder) claimants[area->folders.items[folder].parent].mass += claimants[folder].mass;
        vec_sort(&claimants[folder].own, weightiest_first);
    }
    for (size_t folder = area->folders.count; folder-- > 0;) choose_offer(area, claimants, folder);
    Positions picks = {0};
    while (picks.count < limit && claimants[0].offer.position != NO_PICK) {
        vec_push(arena, &picks, claimants[0].offer.position);
        size_t folder = area->files.items[*vec_last(&picks)].folder;
        claimants[folder].own_taken++;
        for (;; folder = area->folders.items[folder].parent) {
            claimants[folder].taken++;
            choose_offer(area, claimants, folder);
            if (!folder) break;
        }
    }
    return picks;
}
