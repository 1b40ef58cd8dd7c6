#include "code/search/stages/candidates.h"

#include "base/text/path.h"
#include "code/parse/titles.h"
#include "code/search/priors.h"
#include "code/search/stages/pointers.h"
#include "code/search/stages/shortlist.h"

enum { LEADING_FILES = 8, SYMBOLS_OF_LEADER = 12, SYMBOLS_OF_OTHER = 4, TESTS = 4 };

/* In the rough score, the best symbol's words and the best file's each count 1. */
#define ROUGH_PATH 0.6
#define ROUGH_NAMED 2
#define ROUGH_BESIDE 0.3
#define ROUGH_REQUIRED 2

#define NEARLY_ZERO 1e-9

typedef struct {
    Search *search;
    Pointers pointers;
    /* The best BM25 of any symbol and of any file that is allowed, each times its file's prior. Never 0. */
    double best_symbol;
    double best_file;
    CoverageRoom room;
} Gathering;

/* 0 when the options exclude the file. */
static double prior_if_allowed(const Search *search, Node file) {
    if (options_exclude(search->options, file.corpus, node_path(file))) return 0;
    return prior_of_file(file.corpus, file.file, search->query->about_tests);
}

static void raise_best_scores(Gathering *gathering, Corpus *corpus) {
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        const FileMatch *match = words_of_file(&gathering->search->words, file);
        /* A prior is never above 1, so it is worked out only for a file that might lead. */
        if (match->best_symbol <= gathering->best_symbol && match->score <= gathering->best_file) continue;
        double prior = prior_if_allowed(gathering->search, file);
        gathering->best_symbol = MAX(gathering->best_symbol, match->best_symbol * prior);
        gathering->best_file = MAX(gathering->best_file, match->score * prior);
    }
}

/* Before its prior. 0 when the query says nothing of the file. */
static double rough_score(const Gathering *gathering, Node file) {
    const FileMatch *match = words_of_file(&gathering->search->words, file);
    const FileEvidence *evidence = pointers_to_file(&gathering->pointers, file);
    double score = match->best_symbol / gathering->best_symbol + match->score / gathering->best_file +
                   ROUGH_PATH * match->path + ROUGH_NAMED * evidence->named + ROUGH_REQUIRED * evidence->is_required;
    if (score <= 0) return 0;
    return score + evidence->is_named + evidence->is_used + ROUGH_BESIDE * evidence->is_beside;
}

typedef struct {
    Shortlist files, named, located, tests;
} Shortlists;

/* Each has its own limit, so that what the query points at cannot be crowded out. */
static Shortlist *list_for(Shortlists *lists, const FileEvidence *evidence) {
    if (evidence->is_located) return &lists->located;
    return evidence->is_required ? &lists->named : &lists->files;
}

static void offer_files(const Gathering *gathering, Corpus *corpus, Shortlists *lists) {
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        double most = rough_score(gathering, file);
        Shortlist *list = list_for(lists, pointers_to_file(&gathering->pointers, file));
        if (most <= list->bar) continue;
        double prior = prior_if_allowed(gathering->search, file);
        shortlist_offer(list, file, prior * most);
        Traits traits = traits_of_file(corpus, file.file);
        if (prior > 0 && traits & TRAIT_TEST && traits & TRAIT_CODE) shortlist_offer(&lists->tests, file, most);
    }
}

static bool has_hit(const Hits *hits, Node node) {
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].node.index == node.index) return true;
    }
    return false;
}

static void add_pointed_hits(const Gathering *gathering, Candidate *file) {
    const Hits *all = &gathering->pointers.hits;
    if (!file->evidence.is_required && file->evidence.named <= 0) return;
    for (size_t i = 0; i < all->count; i++) {
        if (node_shares_file(all->items[i].node, file->node))
            vec_push(gathering->search->arena, &file->hits, all->items[i]);
    }
}

