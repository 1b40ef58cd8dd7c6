#include "code/search/stages/select.h"

#include <math.h>

#include "code/search/priors.h"
#include "code/search/stages/entry_hits.h"
#include "code/search/stages/subjects.h"
#include "code/search/stages/verdict.h"

enum { FRAMES_PINNED = 3, STEPS_MAX = 8, MESSAGE_PHRASES_MIN = 2 };

/* For each better hit of the same file. A question wants to see several files, and a report its file's functions. */
#define SAME_FILE_IF_SHORT 0.12
#define SAME_FILE_IF_LONG 0.9

/* Of a definition that is spelled and qualified as it was asked for. */
#define NAMED_EXACTLY 0.9
/* Of the query's phrases. The rest of a message may be values that were filled in. */
#define MESSAGE_SHARE 0.5

/* What was asked for outright comes before what is merely likely. Lower leads. */
typedef enum { PLACE_FRAME, PLACE_HANDLER, PLACE_EXACT_NAME, PLACE_NAME, PLACE_QUOTED, PLACE_ANY } Place;

/* The query is an error message by itself, and most of it is in the hit. */
static bool holds_the_message(const Query *query, const Hit *hit) {
    if (query->is_long || hit->why != WHY_QUOTE || hit->evidence.shared_phrases < MESSAGE_PHRASES_MIN) return false;
    return hit->evidence.share_quoted >= MESSAGE_SHARE && node_language(hit->node) && role_is_product(hit->node);
}

static Place place_of(const Query *query, const Hit *hit) {
    size_t frame = hit->evidence.frame;
    if (frame && frame <= FRAMES_PINNED && !query->is_narrated) return PLACE_FRAME;
    if (hit->why == WHY_ROUTE) return PLACE_HANDLER;
    if (holds_the_message(query, hit)) return PLACE_QUOTED;
    if (!query->is_name || !hit_is_named(hit)) return PLACE_ANY;
    return hit->evidence.named >= NAMED_EXACTLY && role_is_product(hit->node) ? PLACE_EXACT_NAME : PLACE_NAME;
}

static int best_first(const void *left, const void *right) {
    const Hit *a = left;
    const Hit *b = right;
    if (a->place != b->place) return COMPARE(a->place, b->place);
    if (a->place == PLACE_FRAME) return COMPARE(a->evidence.frame, b->evidence.frame);
    if (a->place == PLACE_QUOTED && a->evidence.share_quoted != b->evidence.share_quoted)
        return COMPARE(b->evidence.share_quoted, a->evidence.share_quoted);
    if (a->score != b->score) return COMPARE(b->score, a->score);
    return COMPARE(node_key(a->node), node_key(b->node));
}

static bool is_named_function(const Hit *hit) {
    return hit_is_named(hit) && symbol_is_callable(node_symbol(hit->node)->kind);
}

static bool is_declaration(const Hit *hit) { return node_symbol(hit->node)->flags & SYMBOL_DECLARATION; }

static bool defines(const Hit *hit, const Hit *declared) {
    return is_named_function(hit) && !is_declaration(hit) && role_is_product(hit->node) &&
           str_equal(node_label(hit->node), node_label(declared->node));
}

/* A header may be the likelier file, but whoever names a function wants its body. The two change places. */
static void put_body_first(Hits *hits) {
    Hit *first = hits->items;
    if (!hits->count || !is_named_function(first) || !is_declaration(first)) return;
    for (Hit *hit = first + 1; hit < first + hits->count; hit++) {
        if (!defines(hit, first)) continue;
        Hit declaration = *first;
        declaration.probability = hit->probability;
        declaration.score = hit->score;
        hit->probability = first->probability;
        hit->score = first->score;
        *first = *hit;
        *hit = declaration;
        return;
    }
}

/* The better hits of one file. */
typedef struct {
    size_t count;
    TermSet in_names;
} Better;

/* How many steps a hit falls for them. One whose name has a further word of the query answers another part of it. */
static size_t steps_below(const Search *search, const Better *better, const Hit *hit) {
    if (hit_is_asked_for(hit)) return 0;
    bool adds_word = words_written_worth(&search->words, terms_without(hit->name.terms, better->in_names)) > 0;
    return MIN(better->count, adds_word ? 1 : STEPS_MAX);
}

/* Lowers each further hit of a file, so that one file cannot fill the list. An overload or a repeat falls a step more,
 * and even if it was asked for. */
static void spread_over_files(const Search *search, Hits *hits) {
    Arena *arena = search->arena;
    double step = search->query->is_long ? SAME_FILE_IF_LONG : SAME_FILE_IF_SHORT;
    IntMap file_numbers = {0};
    Better *by_file = ARENA_NEW(arena, Better, search->candidates.count);
    IntMap labels = {0};
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        uint64_t file = node_file_key(hit->node);
        Better *better = &by_file[int_map_number(arena, &file_numbers, file)];
        Str name = node_symbol(hit->node)->name;
        uint64_t label = hash64_seeded(name, hash64_seeded(node_owner_name(hit->node), file));
        bool is_repeat = name.len && !int_map_add(arena, &labels, label);
        size_t steps = is_repeat ? MIN(better->count + 1, STEPS_MAX) : steps_below(search, better, hit);
        double factor = pow(step, (double)steps);
        hit->variety *= factor;
        hit->score *= factor;
        better->count++;
        better->in_names = terms_in_either(better->in_names, hit->name.terms);
    }
}

/* Callers sort by the score, so a hit that was moved up is as good as what follows it. */
static void even_out(Hits *hits) {
    for (size_t i = hits->count; i-- > 1;)
        hits->items[i - 1].score = MAX(hits->items[i - 1].score, hits->items[i].score);
}

Ranking select_hits(const Search *search, const Scored *scored) {
    Ranking ranking = {.hits = scored->hits, .words = search->words};
    Hits *hits = &ranking.hits;
    for (size_t i = 0; i < hits->count; i++) hits->items[i].place = place_of(search->query, &hits->items[i]);
    vec_sort(hits, best_first);
    spread_over_files(search, hits);
    vec_sort(hits, best_first);
    put_body_first(hits);

    subjects_mark(search->corpora, search->query, &ranking);
    entry_hits_add(search, &ranking);
    even_out(hits);
    verdict_judge(search, scored->is_weak, &ranking);
    hits->count = MIN(hits->count, search->options->limit);
    return ranking;
}
