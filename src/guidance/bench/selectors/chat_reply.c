#include "guidance/bench/selectors/chat_reply.h"

#include <stdlib.h>

#include "base/json/json.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "guidance/bench/selectors/id_list.h"
#include "os/charsets.h"

#define NEEDS_CONTEXT "give the model a larger context, or the bench a smaller menu"
#define NEEDS_CREDIT "check the account's credit"

enum {
    WINDOW_MIN = 512,
    WINDOW_SLACK = 8, /* the tokens that a server keeps from the start of a prompt that it cuts */
    REPLY_BYTES_KEPT = 64 << 10,
    CAUSE_BYTES_MAX = 300,
    SECRET_LENGTH_MIN = 4, /* a shorter key is a placeholder, and hiding it would garble every reply */
};

static size_t skip_backslashes(Str text, size_t at) {
    while (at < text.len && text.data[at] == '\\') at++;
    return at;
}

/* Whether `text` starts with the "u002f" of `c`. */
static bool starts_with_code(Str text, char c) {
    static const char HEX[] = "0123456789abcdef";
    const char code[] = {'u', '0', '0', HEX[(uint8_t)c >> 4], HEX[c & 15]};
    return str_equal_caseless(str_slice(text, 0, sizeof code), (Str){code, sizeof code});
}

/* The length of `secret` at the start of `text`, or 0. JSON may spell it with escapes, and JSON inside JSON with more.
 */
static size_t secret_length(Str text, Str secret) {
    size_t end = 0;
    for (size_t i = 0; (i = skip_backslashes(secret, i)) < secret.len; i++) {
        size_t at = skip_backslashes(text, end);
        bool is_code = at > end && starts_with_code(str_skip(text, at), secret.data[i]);
        if (!is_code && (at == text.len || text.data[at] != secret.data[i])) return 0;
        end = at + (is_code ? strlen("u002f") : 1);
    }
    return end;
}

/* Call it before a text is cut, or the cut could leave most of the secret. */
static Str hidden(Arena *arena, Str text, Str secret) {
    if (secret.len < SECRET_LENGTH_MIN) return text;
    Buf out = {0};
    while (text.len) {
        size_t found = secret_length(text, secret);
        size_t step = found ? found : MAX(skip_backslashes(text, 0), 1);
        buf_add(&out, found ? S("[key]") : str_slice(text, 0, step));
        text = str_skip(text, step);
    }
    return buf_finish(&out, arena);
}

static const Json *first_item(const Json *array) { return json_first(json_array(array)); }

/* Gemini and some others count thinking in the total alone. */
static Usage read_usage(const Json *usage) {
    Usage read = {.prompt = json_get_size(usage, "prompt_tokens", 0),
                  .completion = json_get_size(usage, "completion_tokens", 0),
                  .cached = json_get_size(json_get(usage, "prompt_tokens_details"), "cached_tokens", 0),
                  .reasoning = json_get_size(json_get(usage, "completion_tokens_details"), "reasoning_tokens", 0)};
    size_t total = json_get_size(usage, "total_tokens", 0);
    size_t unlisted = total - MIN(total, read.prompt + read.completion);
    read.completion += unlisted;
    if (read.prompt) read.reasoning = MAX(read.reasoning, unlisted);
    return read;
}

/* Gemini says in `details` what others say with a status or a header. */
static Str detail_of(Arena *arena, const Json *error, const char *key) {
    const Json *details = json_get(error, "details");
    JSON_EACH (detail, details) {
        if (json_get(detail, key)) return json_get_text(arena, detail, key);
    }
    return S("");
}

/* From a duration such as "13s" or "0.5s"; -1 without one. */
static int64_t retry_delay_ms(Arena *arena, const Json *error) {
    Str delay = detail_of(arena, error, "retryDelay");
    double seconds = ascii_is_digit(*str_c(arena, delay)) ? strtod(str_c(arena, delay), NULL) : -1;
    return seconds < 0 ? -1 : (int64_t)MIN(seconds * 1000, INT32_MAX);
}

