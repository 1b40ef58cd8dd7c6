/* BM25 of a query's words, over symbols, files and paths. The words are weighed by their counts in all the corpora
 * together, so a score in one means the same as in another. */
#ifndef CODE_SEARCH_WORDS_H
#define CODE_SEARCH_WORDS_H

#include "code/corpus/node.h"
#include "code/search/query/query.h"
#include "code/search/term_set.h"

typedef struct {
    Term term;
    double weight;     /* in the query */
    double worth;      /* that, times its rarity among symbols */
    double file_worth; /* and times its rarity among files */
    size_t symbols;    /* that have it */
    size_t position;   /* among the words that are written in the query */
} ScoredTerm;

/* Two terms that follow each other in the query. */
typedef struct {
    size_t first, second;
    double worth; /* the lesser of theirs */
} ScoredPair;

typedef struct {
    Matches *by_corpus;
    VEC(ScoredTerm) terms; /* the most telling first */
    IntMap term_numbers;
    TermSet written, in_title, in_prose, compound; /* see QueryTerm */
    VEC(ScoredPair) pairs;
    double pairs_worth;
    double written_worth;  /* of all the written words, found or not */
    double title_worth;    /* of those of the title that were found */
    double unknown_worth;  /* of those that no corpus has */
    double rarest;         /* the rarity of a word that one symbol has */
    size_t files;          /* in all the corpora */
    StrList unknown_words; /* that no corpus has */
} WordScores;

WordScores words_score(const Corpora *corpora, const Query *query);

/* For the node's file. */
static inline const FileMatch *words_of_file(const WordScores *words, Node node) {
    return &words->by_corpus[node.corpus->number].files[node.file];
}

/* 0 for a term that was not scored. */
double words_worth(const WordScores *words, Term term);
double words_worth_of_set(const WordScores *words, TermSet set);
/* The same for those that were written. */
static inline double words_written_worth(const WordScores *words, TermSet set) {
    return words_worth_of_set(words, terms_in_both(set, words->written));
}

#endif
