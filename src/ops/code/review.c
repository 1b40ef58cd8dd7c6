#include "ops/code/review.h"

#include "code/history/changes.h"
#include "ops/code/operations.h"
#include "ops/code/pack_forms.h"

enum { DIFF_HITS = 60 };

bool review_answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    Query query = {.text = request_text(request, "query")};
    RankOptions options = code_rank_options(request, repo);
    options.limit = request_has(request, "limit") ? MIN(options.limit, PACK_HITS_MAX) : DIFF_HITS;
    Ranking ranking;
    if (!changes_rank(repo, query.text.len ? query.text : S("HEAD"), &options, &ranking, err)) return false;
    PackOptions pack = {(size_t)request_integer(request, "budget"), !request_flag(request, "no_related"),
                        .ledger = request->ledger};
    bool in_parts = request->operation == &OP_PACK_PARTS;
    const PackFormat *format = request->json && !in_parts ? &PACK_AS_JSON : &PACK_AS_TEXT;
    Pack plan = pack_write(repo, &query, &ranking, &pack, format, &reply->body);
    if (in_parts) pack_take_apart(&plan, reply);
    return true;
}
