/* The literals of a short query, such as an environment variable, a column, a CSS class or a URL, and all their uses.
 * No definition answers for these, and a few of their uses would be taken for all. */
#ifndef CODE_LITERALS_H
#define CODE_LITERALS_H

#include "code/grep/tally.h"
#include "code/search/rank.h"

typedef struct {
    StrList texts;           /* those that are used somewhere; none when the query has no such literal */
    bool is_whole_query;     /* it asks for nothing else */
    CorpusPaths named_files; /* whose paths hold one of them, as app/api/send/route.ts holds "/api/send" */
    Pattern *pattern;
    Tally tally;
} Literals;

/* Searches the files that `options` allow. Where the ranking has found the function that was asked for, the other words
 * only chose it, and are no literals. Release with literals_free. */
Literals literals_find(const Corpora *corpora, const Query *query, const Ranking *ranking, const RankOptions *options);
void literals_free(Literals *literals);

#endif
