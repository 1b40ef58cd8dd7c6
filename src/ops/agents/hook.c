/* Decides whether a whole-file read of data becomes a read of its sidecars. All of its files are swapped, or none. */
#include <stdlib.h>

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "data/read/document.h"
#include "data/select/select.h"
#include "data/select/settings.h"
#include "ops/agents/agents.h"
#include "ops/agents/evidence.h"
#include "ops/data/operations.h"
#include "os/charsets.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/fs.h"

enum { TIME_LIMIT_MS = 500, TIME_LIMIT_MAX_MS = 3600 * 1000 };

static const struct {
    Variable variable;
    const char *param;
} SELECT_SETTINGS[] = {
    {ENV_CONTEXT_OPTIMIZER_MAX_BYTES, "max_bytes"},
    {ENV_CONTEXT_OPTIMIZER_MIN_SAVINGS_RATIO, "min_savings_ratio"},
    {ENV_CONTEXT_OPTIMIZER_MIN_SAVED_TOKENS, "min_saved_tokens"},
    {ENV_CONTEXT_OPTIMIZER_CANDIDATE_TIER, "candidate_tier"},
};

typedef struct {
    const Request *request;
    Arena *arena;
    const Host *host;
    int64_t started_ns;
    WholeRead read;
    Request select;
    Evidence evidence;
    LosslessView view;
    VEC(Saving) savings;
    int64_t saved_tokens;
} Swap;

static Str setting(Variable variable) { return str_trim(env_get(variable)); }

/* Leaves `*value` alone when the variable is not set. */
static bool read_number(Variable variable, double *value, Error *err) {
    Str text = setting(variable);
    char *end;
    if (!text.len) return true;
    double number = strtod(text.data, &end);
    if (end != text.data + text.len || !(number >= 0))
        return error_set(err, ERROR_USAGE, "%s must be a number from 0 up (got '%.*s')", env_name(variable),
                         STR_ARG(text));
    *value = number;
    return true;
}

int64_t hook_time_limit_ms(void) {
    double limit = TIME_LIMIT_MS;
    Error reported_later;
    read_number(ENV_CONTEXT_OPTIMIZER_MAX_HOOK_LATENCY_MS, &limit, &reported_later);
    return limit > 0 ? (int64_t)MAX(MIN(limit, TIME_LIMIT_MAX_MS), 1) : 0;
}

/* select takes a leading "~" for the home directory, where a shell that was given it in quotes does not. */
static bool is_data(Str path) {
    return !str_starts(path, S("~")) && !is_settings_file(path) && kind_of_path(path) != NULL;
}

static bool find_data_read(Swap *swap, Str text) {
    const Json *event;
    Error ignored;
    if (str_starts(text, S("\uFEFF"))) text = str_skip(text, strlen("\uFEFF"));
    if (!json_parse(swap->arena, S("event"), text, &event, &ignored) ||
        !swap->host->hook->find_read(swap->arena, event, &swap->read)) {
        return false;
    }
    for (size_t i = 0; i < swap->read.paths.count; i++) {
        if (!is_data(swap->read.paths.items[i])) return false;
    }
    return true;
}

static Str event_text(const Swap *swap, const Json *object, const char *key, Str fallback) {
    Str text = json_text(swap->arena, json_get(object, key));
    return text.len ? text : fallback;
}

static bool run_select(Swap *swap, Error *err) {
    const Json *event = swap->read.event;
    const Json *input = json_get(event, "tool_input");
    Str model = setting(ENV_CONTEXT_SELECTOR_MODEL);
    Str cwd = event_text(swap, input, "working_directory", event_text(swap, event, "cwd", S("")));
    if (!model.len) model = event_text(swap, event, "model", str_from(swap->host->hook->model));
    Request *select = &swap->select;
    *select = request_nested(swap->request, &OPERATION_SELECT);
    bool ok = request_put(select, "cwd", cwd, err) && request_put(select, "model", model, err) &&
              request_put(select, "adapter", str_format(swap->arena, "%s-hook", swap->host->name), err);
    for (size_t i = 0; ok && i < swap->read.paths.count; i++)
        ok = request_put(select, "paths", swap->read.paths.items[i], err);
    for (size_t i = 0; ok && i < COUNT_OF(SELECT_SETTINGS); i++) {
        Str value = setting(SELECT_SETTINGS[i].variable);
        ok = !value.len || request_put(select, SELECT_SETTINGS[i].param, value, err) ||
             error_set(err, ERROR_USAGE, "%s: %s", env_name(SELECT_SETTINGS[i].variable), err->message);
    }
    return ok && evidence_gather(select, &swap->evidence, err);
}

