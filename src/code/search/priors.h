/* What is known before any query: code is likelier to be the answer than its tests, examples or translations. */
#ifndef CODE_PRIORS_H
#define CODE_PRIORS_H

#include "code/corpus/node.h"

/* Factors up to 1. When the query is about tests, they lose nothing. */
double prior_of_file(Corpus *corpus, FileIndex file, bool about_tests);
double prior_of_symbol(Node node, bool about_tests);

/* What a file is for, in the order in which a reader wants to see it. */
typedef enum {
    ROLE_SOURCE,
    ROLE_CONFIG,  /* any other text that the product runs on: settings, templates, styles, schemas */
    ROLE_EXAMPLE, /* also a benchmark */
    ROLE_TEST,
    ROLE_DOCUMENT,
    ROLE_GENERATED, /* also vendored code, lock files, translations and data */
    ROLES,
} Role;

/* For any path from the root, indexed or not. */
Role role_of_path(const Corpus *corpus, Str path);

/* Whether it is the product's own code: no test, example, document, copy or stub of types. Unlike a prior, this does
 * not guess that a folder such as v1/ or internal/ matters less. */
bool role_is_product(Node node);

/* Whether the node is a test, or inside one. */
bool prior_is_test(Node node);

#endif
