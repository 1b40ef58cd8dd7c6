/* What is known before any query: code is likelier to be the answer than its tests, examples or translations. */
#ifndef CODE_PRIORS_H
#define CODE_PRIORS_H

#include "code/node.h"

/* Factors up to 1. When the query is about tests, they lose nothing. */
double prior_of_file(const Repo *repo, FileIndex file, bool about_tests);
double prior_of_symbol(Repo *repo, Node node, bool about_tests);

/* Whether the node is a test, or inside one. */
bool prior_is_test(Repo *repo, Node node);

#endif
