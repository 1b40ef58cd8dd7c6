/* What a repository's latest commits say of the candidates: whether each was changed by commits that read like the
 * query, or together with the tests that best match it. */
#ifndef CODE_SEARCH_PAST_H
#define CODE_SEARCH_PAST_H

#include "code/search/stages/search.h"

/* Sets each candidate's `past`. If any of their corpora has too little history, all stay zeroed: it would else lose to
 * the others for that alone. */
void past_read(Search *search);

#endif
