/* What comes from a Zoekt node or goes to one: replies, addresses and patterns. */
#include "base/text/path.h"
#include "code/remote/address.h"
#include "code/remote/reply.h"
#include "code/remote/sieve.h"
#include "code/remote/syntax.h"
#include "fuzz.h"

static void require_inside(Arena *arena, Str path) {
    Str full = path_normalize(arena, path_join(arena, S("/top"), path));
    require_of(path_is_within(full, S("/top")) && full.len > strlen("/top/"), path);
}

static void reply(Arena *arena, Str input) {
    ZoektReply read;
    Error err;
    zoekt_read_refusal(arena, input);
    if (!zoekt_read_reply(arena, input, &read, &err)) {
        require_named(err, S("reply"));
        return;
    }
    for (size_t i = 0; i < read.files.count; i++) {
        require_inside(arena, read.files.items[i].path);
        require_inside(arena, read.files.items[i].repository);
        require(str_is_hex(read.files.items[i].commit));
    }
}

static void address(Arena *arena, Str input) {
    RemoteAddress read;
    Str rest;
    Error err;
    if (remote_read_place(input, &read, &rest)) {
        Str start = str_format(arena, "%.*s@%.*s", STR_ARG(read.name), STR_ARG(read.commit));
        require(str_starts(input, start) && str_ends(input, rest));
    }
    if (!remote_is_address(input)) return;
    if (remote_read_address(input, &read, &err)) {
        require_inside(arena, read.name);
    } else {
        require_named(err, S(REMOTE_SCHEME));
    }
}

/* These would end an expression, and what followed would be Zoekt's own syntax. */
static void require_one_token(Str expression) {
    for (size_t i = 0; i < expression.len; i++)
        require_of(expression.data[i] > ' ' && expression.data[i] != '"', expression);
    require_of(str_count(expression, '(') == str_count(expression, ')'), expression);
}

typedef enum { NO_MATCH, MATCH, UNDECIDED } Verdict;

static Verdict try_pattern(Arena *arena, const PatternSpec *spec, Str text) {
    Pattern *pattern;
    Error err;
    if (!pattern_compile(arena, spec, &pattern, &err)) return UNDECIDED;
    Matcher *matcher = matcher_new(pattern);
    MatchedLine line;
    matcher_begin(matcher, text, false);
    Verdict verdict = matcher_next(matcher, &line) ? MATCH : NO_MATCH;
    if (!matcher_check(matcher, S("text"), &err)) verdict = UNDECIDED;
    matcher_free(matcher);
    pattern_free(pattern);
    return verdict;
}

/* PCRE2 reads a sieve's expression as Go does, so it can stand in for a node. */
static void pattern(Arena *arena, Str input) {
    Str flags = fuzz_take(arena, &input);
    Str written = fuzz_take(arena, &input);
    PatternSpec spec = {{&written, 1, 1},
                        str_count(flags, 'i') ? CASE_IGNORED : CASE_EXACT,
                        .is_fixed = str_count(flags, 'F') > 0,
                        .whole_words = str_count(flags, 'w') > 0,
                        .spans_lines = str_count(flags, 'U') > 0};
    require_one_token(syntax_word(arena, written));
    Sieve sieve = sieve_of_pattern(arena, &spec);
    if (!sieve.condition.len) return;
    Str expression = str_slice(sieve.condition, strlen("( content:"), sieve.condition.len - strlen(" )"));
    require_one_token(expression);
    if (!fuzz_is_utf8(input) || try_pattern(arena, &spec, input) != MATCH) return;
    PatternSpec loose = {{&expression, 1, 1}, sieve.ignores_case ? CASE_IGNORED : CASE_EXACT, .spans_lines = true};
    require_of(try_pattern(arena, &loose, input) != NO_MATCH, expression);
}

const FuzzPart FUZZ_PARTS[] = {{'r', reply}, {'a', address}, {'p', pattern}, {0}};
