#include "ops/code/read/read.h"

#include "ops/code/common.h"
#include "ops/code/operations.h"

/* Unless a budget is given: whoever names a long file or class mostly wants one thing in it. */
enum { CONTAINER_TOKENS_USUAL = 1500, CANDIDATES_USUAL = 12 };
/* Bounds what is tried of a huge file. Only blank lines and folded comments come near it. */
enum { LINES_PER_TOKEN_MAX = 4 };

/* An item that waits for room. */
typedef struct {
    ReadItem *item;
    size_t cost; /* of its whole text; anything over the budget may be less than the truth */
} Wish;

typedef VEC(Wish) Wishes;

static size_t cost_of(Repo *repo, const Passage *passage, size_t budget) {
    Buf text = {0};
    passage_write(passage, passage->range, false, &text);
    size_t cost = token_counter_count_up_to(&repo->view->counter, buf_str(&text), budget);
    buf_free(&text);
    return cost;
}

static int cheapest_first(const void *left, const void *right) {
    const Wish *a = left;
    const Wish *b = right;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : COMPARE(a->item, b->item);
}

/* Takes every passage down to its heading, and returns them cheapest first. */
static Wishes withdraw_passages(Reading *reading, size_t budget) {
    Wishes wishes = {0};
    for (size_t i = 0; i < reading->items.count; i++) {
        ReadItem *item = &reading->items.items[i];
        item->shown = 0;
        if (item->form != READ_WHOLE) continue;
        vec_push(reading->repo->arena, &wishes, (Wish){item, cost_of(reading->repo, &item->passage, budget)});
        item->rows = passage_outline(reading->repo, &item->passage);
        item->form = item->rows.count ? READ_OUTLINE : READ_PART;
    }
    vec_sort(&wishes, cheapest_first);
    return wishes;
}

static size_t allowance_of(const Reading *reading, const ReadItem *item, size_t budget) {
    bool is_container = item->is_file || item->rows.count;
    return is_container && !request_has(reading->request, "budget") ? CONTAINER_TOKENS_USUAL : budget;
}

static void list_candidates(Reading *reading, Fitter *fitter, size_t budget) {
    size_t most = request_has(reading->request, "budget") ? budget : CANDIDATES_USUAL;
    for (size_t i = 0; i < reading->listed; i++) {
        ReadItem *item = &reading->items.items[i];
        if (item->candidates.count) fitter_raise(fitter, &item->shown, MIN(item->candidates.count, most), budget);
    }
}

/* As many as can be come whole, the cheapest first. Returns the others. */
static Wishes grant_whole(Reading *reading, Fitter *fitter, const Wishes *wishes, size_t budget) {
    Wishes others = {0};
    for (size_t i = 0; i < wishes->count; i++) {
        ReadItem *item = wishes->items[i].item;
        ReadForm lesser = item->form;
        if (item >= reading->items.items + reading->listed) continue;
        item->form = READ_WHOLE;
        if (wishes->items[i].cost <= allowance_of(reading, item, budget) && fitter_measure(fitter) <= budget) continue;
        item->form = lesser;
        vec_push(reading->repo->arena, &others, wishes->items[i]);
    }
    return others;
}

static void share_the_rest(Reading *reading, Fitter *fitter, const Wishes *others, size_t budget) {
    for (size_t i = 0; i < others->count; i++) {
        ReadItem *item = others->items[i].item;
        size_t spent = fitter_measure(fitter);
        size_t share = MIN((budget - spent) / (others->count - i), allowance_of(reading, item, budget));
        size_t most = item->form == READ_OUTLINE ? item->rows.count : range_length(item->passage.range) - 1;
        most = MIN(most, LINES_PER_TOKEN_MAX * share);
        fitter_raise(fitter, &item->shown, most, spent + share);
    }
}

