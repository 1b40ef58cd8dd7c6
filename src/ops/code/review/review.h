/* `context --diff`: a change, set out for review. */
#ifndef OPS_CODE_REVIEW_REVIEW_H
#define OPS_CODE_REVIEW_REVIEW_H

#include "ops/code/common.h"

/* A CodeHandler for the parameters of `context`, and one checkout. The query is the revision to compare with. */
bool review_answer(const Request *request, const Corpora *corpora, Reply *reply, Error *err);

#endif
