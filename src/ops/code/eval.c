#include "base/text/text.h"
#include "base/text/utf8.h"
#include "code/corpus/kinds/checkout.h"
#include "code/history/evaluation.h"
#include "code/pack/excerpt.h"

#include "ops/code/common.h"
#include "ops/code/operations.h"

enum { MISSES_LISTED = 10, MISS_BEYOND = 5, TITLE_BYTES_MAX = 80, PATH_BYTES_MAX = 200 };

static const size_t TOPS[] = {1, 5, 10};

static double share_within(const Tasks *tasks, size_t top) {
    size_t count = 0;
    for (size_t i = 0; i < tasks->count; i++) count += tasks->items[i].rank && tasks->items[i].rank <= top;
    return (double)count / (double)tasks->count;
}

static double mean_reciprocal_rank(const Tasks *tasks) {
    double sum = 0;
    for (size_t i = 0; i < tasks->count; i++) sum += tasks->items[i].rank ? 1 / (double)tasks->items[i].rank : 0;
    return sum / (double)tasks->count;
}

static void write_json(Arena *arena, const Tasks *tasks, Reply *reply) {
    JsonWriter json = reply_open_json(reply);
    for (size_t i = 0; i < COUNT_OF(TOPS); i++)
        json_put_real(&json, str_format(arena, "top_%zu", TOPS[i]).data, share_within(tasks, TOPS[i]));
    json_put_real(&json, "mrr", mean_reciprocal_rank(tasks));
    json_open_array(&json, "tasks");
    for (size_t i = 0; i < tasks->count; i++) {
        const Task *task = &tasks->items[i];
        json_open_object(&json, NULL);
        json_put_str(&json, "query", task->query);
        json_put_str(&json, "commit", task->commit);
        json_put_strs(&json, "files", &task->files);
        json_put_source(&json, "rank", task->rank ? str_format(arena, "%zu", task->rank) : S("null"));
        json_close_object(&json);
    }
    json_close_array(&json);
    reply_close_json(&json);
}

static void write_text(const Tasks *tasks, Buf *out) {
    buf_format(out, "%zu task%s. A right file is", tasks->count, plural(tasks->count));
    for (size_t i = 0; i < COUNT_OF(TOPS); i++)
        buf_format(out, "%s in the top %zu: %.0f%%", i ? "," : "", TOPS[i], 100 * share_within(tasks, TOPS[i]));
    buf_format(out, ". Mean reciprocal rank: %.2f\n", mean_reciprocal_rank(tasks));
    for (size_t i = 0, listed = 0; i < tasks->count && listed < MISSES_LISTED; i++) {
        const Task *task = &tasks->items[i];
        if (task->rank && task->rank <= MISS_BEYOND) continue;
        if (!listed++) buf_format(out, "Not in the top %d (--json has every task):\n", MISS_BEYOND);
        buf_add_c(out, "  ");
        text_add_one_line(out,
                          utf8_truncate(str_slice(task->query, 0, str_find_char(task->query, '\n')), TITLE_BYTES_MAX));
        buf_add_c(out, " -> ");
        excerpt_add_line(out, task->files.items[0], PATH_BYTES_MAX);
        buf_add_char(out, '\n');
    }
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    CorpusPlace place = {.data_dir = request->data_dir, .progress = request->progress};
    Tasks tasks;
    if (!corpora_locate(arena, request_text(request, "repo"), &place, err)) return false;
    if (!checkout_require(place.kind, place.root, "eval", err)) return false;
    bool ok = request_has(request, "tasks")
                  ? tasks_from_file(arena, request_text(request, "tasks"), &tasks, err)
                  : tasks_from_history(arena, place.root, code_count(request, "commits", 1), &tasks, err);
    if (!ok || !tasks_score(arena, &place, &tasks, code_stop(request), err)) return false;
    if (request->json) {
        write_json(arena, &tasks, reply);
    } else {
        write_text(&tasks, &reply->body);
    }
    return true;
}

static const Param PARAMS[] = {
    REPO_PARAM,
    {"commits", PARAM_INTEGER, 0, "N", .help = "How many recent commits to use as tasks", .fallback = "50"},
    {"tasks", PARAM_PATH, PARAM_LOCAL, "FILE",
     .help = "Use these tasks instead: JSON Lines with query, files and, if not the present tree, commit"},
    {0},
};

const Operation OP_EVAL = {
    .name = "eval",
    .summary = "Measure how often winnow finds the right file in your own repository",
    .details =
        "Each recent commit is a task: its message is the query, its parent is the tree that is searched, and the "
        "files that it changed are the answer. The work tree is not touched.",
    .examples = "winnow eval --commits 100\nwinnow eval --tasks tasks.jsonl",
    .params = PARAMS,
    .run = run,
    .cancellable = true,
};