static void fit(Reading *reading, ReplyWriter *write, size_t budget) {
    Fitter fitter = fitter_new(reading->repo, write, reading);
    Wishes wishes = withdraw_passages(reading, budget);
    reading->listed = 0;
    fitter_raise(&fitter, &reading->listed, MIN(reading->items.count, budget), budget);
    Wishes others = grant_whole(reading, &fitter, &wishes, budget);
    list_candidates(reading, &fitter, budget);
    share_the_rest(reading, &fitter, &others, budget);
}

static bool lies_within(const Passage *inner, const Passage *outer) {
    return str_equal(inner->path, outer->path) && outer->range.first <= inner->range.first &&
           inner->range.last <= outer->range.last;
}

/* A passage that another holds is only named, where that is cheaper. */
static void mark_repeats(Reading *reading) {
    Fitter fitter = fitter_new(reading->repo, read_write_text, reading);
    ReadItem *items = reading->items.items;
    for (size_t i = reading->listed; i-- > 0;) {
        for (size_t j = 0; items[i].form == READ_WHOLE && j < reading->listed; j++) {
            if (j == i || items[j].form != READ_WHOLE || !lies_within(&items[i].passage, &items[j].passage)) continue;
            size_t before = fitter_measure(&fitter);
            items[i].form = READ_REPEAT;
            if (fitter_measure(&fitter) >= before) items[i].form = READ_WHOLE;
            break;
        }
    }
}

/* Fails when no target gave anything but an error. */
static bool report_failures(const Reading *reading, Reply *reply, Error *err) {
    StrList messages = {0};
    for (size_t i = 0; i < reading->items.count; i++) {
        const Error *failure = reading->items.items[i].error;
        if (!failure) continue;
        vec_push(reading->repo->arena, &messages, str_from(failure->message));
        err->kind = failure->kind;
    }
    reply->failed = messages.count > 0;
    return messages.count < reading->items.count ||
           error_set(err, err->kind, "%s", str_join(reading->repo->arena, &messages, "; ").data);
}

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    Reading reading = read_begin(request, repo, request_flag(request, "line_numbers"));
    const StrList *targets = request_list(request, "targets");
    for (size_t i = 0; i < targets->count; i++) read_find(request, repo, targets->items[i], &reading.items);
    if (!report_failures(&reading, reply, err)) return false;

    for (size_t i = 0; i < reading.items.count; i++) {
        ReadItem *item = &reading.items.items[i];
        item->shown = item->candidates.count;
        if (item->form == READ_WHOLE) read_prepare(&reading, item);
    }
    reading.listed = reading.items.count;
    ReplyWriter *write = request->json ? read_write_json : read_write_text;
    if (!request->json || request_has(request, "budget")) fit(&reading, write, code_count(request, "budget", 0));
    if (!request->json) mark_repeats(&reading);
    write(&reading, &reply->body);
    read_record(&reading);
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    return code_check_budget(request, err) && code_run_in(request, request_text(request, "repo"), answer, reply, err);
}

static const Param PARAMS[] = {
    {"targets", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_REPEATED, "TARGET",
     .help = "A name, Class.method, path:name, path:line, path:10-40 or a file"},
    REPO_PARAM,
    BUDGET_PARAM("6000"),
    {"line_numbers", PARAM_FLAG, .help = "Number every line"},
    BRIEF_PARAM,
    {0},
};

static const ShortFlag SHORT_FLAGS[] = {
    {'n', "line_numbers"},
    {'b', "brief"},
    {0},
};

const Operation OP_READ = {
    .name = "read",
    .summary = "Definitions, ranges and files, each exact and whole",
    .details = "path:line gives the definition that holds the line. An ambiguous name lists its candidates, and a "
               "missing one the nearest names. A bad target does not spoil the others.\n"
               "A file or class that is over the budget comes as an outline with ranges; unless --budget is given, so "
               "does one of over 1,500 tokens. JSON is complete unless --budget is given.",
    .examples = "winnow read Uploader.send next_delay\n"
                "winnow read -n src/upload.py:10-40\n"
                "winnow read src/upload.py",
    .params = PARAMS,
    .short_flags = SHORT_FLAGS,
    .run = run,
};
