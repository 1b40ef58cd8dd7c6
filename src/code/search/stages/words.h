/* BM25 of a query's words, over symbols, files and paths. The words are weighed by their counts in all the corpora
 * together, so a score in one means the same as in another. */
#ifndef CODE_SEARCH_WORDS_H
#define CODE_SEARCH_WORDS_H

#include "code/corpus/corpora.h"
#include "code/search/query/query.h"

typedef struct {
    Matches *by_corpus;
    IntMap terms;          /* those that were scored, numbered for `worths` */
    VEC(double) worths;    /* weight times rarity */
    double written_worth;  /* of all the written words, found or not */
    double rarest;         /* the rarity of a word that one symbol has */
    StrList unknown_words; /* that no corpus has */
} WordScores;

WordScores words_score(const Corpora *corpora, const Query *query);

/* For the node's file. */
static inline const FileMatch *words_of_file(const WordScores *words, Node node) {
    return &words->by_corpus[node.corpus->number].files[node.file];
}

/* One for each symbol of the node's file; NULL when no word is in its text. */
const SymbolMatch *words_of_symbols(const WordScores *words, Node node);
/* Zeros when it has no word. */
SymbolMatch words_of_node(const WordScores *words, Node node);
/* 0 for a term that was not scored. */
double words_worth(const WordScores *words, Term term);

#endif
