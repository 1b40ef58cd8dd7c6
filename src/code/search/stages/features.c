#include "code/search/stages/features.h"

#include <math.h>

#include "code/parse/titles.h"
#include "code/search/priors.h"

static double symbol_bm25(const Search *search, const Hit *hit) {
    return words_of_node(&search->words, hit->node).score;
}

static double file_bm25(const Search *search, const Hit *hit) {
    return words_of_file(&search->words, hit->node)->score;
}

/* As shares of the best. */
static double symbol_words(const Search *search, const Hit *hit) {
    return symbol_bm25(search, hit) / search->best_symbol;
}

static double file_words(const Search *search, const Hit *hit) { return file_bm25(search, hit) / search->best_file; }

/* The share of the query that the path has. */
static double path_words(const Search *search, const Hit *hit) {
    return words_of_file(&search->words, hit->node)->path;
}

static double file_named(const Search *search, const Hit *hit) {
    return search_file_evidence(search, hit->node)->is_named;
}

static double file_named_fully(const Search *search, const Hit *hit) {
    return search_file_evidence(search, hit->node)->is_named_fully;
}

static double file_beside(const Search *search, const Hit *hit) {
    return search_file_evidence(search, hit->node)->is_beside;
}

static double file_used(const Search *search, const Hit *hit) {
    return search_file_evidence(search, hit->node)->is_used;
}

/* More happens in a larger file. */
static double file_size(const Search *search, const Hit *hit) {
    (void)search;
    return log(corpus_symbol_count(hit->node.corpus, hit->node.file));
}

static size_t count_users(Node file) {
    static const char OWNER;
    /* Each is the count plus one, and 0 until it is known. */
    uint32_t *users = corpus_memo(file.corpus, &OWNER, file.corpus->files.count * sizeof *users);
    if (!users[file.file])
        users[file.file] =
            1 + (uint32_t)corpus_count_files(file.corpus, clue_reference(title_of_file(node_path(file))));
    return users[file.file] - 1;
}

/* A question is likelier to be about a file that many others use. A page of text is not. */
static double file_users(const Search *search, const Hit *hit) {
    if (!search_file_evidence(search, hit->node)->is_shortlisted) return 0;
    return search->query->brevity * log(1 + (double)count_users(hit->node));
}

/* The share of a name's words that the query has. */
static double covered(const Search *search, Str name) {
    size_t words = 0;
    size_t found = 0;
    for (Terms terms = terms_of(corpora_stemmer(search->corpora), name); terms_next(&terms);) {
        bool is_in_query = words_worth(&search->words, terms.term) > 0;
        if (terms.compound && is_in_query) return 1;
        if (terms.compound) continue;
        words++;
        found += is_in_query;
    }
    return words ? (double)found / (double)words : 0;
}

static double file_name_covered(const Search *search, const Hit *hit) {
    return covered(search, title_of_file(node_path(hit->node)));
}

/* A long text has most short names by chance. */
static double name_covered(const Search *search, const Hit *hit) {
    return search->query->brevity * covered(search, node_symbol(hit->node)->name);
}

static double named(const Search *search, const Hit *hit) {
    (void)search;
    return hit->evidence.named;
}

/* Squared, since a short run of words may be shared by chance. */
static double quoted(const Search *search, const Hit *hit) {
    (void)search;
    return hit->evidence.quoted * hit->evidence.quoted;
}

static double file_prior(const Search *search, const Hit *hit) {
    return prior_of_file(hit->node.corpus, hit->node.file, search->query->about_tests);
}

static double symbol_prior(const Search *search, const Hit *hit) {
    return prior_of_symbol(hit->node, search->query->about_tests);
}

/* docs/code-measurements.md says how the weights were chosen. A feature with a weight of 0 is only exported. */
const Feature FEATURES[] = {
    {"symbol_bm25", symbol_bm25, PART_WORDS, .weight = 0},
    {"symbol_words", symbol_words, PART_WORDS, .weight = 1},
    {"file_bm25", file_bm25, PART_FILE, .weight = 0},
    {"file_words", file_words, PART_FILE, .weight = 1, .picks_files = true},
    {"file_named", file_named, PART_FILE, .weight = 1, .picks_files = true},
    {"file_named_fully", file_named_fully, PART_FILE, .weight = 0.5, .picks_files = true},
    {"file_beside", file_beside, PART_FILE, .weight = 0.3, .picks_files = true},
    {"file_used", file_used, PART_FILE, .weight = 1, .picks_files = true},
    {"file_size", file_size, PART_FILE, .weight = 0.02, .picks_files = true},
    {"file_users", file_users, PART_FILE, .weight = 0.02},
    {"path_words", path_words, PART_PATH, .weight = 0.6, .picks_files = true},
    {"file_name_covered", file_name_covered, PART_PATH, .weight = 0.3},
    {"name_covered", name_covered, PART_NAME_WORDS, .weight = 0.3},
    {"named", named, PART_NAMED, .weight = 2},
    {"quoted", quoted, PART_QUOTED, .weight = 2},
    {"file_prior", file_prior, .part = PART_PRIOR},
    {"symbol_prior", symbol_prior, .part = PART_PRIOR},
};

const size_t FEATURE_COUNT = COUNT_OF(FEATURES);

void features_measure(const Search *search, Hit *hit) {
    if (!hit->features) hit->features = ARENA_NEW(search->arena, double, FEATURE_COUNT);
    for (size_t i = 0; i < FEATURE_COUNT; i++) hit->features[i] = FEATURES[i].measure(search, hit);
}
