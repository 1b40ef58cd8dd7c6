/* A request's `limit`, `path`, `exclude_path` and `from_path`, as ranking takes them. */
#ifndef OPS_CODE_RANK_OPTIONS_H
#define OPS_CODE_RANK_OPTIONS_H

#include "code/corpus/corpora.h"
#include "code/search/options.h"
#include "ops/operation.h"

/* A path that starts with one repository's prefix is that one's alone. Any other applies to each. */
RankOptions rank_options_read(const Request *request, const Corpora *corpora);
/* A path as the user gave it, as a path from the corpus's root. One that lies elsewhere comes out matching no file. */
Str rank_options_path(const Corpora *corpora, const Corpus *corpus, Str given);
/* Refuses a `path` that holds no indexed file, since "no match" would mislead. */
bool rank_options_check(const Corpora *corpora, const RankOptions *options, Error *err);

#endif
