/* A model behind an OpenAI-compatible chat API. The request sets no temperature, because the endpoint's own variance is
 * what is measured, and no token cap, because servers disagree on its name and thinking spends it. */
#include <time.h>

#include "base/clock.h"
#include "base/http_client.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/utf8.h"
#include "guidance/selector.h"
#include "guidance/selectors/id_list.h"

#define BASE_URL "CONTEXT_CONTROL_BASE_URL"
#define API_KEY "CONTEXT_CONTROL_API_KEY"
#define MODEL "CONTEXT_CONTROL_MODEL"

enum {
    FIRST_BACKOFF_MS = 400,
    BACKOFF_DOUBLINGS_MAX = 6,
    RETRY_AFTER_MS_MAX = 120000,
    NAP_MS = 50,
    REPLY_BYTES_KEPT = 64 << 10,
    CAUSE_BYTES_MAX = 300,
    SECRET_LENGTH_MIN = 4, /* a shorter key is a placeholder, and hiding it would garble every reply */
};

typedef struct {
    HttpClient *client;
    SelectorOptions options;
    Str url;
    Str key;
    Str model;
    _Atomic int64_t not_before_ns; /* a Retry-After holds back every trial, not only the one that met it */
} Endpoint;

typedef struct {
    Answer answer;
    bool may_pass; /* the failure is worth another attempt */
} Attempt;

static Str setting(const Settings *settings, const char *name) { return str_trim(settings_get(settings, name)); }

/* A local server needs no key, but only a full configuration makes this the default. */
static Availability availability(const Settings *settings) {
    if (!setting(settings, BASE_URL).len || !setting(settings, MODEL).len) return SELECTOR_UNAVAILABLE;
    return setting(settings, API_KEY).len ? SELECTOR_PREFERRED : SELECTOR_AVAILABLE;
}

static Str completions_url(Arena *arena, Str base) {
    Str query = str_skip(base, str_find_char(base, '?'));
    base.len -= query.len;
    while (str_ends(base, S("/"))) base.len--;
    const char *route = str_ends(base, S("/chat/completions")) ? "" : "/chat/completions";
    return str_format(arena, "%.*s%s%.*s", STR_ARG(base), route, STR_ARG(query));
}

/* A cloned project brings its own .env, so the address in a file gets only a key from a file. */
static bool choose_key(const Settings *settings, Str *key, Error *err) {
    *key = setting(settings, API_KEY);
    if (!key->len || !settings_is_from_files(settings, BASE_URL)) return true;
    *key = str_trim(settings_get_from_files(settings, API_KEY));
    return key->len ||
           error_set(err, ERROR_USAGE,
                     BASE_URL
                     " comes from this folder's .env or .env.local, and " API_KEY " from your "
                     "environment, so the key is not sent. If you trust that address, set both in the same place");
}

static bool open_endpoint(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                          Error *err) {
    (void)catalog;
    Str base = setting(options->settings, BASE_URL);
    Endpoint *endpoint = ARENA_NEW(arena, Endpoint, 1);
    endpoint->options = *options;
    endpoint->url = completions_url(arena, base);
    endpoint->model = setting(options->settings, MODEL);
    if (!base.len || !endpoint->model.len) {
        return error_set(err, ERROR_USAGE, "openai-compatible needs %s, in the environment, .env or .env.local",
                         base.len ? MODEL : BASE_URL);
    }
    if (!choose_key(options->settings, &endpoint->key, err)) return false;
    if (!str_starts(base, S("http://")) && !str_starts(base, S("https://"))) {
        return error_set(err, ERROR_USAGE, BASE_URL " must start with http:// or https://");
    }
    for (size_t i = 0; i < endpoint->key.len; i++) {
        if ((uint8_t)endpoint->key.data[i] >= ' ') continue;
        return error_set(err, ERROR_USAGE, API_KEY " holds a line break or another control character");
    }
    out->model = endpoint->model;
    out->endpoint = http_url_authority(endpoint->url);
    out->state = endpoint;
    return http_client_open(&endpoint->client, err);
}

static void close_endpoint(void *state) { http_client_close(((Endpoint *)state)->client); }

/* Servers quote the key in their errors. All text from the endpoint passes through here, before it is cut. */
static Str without_key(const Endpoint *endpoint, Arena *arena, Str text) {
    if (endpoint->key.len < SECRET_LENGTH_MIN) return text;
    Buf out = {0};
    for (size_t at; (at = str_find(text, endpoint->key)) != STR_NONE; text = str_skip(text, at + endpoint->key.len)) {
        buf_add(&out, str_slice(text, 0, at));
        buf_add(&out, S("[key]"));
    }
    buf_add(&out, text);
    return buf_finish(&out, arena);
}

