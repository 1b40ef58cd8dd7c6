#include "code/grep/regex.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text/utf8.h"
#include "os/clock.h"

/* PCRE2 limits the steps from one starting place, but not the places, and cannot be interrupted. So it is given a few
 * places at a time, and the clock is read in between. */
enum { STEPS_MAX = 2000000, PLACES_AT_A_TIME = 1024, PLAIN_PLACES_AT_A_TIME = 64 << 10, CALLS_BETWEEN_CLOCKS = 16 };
/* The processor time allowed. A sane expression needs about a hundredth of it. */
enum { SECONDS_AT_LEAST = 2, NS_PER_BYTE = 500 };
enum { STACK_BYTES_MIN = 32 << 10, STACK_BYTES_MAX = 32 << 20, MESSAGE_BYTES = 256 };

struct Regex {
    pcre2_code *unicode;
    pcre2_code *ascii; /* the same for text that is all ASCII, where \w and \b are quicker; or NULL */
    size_t places_at_a_time;
};

struct RegexRunner {
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *stack;
    bool text_is_ascii;
    int64_t deadline_ns;  /* on this thread's processor clock */
    int64_t next_look_ns; /* on the steady clock, which is far cheaper to read */
    size_t calls;
};

static pcre2_code *compile(Str expression, uint32_t options, int *code, size_t *offset) {
    options |= PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT | PCRE2_NEVER_BACKSLASH_C;
    const char *bytes = expression.len ? expression.data : "";
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)bytes, expression.len, options, code, offset, NULL);
    /* Where memory cannot be made executable this fails, and PCRE2 interprets the expression. */
    if (compiled) pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    return compiled;
}

bool regex_compile(Str expression, bool ignores_case, Regex **out, Error *err) {
    uint32_t options = ignores_case ? PCRE2_CASELESS : 0;
    int code;
    size_t offset;
    *out = NULL;
    pcre2_code *unicode = compile(expression, options | PCRE2_UTF | PCRE2_UCP, &code, &offset);
    if (!unicode) {
        PCRE2_UCHAR cause[MESSAGE_BYTES];
        pcre2_get_error_message(code, cause, sizeof cause);
        return error_set(err, ERROR_INPUT, "bad pattern '%.*s': %s, at character %zu",
                         STR_ARG(utf8_truncate(expression, QUOTED_BYTES_MAX)), (const char *)cause,
                         MAX(utf8_count(str_slice(expression, 0, offset)), 1));
    }
    *out = memory_zeroed(1, sizeof **out);
    (*out)->unicode = unicode;
    (*out)->places_at_a_time = PLACES_AT_A_TIME;
    if (utf8_is_ascii(expression)) (*out)->ascii = compile(expression, options, &code, &offset);
    return true;
}

void regex_mark_plain(Regex *regex) { regex->places_at_a_time = PLAIN_PLACES_AT_A_TIME; }

void regex_free(Regex *regex) {
    if (!regex) return;
    pcre2_code_free(regex->unicode);
    pcre2_code_free(regex->ascii);
    free(regex);
}

RegexRunner *regex_runner_new(void) {
    RegexRunner *runner = memory_zeroed(1, sizeof *runner);
    runner->match = memory_checked(pcre2_match_data_create(1, NULL));
    runner->limits = memory_checked(pcre2_match_context_create(NULL));
    runner->stack = pcre2_jit_stack_create(STACK_BYTES_MIN, STACK_BYTES_MAX, NULL);
    pcre2_jit_stack_assign(runner->limits, NULL, runner->stack);
    pcre2_set_match_limit(runner->limits, STEPS_MAX);
    runner->deadline_ns = clock_thread_ns() + SECONDS_AT_LEAST * NS_PER_SECOND;
    return runner;
}

void regex_runner_free(RegexRunner *runner) {
    pcre2_match_data_free(runner->match);
    pcre2_match_context_free(runner->limits);
    pcre2_jit_stack_free(runner->stack);
    free(runner);
}

void regex_runner_begin_ascii(RegexRunner *runner, Str text) {
    runner->text_is_ascii = true;
    runner->deadline_ns += (int64_t)text.len * NS_PER_BYTE;
}

void regex_runner_begin(RegexRunner *runner, Str text) {
    regex_runner_begin_ascii(runner, text);
    runner->text_is_ascii = utf8_is_ascii(text);
}

/* A thread cannot use more processor time than has passed, so its own clock is seldom needed. */
static bool is_out_of_time(RegexRunner *runner) {
    int64_t now_ns = clock_steady_ns();
    if (now_ns < runner->next_look_ns) return false;
    int64_t left_ns = runner->deadline_ns - clock_thread_ns();
    runner->next_look_ns = now_ns + left_ns;
    return left_ns < 0;
}

RegexResult regex_find(RegexRunner *runner, const Regex *regex, Str subject, size_t from, RegexSpan *out) {
    const pcre2_code *code = runner->text_is_ascii && regex->ascii ? regex->ascii : regex->unicode;
    for (;;) {
        size_t next = utf8_truncate(subject, from + regex->places_at_a_time).len;
        bool is_last = next == subject.len;
        *out = (RegexSpan){from, from};
        bool clock_is_due = !is_last || ++runner->calls % CALLS_BETWEEN_CLOCKS == 0;
        if (clock_is_due && is_out_of_time(runner)) return REGEX_RAN_AWAY;
        pcre2_set_offset_limit(runner->limits, is_last ? PCRE2_UNSET : next);
        int result = pcre2_match(code, (PCRE2_SPTR)subject.data, subject.len, from, PCRE2_NO_UTF_CHECK, runner->match,
                                 runner->limits);
        if (result >= 0) {
            const PCRE2_SIZE *span = pcre2_get_ovector_pointer(runner->match);
            *out = (RegexSpan){span[0], span[1]};
            return REGEX_FOUND;
        }
        if (result != PCRE2_ERROR_NOMATCH) return REGEX_RAN_AWAY;
        if (is_last) return REGEX_NOT_FOUND;
        from = next;
    }
}
