/* What is known before any query: code is likelier to be the answer than its tests, examples or translations.
 * A search uses these only to choose which files to read: its order is fitted. Maps, links and lookups sort by them. */
#ifndef CODE_PRIORS_H
#define CODE_PRIORS_H

#include "code/corpus/node.h"
#include "code/search/files/traits.h"

/* Factors up to 1. When the query is about tests, they lose nothing. */
double prior_of_traits(Traits traits);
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
Role role_of_path(Corpus *corpus, Str path);

/* Whether it is the product's own code: no test, example, document, copy or stub of types. */
bool role_is_product(Node node);

/* Whether the node is a test, or inside one. */
bool prior_is_test(Node node);
/* The same, whatever its file is. */
bool prior_is_in_test_symbol(Node node);

#endif
