/* An offline selector: BM25 over what the menu shows of each item. Stems decide; runs of four letters add a little, so
 * that "forecast" finds "weatherforecast". It picks the best item and any that is nearly as good, or else nothing. */
#include "base/hash/hash.h"
#include "guidance/bench/exclusions.h"
#include "guidance/bench/selector.h"
#include "guidance/bench/topic.h"
#include "terms/bm25.h"

#define SATURATION 2.0
#define LENGTH_WEIGHT 0.5
#define FRAGMENT_WEIGHT 0.07
/* An item needs this much from whole words, where one that no other item has is worth about a third. */
#define EVIDENCE_MIN 0.3
#define NEARLY_AS_GOOD 0.85

enum { NAME_REPEATS = 2, FRAGMENT_LENGTH = 4, PICKS_MAX = 3 };

typedef struct {
    size_t item;
    size_t count;
} Posting;

typedef VEC(Posting) Postings;
typedef VEC(Term) TermList;

typedef struct {
    Map terms; /* to positions in `postings` */
    VEC(Postings) postings;
    size_t *lengths; /* of each item */
    size_t total_length;
} Index;

typedef struct {
    const Catalog *catalog;
    size_t listed;
    Index stems;
    Index fragments;
} Lexical;

typedef struct {
    size_t item;
    size_t place; /* on the menu, which breaks ties */
    double score;
} Candidate;

static void split(Arena *arena, const TopicWords *words, TermList *stems, TermList *fragments) {
    for (size_t i = 0; i < words->count; i++) {
        vec_push(arena, stems, words->items[i].term);
        Str marked = str_format(arena, "^%.*s$", STR_ARG(words->items[i].word));
        for (size_t at = 0; at + FRAGMENT_LENGTH <= marked.len; at++) {
            vec_push(arena, fragments, hash64(str_slice(marked, at, at + FRAGMENT_LENGTH)));
        }
    }
}

static void index_item(Arena *arena, Index *index, size_t item, const TermList *terms) {
    for (size_t i = 0; i < terms->count; i++) {
        Str key = topic_key(&terms->items[i]);
        if (map_add(arena, &index->terms, key, index->postings.count)) vec_push(arena, &index->postings, (Postings){0});
        Postings *postings = &index->postings.items[map_get(&index->terms, key, 0)];
        if (!postings->count || vec_last(postings)->item != item) vec_push(arena, postings, (Posting){item, 0});
        vec_last(postings)->count++;
    }
    index->lengths[item] = terms->count;
    index->total_length += terms->count;
}

static bool open_lexical(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                         Error *err) {
    (void)options, (void)err;
    Lexical *lexical = ARENA_NEW(arena, Lexical, 1);
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_QUERY);
    lexical->catalog = catalog;
    lexical->stems.lengths = ARENA_NEW(arena, size_t, catalog->items.count);
    lexical->fragments.lengths = ARENA_NEW(arena, size_t, catalog->items.count);
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        if (!item_is_listed(item)) continue;
        TopicWords words = {0};
        TermList stems = {0};
        TermList fragments = {0};
        for (size_t repeat = 0; repeat < NAME_REPEATS; repeat++) topic_add_words(arena, stemmer, item->name, &words);
        topic_add_words(arena, stemmer, exclusions_removed(arena, item->shown), &words);
        split(arena, &words, &stems, &fragments);
        index_item(arena, &lexical->stems, i, &stems);
        index_item(arena, &lexical->fragments, i, &fragments);
        lexical->listed++;
    }
    stemmer_free(stemmer);
    out->state = lexical;
    return true;
}

/* For each item, in units of the rarest possible term, so that one cut-off suits a catalog of any size. */
static double *score(Arena *arena, const Lexical *lexical, const Index *index, const TermList *terms) {
    double *scores = ARENA_NEW(arena, double, lexical->catalog->items.count);
    Map counted = {0};
    for (size_t i = 0; i < terms->count; i++) {
        const MapEntry *entry = map_find(&index->terms, topic_key(&terms->items[i]));
        if (!entry || !map_add(arena, &counted, entry->key, 0)) continue;
        const Postings *postings = &index->postings.items[entry->value];
        double rarity = bm25_rarity(postings->count, lexical->listed) / bm25_rarity(1, lexical->listed);
        double average = (double)index->total_length / (double)lexical->listed;
        for (const Posting *posting = postings->items; posting < postings->items + postings->count; posting++) {
            double norm = bm25_length_norm((double)index->lengths[posting->item], average, LENGTH_WEIGHT);
            scores[posting->item] += rarity * bm25_saturate((double)posting->count / norm, SATURATION);
        }
    }
    return scores;
}

static int compare_candidates(const void *a, const void *b) {
    const Candidate *left = a;
    const Candidate *right = b;
    return left->score != right->score ? COMPARE(right->score, left->score) : COMPARE(left->place, right->place);
}

static Answer select_lexical(void *state, Arena *arena, const Question *question) {
    const Lexical *lexical = state;
    const ItemList *items = &lexical->catalog->items;
    Arena scratch = {0};
    TopicWords words = {0};
    TermList stems = {0};
    TermList fragments = {0};
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_QUERY);
    topic_add_words(&scratch, stemmer, question->ask, &words);
    stemmer_free(stemmer);
    split(&scratch, &words, &stems, &fragments);
    const double *by_stems = score(&scratch, lexical, &lexical->stems, &stems);
    const double *by_fragments = score(&scratch, lexical, &lexical->fragments, &fragments);

    VEC(Candidate) ranked = {0};
    for (size_t place = 0; place < items->count; place++) {
        size_t item = question->order ? question->order[place] : place;
        double total = by_stems[item] + FRAGMENT_WEIGHT * by_fragments[item];
        if (total > 0) vec_push(&scratch, &ranked, (Candidate){item, place, total});
    }
    vec_sort(&ranked, compare_candidates);
    Answer answer = {.is_ranked = true};
    for (size_t i = 0; i < MIN(ranked.count, RANKING_LENGTH); i++) {
        const Candidate *candidate = &ranked.items[i];
        vec_push(arena, &answer.ranking, items->items[candidate->item].id);
        bool is_close =
            i < PICKS_MAX && i == answer.ids.count && candidate->score >= NEARLY_AS_GOOD * ranked.items[0].score;
        if (is_close && by_stems[candidate->item] >= EVIDENCE_MIN)
            vec_push(arena, &answer.ids, items->items[candidate->item].id);
    }
    arena_free(&scratch);
    answer.status = answer.ids.count ? TRIAL_ANSWERED : TRIAL_EMPTY;
    return answer;
}

const SelectorType SELECTOR_LEXICAL = {
    .name = "lexical", .only_matches_words = true, .is_steady = true, .open = open_lexical, .select = select_lexical};
