/* The subjects of a short query: the definitions that it asks for by name, as in "parse_header quoted boundary".
 * Its other words only choose among namesakes. */
#ifndef CODE_SUBJECTS_H
#define CODE_SUBJECTS_H

#include "code/search/rank.h"

/* Sets the `standing` of the ranking's hits, which are best first. If the query asks for nothing but its subjects, sets
 * `has_only_subjects` and moves them to the front. */
void subjects_mark(Repo *repo, const Query *query, Ranking *ranking);

/* The methods that the query's plain words name, in the types that it names: "filter" of "QuerySet filter". */
Nodes subjects_named_members(Repo *repo, const Query *query);

#endif