/* `error` is an object, or only the words. OpenRouter keeps its provider's own words apart. */
static Str error_words(Arena *arena, const Json *error) {
    Str words = json_is(error, JSON_STRING) ? json_text(arena, error) : json_get_text(arena, error, "message");
    Str raw = json_get_text(arena, json_get(error, "metadata"), "raw");
    if (!words.len) words = json_get_text(arena, error, "detail");
    return raw.len ? str_format(arena, "%.*s: %.*s", STR_ARG(words), STR_ARG(raw)) : words;
}

/* `phrases` are in lower case, with bars between. */
static bool mentions(Str lowered, const char *phrases) {
    for (Str rest = str_from(phrases), phrase; str_next(&rest, '|', &phrase);) {
        if (str_contains(lowered, phrase)) return true;
    }
    return false;
}

/* Servers share no code for these, so their words must tell. */
static const char *remedy_for_refusal(Arena *arena, const Json *error, Str cause) {
    Str said = str_lower(arena, str_format(arena, "%.*s %.*s %.*s", STR_ARG(json_get_text(arena, error, "code")),
                                           STR_ARG(json_get_text(arena, error, "type")), STR_ARG(cause)));
    if (mentions(said, "context_length|context_size|context length|context size|context window|prompt is too long|"
                       "input is too long|maximum number of tokens|maximum model length|maximum prompt length"))
        return NEEDS_CONTEXT;
    if (mentions(said, "api key not valid|invalid api key|invalid_api_key")) return "check " SETTING_API_KEY;
    return mentions(said, "credit|insufficient balance|billing|usage limit") ? NEEDS_CREDIT : NULL;
}

/* What to do about an error that every trial will meet, else NULL. */
static const char *remedy(Arena *arena, size_t status, const Json *error, Str cause) {
    if (status == 401 || str_is(detail_of(arena, error, "reason"), "API_KEY_INVALID")) return "check " SETTING_API_KEY;
    if (status == 402 || str_is(json_get_text(arena, error, "type"), "insufficient_quota") ||
        str_is(json_get_text(arena, error, "code"), "insufficient_quota"))
        return NEEDS_CREDIT;
    if (status == 400 || status == 413 || status == 422) return remedy_for_refusal(arena, error, cause);
    /* With metadata it is OpenRouter's moderation, of this ask alone. */
    if (status == 403 && !json_get(error, "metadata")) return "check what " SETTING_API_KEY " is allowed";
    if (status == 404 || status == 405) return "check " SETTING_BASE_URL " and " SETTING_MODEL;
    return status / 100 == 3 ? "a redirect: correct " SETTING_BASE_URL : NULL;
}

static void read_error(Arena *arena, const HttpResponse *response, const Json *error, Str secret, Attempt *attempt) {
    Answer *answer = &attempt->answer;
    bool is_inside = response->status / 100 == 2;
    size_t status = is_inside ? json_get_size(error, "code", 0) : (size_t)response->status;
    Str words = error_words(arena, error);
    Str cause = hidden(arena, text_squeeze(arena, words.len ? words : answer->text), secret);
    const char *advice = remedy(arena, status, error, cause);
    answer->error = str_format(arena, "%sHTTP %d%s%.*s", is_inside ? "an error inside " : "", response->status,
                               cause.len ? ": " : "", STR_ARG(utf8_truncate(cause, CAUSE_BYTES_MAX)));
    if (advice) answer->error = str_format(arena, "%.*s (%s)", STR_ARG(answer->error), advice);
    answer->hopeless = advice;
    attempt->may_pass =
        !advice && !response->is_final && (status == 408 || status == 409 || status == 429 || status >= 500);
    if (attempt->retry_after_ms < 0) attempt->retry_after_ms = retry_delay_ms(arena, error);
}

/* Content is a string, or a list of parts. */
static Str content_text(Arena *arena, const Json *content) {
    if (!json_is(content, JSON_ARRAY)) return json_text(arena, content);
    Buf text = {0};
    JSON_EACH (part, content) buf_add(&text, json_get_text(arena, part, "text"));
    return buf_finish(&text, arena);
}

