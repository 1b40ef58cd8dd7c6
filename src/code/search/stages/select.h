/* The last stage: which of the scored hits to give, for variety, and how far to trust them. */
#ifndef CODE_SELECT_H
#define CODE_SELECT_H

#include "code/search/ranking.h"
#include "code/search/stages/score.h"

Ranking select_hits(const Search *search, const Scored *scored);

#endif
