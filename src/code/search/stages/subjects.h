/* The subjects of a short query: the definitions that it asks for by name, as in "parse_header quoted boundary".
 * Its other words only choose among namesakes. */
#ifndef CODE_SUBJECTS_H
#define CODE_SUBJECTS_H

#include "code/search/ranking.h"

/* Sets the `standing` of the ranking's hits, which are best first. If the query asks for nothing but its subjects, sets
 * `has_only_subjects` and moves them to the front. */
void subjects_mark(const Corpora *corpora, const Query *query, Ranking *ranking);

#endif
