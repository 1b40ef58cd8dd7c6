/* The numbers that ranking depends on, but for the features' own weights in stages/features.c.
 * docs/code-measurements.md says how they were chosen. */
#ifndef CODE_WEIGHTS_H
#define CODE_WEIGHTS_H

#include <stddef.h>

typedef struct {
    /* A word of the query counts 1. Next to that: */
    double asking;       /* "calls", "implemented": how it is asked */
    double new_word;     /* of a name that a request asks to add */
    double joined_words; /* "form set" as "formset" */
    double shortening;   /* "config" for "configuration" */
    size_t shortening_min, shortening_max;
    double title;          /* added for a word of the first line of several */
    double question_words; /* past this many, matches with names and popular files count less */
    double repeats;        /* times the logarithm of its count */

    /* How surely something is meant as a name; the whole query as a name is 1. */
    double name_in_prose;
    double capitalised_word;
    double name_in_body; /* a factor, below a title */

    double name_crowding;   /* how much each name loses when the query has many */
    double name_popularity; /* how much one in prose loses when many files use it */

    /* How well a definition answers to a name. One that is spelled and qualified as asked is 1. */
    double other_case;
    double outranked_case;            /* the same, when another is in the case that was asked */
    double other_owner, other_module; /* factors, when the qualifier does not fit a member, or anything else */
    double named_in_own_file;         /* a factor: its file is named after it */

    /* BM25 over symbols. A word in the body counts 1. */
    double in_name, in_heading, in_doc;
    double symbol_k, symbol_b;
    /* BM25 over files. */
    double file_k, file_b, file_in_name;
    double in_directory; /* a word of the path, next to one of the file's name */

    /* Factors on the score. */
    double test, example, legacy, vendored, generated, document, other_text, data, type_stub, internal;
    double declaration, type, variable, loose_lines;
    double same_file;  /* for each better hit in its file */
    double named_lead; /* the most that a named hit scores over the next */

    double namesake_margin; /* a factor: how much more of the keywords lets a namesake overtake a better hit */
    double subject_share; /* of a few keywords, by rarity, that a named type or its member must have to answer alone */

    /* A match is weak when the best hit has less than both of these. */
    double enough_share; /* of the query's words, by rarity */
    double unknown_word; /* a word that no file has counts this many times in that whole */
    double enough_words; /* in all, counted in the rarest possible words */
} Weights;

extern const Weights WEIGHTS;

#endif
