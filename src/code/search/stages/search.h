/* One query on its way through the stages of ranking: what they all read. */
#ifndef CODE_SEARCH_H
#define CODE_SEARCH_H

#include "code/search/files/traits.h"
#include "code/search/options.h"
#include "code/search/stages/coverage.h"

/* What the query says of a whole file, beside having its words. */
typedef struct {
    float named;         /* the most of any of its symbols */
    bool is_located;     /* the query points into it */
    bool is_required;    /* that, or it asks for something that the file defines */
    bool is_named;       /* the query has its name */
    bool is_named_fully; /* with a folder too */
    bool is_beside;      /* in the folder of the file being worked on */
    bool is_used;        /* by the file being worked on */
} FileEvidence;

/* See ties.h. */
typedef struct {
    double imported_by_leaders, imported_by_tests, tested_by_name;
} FileTies;

/* See past.h. */
typedef struct {
    double like_query;
    double with_tests;
    double title_words, title_owned;
} FilePast;

/* A file that is worth scoring. */
typedef struct {
    Node node;
    Traits traits;
    double prior;
    double rough; /* the score that got it here */
    Hits hits;    /* never empty */
    FileEvidence evidence;
    FileWords words;
    NameWords name, folders;
    FileTies ties;
    FilePast past;

    float *inputs; /* see inputs.h */
    double odds;   /* their logarithm, but for a constant that all the query's files share */
} Candidate;

typedef VEC(Candidate) Candidates;

/* There are more only for a longer list, or when the query points at many. */
enum { USUAL_CANDIDATES = 40 };

typedef struct {
    Arena *arena;
    const Corpora *corpora;
    const Query *query;
    const RankOptions *options;
    WordScores words;

    Candidates candidates; /* by their rough scores */
    Candidates tests;      /* those that best match the words, candidates or not: only `node` and `rough` are set */
} Search;

#endif