/* Why the reply stops short, else NULL. */
static const char *interruption(Str finish_reason) {
    if (str_is(finish_reason, "length")) return "the model reached its token limit before it gave a list";
    return str_starts(finish_reason, S("content_filter")) ? "the server's content filter withheld the reply" : NULL;
}

static void read_choice(Arena *arena, const Json *choice, Answer *answer) {
    const char *cut = interruption(json_get_text(arena, choice, "finish_reason"));
    Str content = content_text(arena, json_get(json_get(choice, "message"), "content"));
    Str refusal = json_get_text(arena, json_get(choice, "message"), "refusal");
    const char *fault = "the reply has no content";
    if (str_trim(content).len) {
        answer->text = content;
        fault = id_list_find(arena, content, cut, &answer->ids);
        answer->status = answer->ids.count ? TRIAL_ANSWERED : TRIAL_EMPTY;
        if (fault) answer->status = TRIAL_UNPARSED;
    } else if (refusal.len) {
        answer->text = refusal;
        fault = "the model refused to answer";
    }
    if (fault && cut) answer->status = TRIAL_FAILED;
    answer->error = str_from(fault && cut ? cut : fault);
}

/* Whether a count is that of a prompt cut to a window, or to half of one. Windows are powers of two. */
static bool fills_a_window(size_t tokens) {
    size_t window = WINDOW_MIN;
    while (window + WINDOW_SLACK < tokens && window <= SIZE_MAX / 4) window *= 2;
    return tokens + WINDOW_SLACK >= window;
}

/* The server has its own tokenizer, so a count that is only somewhat lower proves nothing. One too low for any window
 * leaves out what was cached. */
static bool was_cut(size_t sent, size_t counted) {
    if (counted >= sent || counted < WINDOW_MIN / 2) return false;
    return counted < sent / 3 * 2 || fills_a_window(counted);
}

void chat_reply_check_length(Arena *arena, size_t sent, Answer *answer) {
    size_t counted = answer->usage.prompt;
    /* More cached tokens than the prompt has: this server counts them apart. */
    if (answer->usage.cached > counted) counted += answer->usage.cached;
    if (!was_cut(sent, counted)) return;
    answer->status = TRIAL_FAILED;
    answer->ids.count = 0;
    answer->hopeless = true;
    answer->error = str_format(
        arena, "the server cut the prompt to %zu tokens (" NEEDS_CONTEXT "; for Ollama, set OLLAMA_CONTEXT_LENGTH)",
        counted);
}

Attempt chat_reply_read(Arena *arena, const HttpResponse *response, Str secret) {
    Attempt attempt = {.answer = {.status = TRIAL_FAILED, .text = text_decode(arena, response->body).text},
                       .retry_after_ms = response->retry_after_ms};
    Answer *answer = &attempt.answer;
    const Json *root;
    Error ignored;
    if (!json_parse(arena, S("reply"), answer->text, &root, &ignored)) root = NULL;
    if (first_item(root)) root = first_item(root); /* Gemini wraps an error in a list. */
    const Json *choice = first_item(json_get(root, "choices"));
    const Json *error = json_get(json_get(choice, "error") ? choice : root, "error");
    bool has_error = json_is(error, JSON_OBJECT) || json_is(error, JSON_STRING);
    answer->usage = read_usage(json_get(root, "usage"));
    if (has_error || response->status / 100 != 2) {
        /* Gateways and older vLLM put an error's fields at the top. */
        read_error(arena, response, has_error ? error : root, secret, &attempt);
    } else if (choice) {
        read_choice(arena, choice, answer);
    } else {
        answer->error = S("the reply is not a chat completion (check " SETTING_BASE_URL ")");
    }
    answer->text = utf8_truncate(hidden(arena, answer->text, secret), REPLY_BYTES_KEPT);
    for (size_t i = 0; i < answer->ids.count; i++) answer->ids.items[i] = hidden(arena, answer->ids.items[i], secret);
    return attempt;
}