static void add_best_symbols(const Gathering *gathering, Candidate *file, size_t limit) {
    Arena *arena = gathering->search->arena;
    const SymbolWords *symbols = gathering->room.symbols;
    Shortlist best = {.limit = limit};
    for (Node node = file->node; node.index < corpus_symbol_count(node.corpus, node.file); node.index++)
        shortlist_offer(&best, node, symbols[node.index].score + symbols[node.index].title_score);
    shortlist_finish(&best);
    for (size_t i = 0; i < best.list.count; i++) {
        Node node = best.list.items[i].node;
        if (!has_hit(&file->hits, node)) vec_push(arena, &file->hits, (Hit){.node = node});
    }
    if (!file->hits.count) vec_push(arena, &file->hits, (Hit){file->node, .why = WHY_PATH});
}

static Candidate read_candidate(Gathering *gathering, Contender contender, size_t symbols) {
    const Search *search = gathering->search;
    const WordScores *words = &search->words;
    Stemmer *stemmer = corpora_stemmer(search->corpora);
    Node node = contender.node;
    Candidate file = {.node = node,
                      .traits = traits_of_file(node.corpus, node.file),
                      .prior = prior_of_file(node.corpus, node.file, search->query->about_tests),
                      .rough = contender.score,
                      .evidence = *pointers_to_file(&gathering->pointers, node),
                      .words = coverage_of_file(words, node, &gathering->room),
                      .name = coverage_of_name(words, stemmer, title_of_file(node_path(node))),
                      .folders = coverage_of_name(words, stemmer, path_parent(node_path(node)))};
    add_pointed_hits(gathering, &file);
    add_best_symbols(gathering, &file, symbols);
    for (size_t i = 0; i < file.hits.count; i++) {
        Hit *hit = &file.hits.items[i];
        hit->words = gathering->room.symbols[hit->node.index];
        hit->name = coverage_of_name(words, stemmer, node_symbol(hit->node)->name);
    }
    return file;
}

/* `symbols` is the least to take of each. */
static void add_candidates(Gathering *gathering, const Shortlist *list, size_t symbols) {
    Search *search = gathering->search;
    for (size_t i = 0; i < list->list.count; i++) {
        size_t usual = i < LEADING_FILES ? SYMBOLS_OF_LEADER : SYMBOLS_OF_OTHER;
        Candidate file = read_candidate(gathering, list->list.items[i], MAX(symbols, usual));
        vec_push(search->arena, &search->candidates, file);
    }
}

static int roughly_best_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->rough != b->rough) return COMPARE(b->rough, a->rough);
    return COMPARE(node_key(a->node), node_key(b->node));
}

void candidates_gather(Search *search) {
    const Corpora *corpora = search->corpora;
    Gathering gathering = {search, pointers_find(search), .best_symbol = NEARLY_ZERO, .best_file = NEARLY_ZERO};
    for (size_t i = 0; i < corpora->count; i++) raise_best_scores(&gathering, corpora->items[i]);

    size_t limit = MAX(search->options->limit, USUAL_CANDIDATES);
    Shortlists lists = {.files.limit = limit,
                        .named.limit = limit,
                        .located.limit = gathering.pointers.hits.count + 1,
                        .tests.limit = TESTS};
    for (size_t i = 0; i < corpora->count; i++) offer_files(&gathering, corpora->items[i], &lists);
    shortlist_finish(&lists.files);
    shortlist_finish(&lists.named);
    shortlist_finish(&lists.located);
    shortlist_finish(&lists.tests);

    size_t files = lists.files.list.count + lists.named.list.count + lists.located.list.count;
    size_t symbols = search->options->limit / MAX(files, 1) + 1;
    add_candidates(&gathering, &lists.located, symbols);
    add_candidates(&gathering, &lists.named, symbols);
    add_candidates(&gathering, &lists.files, symbols);
    for (size_t i = 0; i < lists.tests.list.count; i++) {
        Contender test = lists.tests.list.items[i];
        vec_push(search->arena, &search->tests, (Candidate){test.node, .rough = test.score});
    }
    vec_sort(&search->candidates, roughly_best_first);
}
