#include "code/search/stages/past.h"

#include "terms/bm25.h"

enum { COMMITS_MIN = 30 };

/* For BM25 over messages, and over all the messages of one file. */
#define USUAL_MESSAGE_WORDS 12.0
#define USUAL_CHANGES 20.0
#define LENGTH_MATTERS 0.3

/* How one commit bears on the query. */
typedef struct {
    TermSet words;
    double likeness;
    double with_tests;
} Bearing;

typedef struct {
    const WordScores *words;
    const Commits *commits;
    Bearing *bearings;                /* by age */
    size_t counts[WEIGHED_TERMS_MAX]; /* of the commits that have each term */
} Past;

static double worth_in_messages(const Past *past, size_t term) {
    return past->words->terms.items[term].weight * bm25_rarity(past->counts[term], past->commits->count);
}

static void match_messages(Past *past) {
    for (size_t term = 0; term < past->words->terms.count; term++) {
        CommitMentions mentions = commits_with_word(past->commits, past->words->terms.items[term].term);
        past->counts[term] = mentions.count;
        double worth = worth_in_messages(past, term);
        for (size_t i = 0; i < mentions.count; i++) {
            Bearing *bearing = &past->bearings[mention_age(mentions.items[i])];
            bearing->likeness += worth;
            term_set_add_if(&bearing->words, term, true);
        }
    }
}

/* Makes each a share of the best, to the fourth power: so a few close commits outweigh many faint ones. */
static void sharpen_likeness(Past *past) {
    const Commits *commits = past->commits;
    double best = 1;
    for (size_t age = 0; age < commits->count; age++) {
        double *likeness = &past->bearings[age].likeness;
        *likeness /= bm25_length_norm(commits->sizes[age].words, USUAL_MESSAGE_WORDS, LENGTH_MATTERS);
        best = MAX(best, *likeness);
    }
    for (size_t age = 0; age < commits->count; age++) {
        double share = past->bearings[age].likeness / best;
        past->bearings[age].likeness = share * share * share * share;
    }
}

/* A test's share of the best one's score is spread over its commits. */
static void match_tests(Past *past, const Candidates *tests, const Corpus *corpus) {
    for (size_t i = 0; i < tests->count; i++) {
        const Candidate *test = &tests->items[i];
        if (test->node.corpus != corpus) continue;
        CommitMentions changes = commits_changing(past->commits, node_path(test->node));
        double worth = test->rough / tests->items[0].rough / (double)(changes.count + 1);
        for (size_t j = 0; j < changes.count; j++) past->bearings[mention_age(changes.items[j])].with_tests += worth;
    }
}

/* `own` has, for each term, the file's commits that have it. */
static void add_title_words(const Past *past, const double *own, double changes, FilePast *file) {
    TermSet title = past->words->in_title;
    for (size_t term; term_set_next(&title, &term);) {
        if (own[term] <= 0) continue;
        double count = own[term] / bm25_length_norm(changes, USUAL_CHANGES, LENGTH_MATTERS);
        file->title_words += worth_in_messages(past, term) * bm25_saturate(count, 1);
        file->title_owned += past->words->terms.items[term].worth * own[term] / (double)(past->counts[term] + 2);
    }
}

static FilePast past_of_file(const Past *past, Str path) {
    FilePast file = {0};
    double own[WEIGHED_TERMS_MAX] = {0};
    double changes = 0;
    CommitMentions mentions = commits_changing(past->commits, path);
    for (size_t i = 0; i < mentions.count; i++) {
        size_t age = mention_age(mentions.items[i]);
        const Bearing *bearing = &past->bearings[age];
        /* A commit says less of each file, the more it changes. */
        double share = 1 / sqrt(MAX(past->commits->sizes[age].files, 1));
        changes += share;
        file.like_query += share * bearing->likeness;
        file.with_tests += share * bearing->with_tests;
        TermSet words = bearing->words;
        for (size_t term; term_set_next(&words, &term);) own[term] += share;
    }
    add_title_words(past, own, changes, &file);
    return file;
}

static void read_corpus(Search *search, const Corpus *corpus, const Commits *commits) {
    Past past = {&search->words, commits, .bearings = ARENA_NEW(search->arena, Bearing, commits->count)};
    match_messages(&past);
    sharpen_likeness(&past);
    match_tests(&past, &search->tests, corpus);
    for (size_t i = 0; i < search->candidates.count; i++) {
        Candidate *file = &search->candidates.items[i];
        if (file->node.corpus == corpus) file->past = past_of_file(&past, node_path(file->node));
    }
}

void past_read(Search *search) {
    const Commits **by_corpus = ARENA_NEW(search->arena, const Commits *, search->corpora->count);
    for (size_t i = 0; i < search->candidates.count; i++) {
        Corpus *corpus = search->candidates.items[i].node.corpus;
        if (by_corpus[corpus->number]) continue;
        const Commits *commits = corpus_commits(corpus);
        if (!commits || commits->count < COMMITS_MIN) return;
        by_corpus[corpus->number] = commits;
    }
    for (size_t i = 0; i < search->corpora->count; i++) {
        if (by_corpus[i]) read_corpus(search, search->corpora->items[i], by_corpus[i]);
    }
}