static Str request_body(const Endpoint *endpoint, Arena *arena, Str menu) {
    const struct {
        const char *role;
        Str content;
    } messages[] = {{"system", S(SELECTOR_SYSTEM_PROMPT)}, {"user", menu}};
    Buf body = {0};
    JsonWriter json = {.out = &body};
    json_open_object(&json, NULL);
    json_put_str(&json, "model", endpoint->model);
    json_open_array(&json, "messages");
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        json_open_object(&json, NULL);
        json_put_c(&json, "role", messages[i].role);
        json_put_str(&json, "content", messages[i].content);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    return buf_finish(&body, arena);
}

static size_t count_of(const Json *object, const char *key) {
    int64_t count;
    return json_integer(json_get(object, key), &count) && count > 0 ? (size_t)count : 0;
}

static void add_usage(Usage *total, const Json *usage) {
    total->prompt += count_of(usage, "prompt_tokens");
    total->completion += count_of(usage, "completion_tokens");
    total->cached += count_of(json_get(usage, "prompt_tokens_details"), "cached_tokens");
    total->reasoning += count_of(json_get(usage, "completion_tokens_details"), "reasoning_tokens");
}

static bool status_may_pass(size_t status) { return status == 408 || status == 409 || status == 429 || status >= 500; }

/* `error` is an object with a message, a bare string, or NULL. */
static void read_refusal(const Endpoint *endpoint, Arena *arena, const HttpResponse *response, const Json *error,
                         Attempt *attempt) {
    size_t status = (size_t)response->status;
    Str cause = json_text(arena, json_is(error, JSON_STRING) ? error : json_get(error, "message"));
    cause = text_squeeze(arena, without_key(endpoint, arena, cause.len ? cause : response->body));
    const char *hint = status == 401       ? " (check " API_KEY ")"
                       : status == 404     ? " (check " BASE_URL " and " MODEL ")"
                       : status / 100 == 3 ? " (a redirect: correct " BASE_URL ")"
                                           : "";
    attempt->answer.error = str_format(arena, "%sHTTP %zu%s%.*s%s", status / 100 == 2 ? "an error inside " : "", status,
                                       cause.len ? ": " : "", STR_ARG(utf8_truncate(cause, CAUSE_BYTES_MAX)), hint);
    attempt->answer.hopeless = *hint;
    attempt->may_pass = status_may_pass(status / 100 == 2 ? count_of(error, "code") : status);
}

/* Content is a string, or a list of parts. */
static Str content_text(Arena *arena, const Json *content) {
    if (!json_is(content, JSON_ARRAY)) return json_text(arena, content);
    Buf text = {0};
    JSON_EACH (part, content) buf_add(&text, json_text(arena, json_get(part, "text")));
    return buf_finish(&text, arena);
}

static void read_choice(const Endpoint *endpoint, Arena *arena, const Json *choice, Answer *answer) {
    bool was_cut = str_is(json_text(arena, json_get(choice, "finish_reason")), "length");
    Str content = content_text(arena, json_get(json_get(choice, "message"), "content"));
    const char *fault = "the reply has no content";
    if (str_trim(content).len) {
        answer->text = content;
        fault = id_list_find(arena, content, was_cut, &answer->ids);
        answer->status = fault ? TRIAL_UNPARSED : answer->ids.count ? TRIAL_ANSWERED : TRIAL_EMPTY;
    }
    if (fault && was_cut) {
        answer->status = TRIAL_FAILED;
        fault = "the model reached its token limit before it gave a list";
    }
    answer->error = str_from(fault);
    for (size_t i = 0; i < answer->ids.count; i++) {
        answer->ids.items[i] = without_key(endpoint, arena, answer->ids.items[i]);
    }
}

/* JSON may spell the key with escapes, so a body is shown with its strings in one plain spelling. */
static Str respelt(Arena *arena, const Json *root) {
    Buf out = {0};
    buf_reserve(&out, root->len);
    const char *copied = root->start;
    for (const Json *node = root; node < root + root->span; node++) {
        if (node->type != JSON_STRING) continue;
        buf_add(&out, (Str){copied, (size_t)(node->start - copied)});
        json_add_quoted(&out, json_text(arena, node));
        copied = node->start + node->len;
    }
    buf_add(&out, (Str){copied, (size_t)(root->start + root->len - copied)});
    return buf_finish(&out, arena);
}

