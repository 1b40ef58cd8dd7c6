/* One query on its way through the stages of ranking: what they all read. */
#ifndef CODE_SEARCH_H
#define CODE_SEARCH_H

#include "code/search/options.h"
#include "code/search/stages/words.h"

/* What the query says of a whole file, beside having its words. The candidates stage sets it. */
typedef struct {
    bool is_named;       /* the query has its name */
    bool is_named_fully; /* with a folder too */
    bool is_beside;      /* in the folder of the file being worked on */
    bool is_used;        /* by the file being worked on */
    bool is_shortlisted; /* for its words */
} FileEvidence;

typedef struct {
    Arena *arena;
    const Corpora *corpora;
    const Query *query;
    const RankOptions *options;
    WordScores words;
    /* The best BM25 of any symbol and of any file that is allowed, each times its file's prior. Never 0. */
    double best_symbol;
    double best_file;
    FileEvidence **files; /* by corpus, then by FileIndex */
} Search;

/* Scores the query's words in every corpus. */
Search search_begin(const Corpora *corpora, const Query *query, const RankOptions *options);

static inline FileEvidence *search_file_evidence(const Search *search, Node node) {
    return &search->files[node.corpus->number][node.file];
}

/* The prior of the node's file; 0 when the options exclude it. */
double search_prior_if_allowed(const Search *search, Node node);

#endif