/* Reads a file as it was when the report was verified. */
static bool read_verified(const Swap *swap, Str path, Str sha256, Str *out, Error *err) {
    if (!fs_read(swap->arena, path, LIMIT_JSON_BYTES, out, err)) return false;
    return str_equal(hash_sha256(swap->arena, *out), sha256) ||
           error_set(err, ERROR_INPUT, "%.*s changed while it was read", STR_ARG(path));
}

/* Hosts drop a byte order mark, carriage returns and white space at the ends. */
static Str as_shown(Arena *arena, Str bytes) {
    return str_trim(text_unix_lines(arena, text_decode(arena, bytes).text));
}

static bool add_file(Swap *swap, const Selection *selection, Buf *sources, Buf *view, Error *err) {
    if (selection->decision != DECISION_SELECTED) {
        Str why = selection->error.len ? selection->error : str_from(DECISION_NAMES[selection->decision]);
        return error_set(err, ERROR_INPUT, "%.*s: %.*s", STR_ARG(path_name(selection->source)), STR_ARG(why));
    }
    Str source;
    Str sidecar;
    if (!read_verified(swap, selection->source, selection->sha256, &source, err) ||
        !read_verified(swap, selection->output_path, selection->output_sha256, &sidecar, err)) {
        return false;
    }
    buf_add(sources, source);
    buf_add(view, sidecar);
    if (!str_ends(sidecar, S("\n"))) buf_add_char(view, '\n');
    Saving saving = evidence_saving(&swap->evidence, selection);
    saving.delivered = swap->read.is_done;
    saving.call = event_text(swap, swap->read.event, "tool_use_id", S(""));
    vec_push(swap->arena, &swap->savings, saving);
    vec_push(swap->arena, &swap->view.sources, saving.source);
    vec_push(swap->arena, &swap->view.sidecars, selection->output_path);
    return true;
}

static int64_t count_as_shown(const Swap *swap, const Tokenizer *tokenizer, Str text) {
    if (!swap->read.numbers_lines) return (int64_t)tokens_count(tokenizer, text);
    Buf numbered = {0};
    size_t number = 0;
    for (Str line; str_next_line(&text, &line);) buf_format(&numbered, "%zu\t%.*s\n", ++number, STR_ARG(line));
    size_t tokens = tokens_count(tokenizer, str_trim_end(buf_str(&numbered)));
    buf_free(&numbered);
    return (int64_t)tokens;
}

/* The model pays for more than the report counted: the hint, and any line numbers. The last file bears the difference.
 */
static bool count_savings(Swap *swap, Error *err) {
    Model model;
    if (!swap->savings.count || swap->savings.count != swap->read.paths.count)
        return error_set(err, ERROR_INPUT, "the report does not name each file");
    if (!model_resolve(swap->arena, model_choice_from_environment(request_text(&swap->select, "model")), &model, err))
        return false;
    Saving *last = vec_last(&swap->savings);
    last->tokens = count_as_shown(swap, model.tokenizer, swap->view.text);
    if (swap->read.numbers_lines) last->raw_tokens = count_as_shown(swap, model.tokenizer, swap->read.shown);
    for (const Saving *saving = swap->savings.items; saving < last; saving++) {
        last->tokens -= saving->tokens;
        swap->saved_tokens += saving->raw_tokens - saving->tokens;
    }
    swap->saved_tokens += last->raw_tokens - last->tokens;
    return last->tokens < last->raw_tokens || error_set(err, ERROR_INPUT, "the view would save nothing");
}

