/* Why a run scored as it did: how each item fared, what was picked in place of what, and whether the menu's order
 * mattered. Each ask counts once, however many trials it has. Everything lives in the arena. */
#ifndef GUIDANCE_ANALYSIS_H
#define GUIDANCE_ANALYSIS_H

#include "guidance/bench/runs/run.h"

/* In a Confusion: no item. */
#define NO_ITEM SIZE_MAX

enum { MENU_PARTS = 3 };

typedef struct {
    size_t item;
    Estimate recall;    /* over the asks that expect it; with none, it is untested */
    Estimate precision; /* over its picks in asks that say whether it belongs */
    double missed;      /* in asks */
    double wrong;
    double rate; /* of all asks, the share that picked it */
} ItemScore;

typedef struct {
    size_t expected; /* NO_ITEM: nothing should have been picked */
    size_t picked;   /* NO_ITEM: nothing was picked in its place */
    double weight;   /* in asks */
    VEC(size_t) asks;
} Confusion;

/* A shuffled menu in thirds. */
typedef struct {
    Estimate recall[MENU_PARTS]; /* of an expected item that stood there */
    double picks[MENU_PARTS];    /* the share of all picks that stood there */
    Difference first_over_last;  /* in recall, over the asks that met both */
} OrderEffect;

typedef struct {
    VEC(ItemScore) items;      /* every one, the worst first and those with no evidence last */
    VEC(Confusion) confusions; /* the heaviest first; held-out asks are in none */
    OrderEffect order;         /* of a shuffled run */
    size_t silent_asks;        /* whose every scored trial picked nothing, which consistency rewards */
} Analysis;

Analysis analysis_of(Arena *arena, const Run *run);

/* NULL when the run has no item of that id. */
const ItemScore *analysis_item(const Analysis *analysis, const Run *run, Str id);

#endif
