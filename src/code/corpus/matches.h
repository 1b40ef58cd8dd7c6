/* What ranking and a corpus tell each other about a query's words.
 *
 * The corpus counts each term. Ranking pools the counts of all its corpora, and weighs the terms by them. Each corpus
 * then works out BM25 with those weights, so scores from different corpora can be compared. */
#ifndef CODE_MATCHES_H
#define CODE_MATCHES_H

#include "code/index/file_row.h"
#include "terms/terms.h"

/* How many of each have the term. */
typedef struct {
    size_t symbols;
    size_t files; /* in their text */
    size_t paths;
} TermCounts;

typedef struct {
    Term term;
    Str word;
    double in_symbol;     /* the most that it adds to a symbol's score */
    double in_file;       /* and to a file's */
    float in_file_name;   /* what it adds to a path's score there, */
    float in_folder_name; /* and there */
} WeighedTerm;

enum { WEIGHED_TERMS_MAX = 100 };

typedef struct {
    VEC(WeighedTerm) list;
    /* What one occurrence counts, next to one in a body. */
    double in_name, in_heading, in_doc, file_in_name;
    /* BM25's constants, and the average lengths in terms. */
    double symbol_k, symbol_b, symbol_length;
    double file_k, file_b, file_length;
} WeighedTerms;

/* One term in one symbol. */
typedef struct {
    uint32_t symbol;
    float strength; /* the share of the term's `in_symbol` that it earns */
    uint8_t term;   /* its position in WeighedTerms */
    uint8_t count;  /* in its lines; past a dozen or so, it stops rising */
    bool in_name, in_heading, in_doc;
} Occurrence;

typedef VEC(Occurrence) Occurrences;

typedef struct {
    float best_symbol; /* 0 when no word is in its text */
    float score;
    float path; /* the share of the query that its path has */
} FileMatch;

/* It lives in the corpus's arena. */
typedef struct {
    const FileMatch *files; /* by FileIndex */
    /* Sets `out` to a file's, term by term. They are read only on demand: for every symbol that has a common word, they
     * would be tens of megabytes in a large repository. */
    void (*list_occurrences)(void *state, FileIndex file, Occurrences *out);
    void *state;
} Matches;

#endif
