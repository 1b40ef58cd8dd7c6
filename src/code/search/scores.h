/* The first stage of ranking: BM25 over symbols, files and paths, from the postings alone. */
#ifndef CODE_SCORES_H
#define CODE_SCORES_H

#include "code/search/query.h"

typedef struct {
    float score;
    float matched; /* the worth of the written words that it has */
} SymbolScore;

typedef struct {
    uint32_t first_found; /* 0 when no word is in its text */
    float best_symbol;
    float score;
    float path;    /* the share of the query that its path has */
    float matched; /* as for a symbol */
} FileScore;

typedef struct Scorer Scorer;

typedef struct {
    Scorer *scorer;
    FileScore *files;     /* by FileIndex */
    IntMap terms;         /* the terms that were scored, numbered for `worths` */
    VEC(double) worths;   /* weight times rarity */
    double written_worth; /* of all the written words, found or not */
    double rarest;        /* the rarity of a word that one symbol has */
    StrList unknown_words;
} Scores;

Scores scores_compute(Repo *repo, const Query *query);

/* One for each of the file's symbols; NULL when no word is in its text. */
const SymbolScore *scores_of_symbols(const Scores *scores, FileIndex file);

/* 0 for a term that was not scored. */
static inline double scores_worth(const Scores *scores, Term term) {
    size_t number = int_map_find(&scores->terms, term);
    return number < scores->worths.count ? scores->worths.items[number] : 0;
}

#endif