static void read_reply(const Endpoint *endpoint, Arena *arena, HttpResponse response, Attempt *attempt) {
    Answer *answer = &attempt->answer;
    const Json *root = NULL;
    Error ignored;
    if (json_parse(arena, S("reply"), response.body, &root, &ignored)) {
        response.body = respelt(arena, root);
    } else {
        root = NULL;
    }
    if (json_is(root, JSON_ARRAY)) root = json_first(root); /* Gemini wraps an error in a list. */
    const Json *choices = json_get(root, "choices");
    const Json *choice = json_is(choices, JSON_ARRAY) ? json_first(choices) : NULL;
    const Json *error = json_get(json_get(choice, "error") ? choice : root, "error");
    add_usage(&answer->usage, json_get(root, "usage"));
    answer->text = response.body;
    if (response.status / 100 != 2 || json_is(error, JSON_OBJECT) || json_is(error, JSON_STRING)) {
        read_refusal(endpoint, arena, &response, error, attempt);
    } else if (choice) {
        read_choice(endpoint, arena, choice, answer);
    } else {
        answer->error = S("the reply is not a chat completion (check " BASE_URL ")");
    }
    answer->text = utf8_truncate(without_key(endpoint, arena, answer->text), REPLY_BYTES_KEPT);
}

static void read_silence(const Endpoint *endpoint, Arena *arena, const HttpResponse *response, Attempt *attempt) {
    Str host = http_url_authority(endpoint->url);
    Str error;
    if (response->outcome == HTTP_TIMED_OUT) {
        error = str_format(arena, "no reply from %.*s within %g s", STR_ARG(host),
                           (double)(endpoint->options.timeout_ms * NS_PER_MS) / NS_PER_SECOND);
    } else if (response->outcome == HTTP_UNREACHABLE) {
        error =
            str_format(arena, "cannot reach %.*s: %.*s (check " BASE_URL ")", STR_ARG(host), STR_ARG(response->body));
    } else {
        error = str_format(arena, "the connection to %.*s broke: %.*s", STR_ARG(host), STR_ARG(response->body));
    }
    attempt->answer.error = without_key(endpoint, arena, error);
    attempt->answer.hopeless = response->outcome == HTTP_UNREACHABLE;
    attempt->may_pass = true;
}

/* False when the run is cancelled first. */
static bool wait_until(Endpoint *endpoint, int64_t time_ns, const atomic_bool *cancelled) {
    while (!atomic_load(cancelled)) {
        int64_t held_ns = atomic_load(&endpoint->not_before_ns);
        int64_t left_ns = MAX(time_ns, held_ns) - clock_steady_ns();
        if (left_ns <= 0) return true;
        nanosleep(&(struct timespec){.tv_nsec = MIN(left_ns, NAP_MS * NS_PER_MS)}, NULL);
    }
    return false;
}

static void hold_back(Endpoint *endpoint, int64_t wait_ms) {
    int64_t until = clock_steady_ns() + wait_ms * NS_PER_MS;
    int64_t seen = atomic_load(&endpoint->not_before_ns);
    while (seen < until && !atomic_compare_exchange_weak(&endpoint->not_before_ns, &seen, until)) continue;
}

/* Up to half as long again, by the clock's low digits, so that trials that failed together do not return together. */
static int64_t backoff_ns(size_t attempts) {
    int64_t base = (FIRST_BACKOFF_MS * NS_PER_MS) << MIN(attempts - 1, BACKOFF_DOUBLINGS_MAX);
    return base + base / 2 * (clock_steady_ns() % 997) / 997;
}

static Answer select_by_model(void *state, Arena *arena, const Question *question) {
    Endpoint *endpoint = state;
    HttpPost post = {endpoint->url, endpoint->key, request_body(endpoint, arena, question->menu),
                     endpoint->options.timeout_ms, question->cancelled};
    Answer last = {0};
    for (int64_t next_ns = 0; wait_until(endpoint, next_ns, question->cancelled);) {
        HttpResponse response = http_client_post(endpoint->client, arena, &post);
        if (response.outcome != HTTP_REPLIED && atomic_load(question->cancelled)) break;
        Attempt attempt = {.answer = {.status = TRIAL_FAILED, .attempts = last.attempts + 1, .usage = last.usage}};
        if (response.outcome == HTTP_REPLIED) {
            read_reply(endpoint, arena, response, &attempt);
        } else {
            read_silence(endpoint, arena, &response, &attempt);
        }
        last = attempt.answer;
        if (!attempt.may_pass) return last;
        if (response.retry_after_ms > RETRY_AFTER_MS_MAX) {
            last.error = str_format(arena, "%.*s (the server asks for a wait of more than %d s)", STR_ARG(last.error),
                                    RETRY_AFTER_MS_MAX / 1000);
            last.hopeless = true;
            return last;
        }
        if (response.retry_after_ms > 0) hold_back(endpoint, response.retry_after_ms);
        if (last.attempts > endpoint->options.retries) return last;
        next_ns = response.retry_after_ms < 0 ? clock_steady_ns() + backoff_ns(last.attempts) : 0;
    }
    return (Answer){.status = TRIAL_SKIPPED, .usage = last.usage};
}

const SelectorType SELECTOR_OPENAI_COMPATIBLE = {.name = "openai-compatible",
                                                 .is_remote = true,
                                                 .availability = availability,
                                                 .open = open_endpoint,
                                                 .select = select_by_model,
                                                 .close = close_endpoint};
