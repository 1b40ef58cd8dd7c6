/* The numbers by which a query is read and its words are counted. What they give are features, and the weights of those
 * are fitted: see fitted/models.h. */
#ifndef CODE_WEIGHTS_H
#define CODE_WEIGHTS_H

typedef struct {
    /* A word of the query counts 1. Next to that: */
    double asking;         /* "calls", "implemented": how it is asked */
    double new_word;       /* of a name that a request asks to add */
    double joined_words;   /* "form set" as "formset" */
    double in_code;        /* in a block of code or output */
    double title;          /* added for a word of the first line of several */
    double question_words; /* past this many, matches with names and popular files count less */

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

    double namesake_margin; /* a factor: how much more of the keywords lets a namesake overtake a better hit */
    double subject_share; /* of a few keywords, by rarity, that a named type or its member must have to answer alone */
} Weights;

extern const Weights WEIGHTS;

#endif
