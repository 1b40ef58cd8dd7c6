#include "code/search/stages/select.h"

#include <math.h>

#include "code/search/stages/score.h"
#include "code/search/stages/subjects.h"
#include "code/search/stages/verdict.h"
#include "code/search/weights.h"

/* Lowers each further hit of a file, so that one file cannot fill the list. An overload or a repeat falls a step more,
 * and even if it was asked for. */
static void spread_over_files(Arena *arena, Hits *hits) {
    IntMap file_numbers = {0};
    size_t *better_in_file = ARENA_NEW(arena, size_t, hits->count);
    IntMap labels = {0};
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        uint64_t file = node_file_key(hit->node);
        size_t *better = &better_in_file[int_map_number(arena, &file_numbers, file)];
        Str label = node_label(hit->node);
        bool is_repeat = label.len && !int_map_add(arena, &labels, hash64_seeded(label, file));
        if (is_repeat || !hit_is_asked_for(hit)) {
            hit->variety = pow(WEIGHTS.same_file, (double)(*better + is_repeat));
            hit->score = score_of(hit);
        }
        (*better)++;
    }
    score_sort(hits);
}

/* Scores also share out a pack's room. A hit that was moved up is as good as what follows it; and in a question, a hit
 * that is asked for leads without dwarfing the hits that answer the rest of it. */
static void even_out(const Query *query, Hits *hits) {
    for (size_t i = hits->count; i-- > 1;) {
        Hit *hit = &hits->items[i - 1];
        const Hit *next = &hits->items[i];
        hit->score = MAX(hit->score, next->score);
        if (!query->is_name && hit_is_asked_for(hit)) hit->score = MIN(hit->score, next->score * WEIGHTS.named_lead);
    }
}

Ranking select_hits(const Search *search, Hits hits) {
    Ranking ranking = {.hits = hits, .words = search->words};
    spread_over_files(search->arena, &ranking.hits);
    subjects_mark(search->corpora, search->query, &ranking);
    ranking.hits.count = MIN(ranking.hits.count, search->options->limit);
    even_out(search->query, &ranking.hits);
    verdict_judge(search->corpora, search->query, &ranking);
    return ranking;
}
