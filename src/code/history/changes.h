/* What a reviewer needs to read: the changed definitions, then their callers and their tests. */
#ifndef CODE_CHANGES_H
#define CODE_CHANGES_H

#include "code/search/rank.h"

/* Compares the files as they are, untracked ones too, with where HEAD and `revision` last met. */
bool changes_rank(Repo *repo, Str revision, const RankOptions *options, Ranking *out, Error *err);

#endif