static bool build_view(Swap *swap, Error *err) {
    Buf sources = {0};
    Buf view = {0};
    bool ok = true;
    const Selected *selected = &swap->evidence.selected;
    for (size_t i = 0; ok && i < selected->count; i++)
        ok = add_file(swap, &selected->selections[i], &sources, &view, err);
    if (swap->read.is_done) buf_add_c(&view, swap->read.hint);
    swap->view.text = buf_finish(&view, swap->arena);
    Str whole = buf_finish(&sources, swap->arena);
    /* So the view holds just what the host was about to show: nothing that it withheld, cut or read at another time. */
    return ok &&
           (!swap->read.is_done || str_equal(as_shown(swap->arena, whole), as_shown(swap->arena, swap->read.shown)) ||
            error_set(err, ERROR_INPUT, "the host's output is not the whole file as it is now"));
}

static bool check_limits(const Swap *swap, Error *err) {
    double chars_max = (double)swap->read.bytes_max;
    double tokens_per_second = 0;
    double least_ms = 0;
    double time_limit = 0;
    if (!read_number(ENV_CONTEXT_OPTIMIZER_INLINE_MAX_CHARS, &chars_max, err) ||
        !read_number(ENV_CONTEXT_OPTIMIZER_PROVIDER_INPUT_TOKENS_PER_SECOND, &tokens_per_second, err) ||
        !read_number(ENV_CONTEXT_OPTIMIZER_MIN_NET_LATENCY_SAVED_MS, &least_ms, err) ||
        !read_number(ENV_CONTEXT_OPTIMIZER_MAX_HOOK_LATENCY_MS, &time_limit, err)) {
        return false;
    }
    if (swap->view.text.len > swap->read.bytes_max || (double)utf8_count(swap->view.text) > chars_max)
        return error_set(err, ERROR_LIMIT, "a view of %zu bytes might be cut", swap->view.text.len);
    double spent_ms = (double)(clock_steady_ns() - swap->started_ns) / (double)NS_PER_MS;
    return tokens_per_second == 0 || 1000 * (double)swap->saved_tokens / tokens_per_second - spent_ms >= least_ms ||
           error_set(err, ERROR_LIMIT, "the swap would save too little time");
}

static void put_message(const Swap *swap, JsonWriter *json, Variable variable, Str message) {
    Buf line = {0};
    text_add_one_line(&line, message);
    if (str_is(setting(variable), "1")) json_put_str(json, swap->host->hook->message_key, buf_str(&line));
    buf_free(&line);
}

void hook_answer(const Request *request, Str event, void (*commit)(void), Buf *out) {
    Arena *arena = request->arena;
    Swap swap = {request, arena, host_find(request_text(request, "host")), .started_ns = clock_steady_ns()};
    if (!find_data_read(&swap, event)) {
        buf_add_c(out, HOOK_NO_CHANGE);
        return;
    }
    Error err;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    if (run_select(&swap, &err) && build_view(&swap, &err) && count_savings(&swap, &err) && check_limits(&swap, &err)) {
        swap.host->hook->put_swap(arena, &swap.read, &swap.view, &json);
        put_message(&swap, &json, ENV_CONTEXT_OPTIMIZER_EXPLAIN_REWRITES,
                    str_format(arena, "winnow: a lossless view saved %lld tokens. Report: %.*s",
                               (long long)swap.saved_tokens, STR_ARG(swap.evidence.path)));
        commit();
        for (size_t i = 0; i < swap.savings.count; i++)
            savings_append(arena, request->data_dir, &swap.savings.items[i], &err);
    } else {
        put_message(&swap, &json, ENV_CONTEXT_OPTIMIZER_REPORT_SKIPS,
                    str_format(arena, "winnow left a read alone: %s", err.message));
    }
    reply_close_json(&json);
}
