#include "code/grep/pattern.h"

#include <stdlib.h>

#include "base/text/utf8.h"
#include "code/grep/class_sieve.h"
#include "code/grep/regex.h"
#include "code/grep/regex_text.h"
#include "code/secrets/mask.h"

enum { LONG_LINE_BYTES = 1000 };

#define NOT_IN_WORD "(?!(?<=\\w)\\w)"

struct Pattern {
    PatternSpec spec;
    Str written; /* for messages */
    bool ignores_case;
    bool needs_single_lines;
    bool trusts_first_find; /* a match in the whole text that stays within a line is that line's */
    Regex *whole;
    Regex *sieve;           /* finds the lines worth trying; or NULL */
    Regex *last_sieve;      /* spares a long line that lacks the "b" of "a.*b"; or NULL */
    Regex *unmasked_sieve;  /* the same as `sieve`, if no mask can make a match of it; or NULL */
    ClassSieve class_sieve; /* stands in for `sieve` in ASCII text */
    Need need;
    StrList alternatives;
    Regex *parts[ALTERNATIVES_MAX];  /* by alternative; unused when there is only one */
    bool is_plain[ALTERNATIVES_MAX]; /* it matches just its own text, which is quicker to look for as such */
};

struct Matcher {
    const Pattern *pattern;
    RegexRunner *runner;
    Str text;
    bool sifts_by_classes;
    size_t next_line; /* the start of the first line that has not been judged */
    size_t match_end; /* of the last match, when matches may span lines */
    size_t runaway;   /* where the pattern was stopped; STR_NONE while it has not been */
};

static Str as_expression(Arena *arena, const PatternSpec *spec, Str text) {
    return spec->is_fixed ? regex_escape(arena, text) : text;
}

/* No format will do, since an expression may have a NUL in it. The \E ends a quotation that it left open. */
static Str enclose(Arena *arena, const char *before, Str expression, const char *after) {
    Str parts[] = {str_from(before), S("(?:"), expression, S("\\E)"), str_from(after)};
    return str_join(arena, &(StrList){parts, COUNT_OF(parts), 0}, "");
}

static Str with_bounds(Arena *arena, const PatternSpec *spec, Str expression) {
    if (spec->whole_lines) return enclose(arena, "^", expression, "$");
    if (spec->whole_words) return enclose(arena, "(?<!\\w)", expression, "(?!\\w)");
    if (spec->splits_no_word) return enclose(arena, NOT_IN_WORD, expression, NOT_IN_WORD);
    return expression;
}

/* "(?|" numbers each expression's groups from 1, as its own backreferences expect. */
static Str any_of(Arena *arena, const StrList *expressions) {
    if (expressions->count == 1) return expressions->items[0];
    return enclose(arena, "(?|", str_join(arena, expressions, "\\E)|(?:"), ")");
}

static bool ignores_case(CaseRule rule, const StrList *expressions) {
    if (rule != CASE_SMART) return rule == CASE_IGNORED;
    for (size_t i = 0; i < expressions->count; i++) {
        if (regex_has_capital(expressions->items[i])) return false;
    }
    return true;
}

/* Each by itself, so that an error quotes what was typed. */
static bool check_each(const StrList *expressions, Error *err) {
    for (size_t i = 0; i < expressions->count; i++) {
        Regex *regex;
        if (!regex_compile(expressions->items[i], false, &regex, err)) return false;
        regex_free(regex);
    }
    return true;
}

/* False when the pattern is best taken as one thing. */
static bool compile_alternatives(Arena *arena, Pattern *pattern) {
    const PatternSpec *spec = &pattern->spec;
    StrList *branches = &pattern->alternatives;
    if (spec->is_inverted || spec->spans_lines) return false;
    for (size_t i = 0; i < spec->texts.count; i++) {
        if (spec->is_fixed) {
            vec_push(arena, branches, spec->texts.items[i]);
        } else {
            regex_add_branches(arena, spec->texts.items[i], branches);
        }
    }
    if (branches->count < 2 || branches->count > ALTERNATIVES_MAX) return false;
    for (size_t i = 0; i < branches->count; i++) {
        Error ignored;
        Str expression = with_bounds(arena, spec, as_expression(arena, spec, branches->items[i]));
        if (!regex_compile(expression, pattern->ignores_case, &pattern->parts[i], &ignored)) return false;
        pattern->is_plain[i] = !pattern->ignores_case && str_equal(expression, regex_escape(arena, branches->items[i]));
    }
    return true;
}

/* NULL when an expression has no such run. */
static Regex *compile_sieve(Arena *arena, const StrList *expressions, const Pattern *pattern, PlainRun which) {
    if (pattern->spec.is_inverted || pattern->spec.spans_lines) return NULL;
    StrList sieves = {0};
    for (size_t i = 0; i < expressions->count; i++) {
        vec_push(arena, &sieves, regex_sieve(arena, expressions->items[i], which));
        if (!vec_last(&sieves)->len) return NULL;
    }
    Regex *sieve;
    Error ignored;
    if (!regex_compile(any_of(arena, &sieves), pattern->ignores_case, &sieve, &ignored)) return NULL;
    regex_mark_plain(sieve);
    return sieve;
}

/* A text that has no bracket can overlap a mask only by lying inside it. */
static Regex *compile_unmasked_sieve(Arena *arena, const StrList *expressions, const Pattern *pattern) {
    for (size_t i = 0; i < expressions->count; i++) {
        Str texts = regex_sieve(arena, expressions->items[i], RUN_LONGEST);
        if (str_contains(texts, S("[")) || str_contains(texts, S("]"))) return NULL;
    }
    Regex *sieve = compile_sieve(arena, expressions, pattern, RUN_LONGEST);
    if (!sieve) return NULL;
    RegexRunner *runner = regex_runner_new();
    RegexSpan span;
    bool is_apart = regex_find(runner, sieve, mask_every_form(arena), 0, &span) == REGEX_NOT_FOUND;
    regex_runner_free(runner);
    if (is_apart) return sieve;
    regex_free(sieve);
    return NULL;
}

static Need find_need(Arena *arena, const StrList *expressions, const Pattern *pattern) {
    if (pattern->spec.is_inverted || !expressions->count) return (Need){0};
    Need any = {.kind = NEED_ANY};
    for (size_t i = 0; i < expressions->count; i++)
        vec_push(arena, &any.parts, regex_need(arena, expressions->items[i], pattern->ignores_case));
    return need_simplest(any);
}

bool pattern_compile(Arena *arena, const PatternSpec *spec, Pattern **out, Error *err) {
    StrList expressions = {0};
    for (size_t i = 0; i < spec->texts.count; i++) {
        vec_push(arena, &expressions, as_expression(arena, spec, spec->texts.items[i]));
    }
    Str joined = any_of(arena, &expressions);
    Str bounded = with_bounds(arena, spec, joined);
    Pattern *pattern = ARENA_NEW(arena, Pattern, 1);
    pattern->spec = *spec;
    pattern->written = str_join(arena, &spec->texts, "|");
    pattern->ignores_case = ignores_case(spec->case_rule, &expressions);
    pattern->needs_single_lines = spec->is_inverted || (!spec->is_fixed && regex_needs_single_lines(joined));
    *out = NULL;
    if (!check_each(&expressions, err)) return false;
    if (!regex_compile(bounded, pattern->ignores_case, &pattern->whole, err)) return false;
    /* Plain texts are their own sieve. */
    bool is_plain = spec->is_fixed || str_equal(regex_sieve(arena, joined, RUN_LONGEST), joined);
    bool needs_sieve = !is_plain || !str_equal(bounded, joined);
    if (!needs_sieve) regex_mark_plain(pattern->whole);
    if (needs_sieve) pattern->sieve = compile_sieve(arena, &expressions, pattern, RUN_LONGEST);
    pattern->last_sieve = compile_sieve(arena, &expressions, pattern, RUN_LAST);
    if (pattern->sieve) pattern->needs_single_lines = false;
    pattern->trusts_first_find = !pattern->sieve && !pattern->needs_single_lines && !str_contains(joined, S("(?"));
    if (!compile_alternatives(arena, pattern)) {
        pattern->alternatives.count = 0;
        vec_push(arena, &pattern->alternatives, pattern->written);
    }
    pattern->unmasked_sieve = compile_unmasked_sieve(arena, &expressions, pattern);
    bool lacks_sieve = needs_sieve && !pattern->sieve && !spec->is_inverted && !spec->spans_lines;
    if (lacks_sieve) pattern->class_sieve = class_sieve_of(arena, joined, pattern->ignores_case);
    pattern->need = find_need(arena, &expressions, pattern);
    *out = pattern;
    return true;
}

void pattern_free(Pattern *pattern) {
    if (!pattern) return;
    regex_free(pattern->whole);
    regex_free(pattern->sieve);
    regex_free(pattern->last_sieve);
    regex_free(pattern->unmasked_sieve);
    for (size_t i = 0; i < ALTERNATIVES_MAX; i++) regex_free(pattern->parts[i]);
}

const Need *pattern_need(const Pattern *pattern) { return &pattern->need; }

const StrList *pattern_alternatives(const Pattern *pattern) { return &pattern->alternatives; }

Matcher *matcher_new(const Pattern *pattern) {
    Matcher *matcher = memory_zeroed(1, sizeof *matcher);
    matcher->pattern = pattern;
    matcher->runner = regex_runner_new();
    matcher->runaway = STR_NONE;
    return matcher;
}

void matcher_free(Matcher *matcher) {
    regex_runner_free(matcher->runner);
    free(matcher);
}

void matcher_begin(Matcher *matcher, Str text, bool is_known_ascii) {
    if (matcher->runaway != STR_NONE) {
        /* The last text used up the runner's time. */
        regex_runner_free(matcher->runner);
        matcher->runner = regex_runner_new();
        matcher->runaway = STR_NONE;
    }
    if (is_known_ascii) {
        regex_runner_begin_ascii(matcher->runner, text);
    } else {
        regex_runner_begin(matcher->runner, text);
    }
    matcher->sifts_by_classes = is_known_ascii && matcher->pattern->class_sieve.length;
    matcher->text = text;
    matcher->next_line = 0;
    matcher->match_end = 0;
}

bool matcher_rules_out(Matcher *matcher, Str unmasked, bool is_known_ascii) {
    const Regex *sieve = matcher->pattern->unmasked_sieve;
    if (!sieve) return false;
    RegexSpan span;
    matcher_begin(matcher, unmasked, is_known_ascii);
    return regex_find(matcher->runner, sieve, unmasked, 0, &span) == REGEX_NOT_FOUND;
}

static size_t offset_of(const Matcher *matcher, Str part) { return (size_t)(part.data - matcher->text.data); }

/* `subject` is a part of the text. */
static bool find(Matcher *matcher, const Regex *regex, Str subject, size_t from, RegexSpan *span) {
    if (matcher->runaway != STR_NONE) return false;
    RegexResult result = regex_find(matcher->runner, regex, subject, from, span);
    if (result == REGEX_RAN_AWAY) matcher->runaway = offset_of(matcher, subject) + span->start;
    return result == REGEX_FOUND;
}

/* Moves past the line that holds `offset`, and returns it. */
static Str take_line_at(Matcher *matcher, size_t offset) {
    Str passed = str_slice(matcher->text, matcher->next_line, offset);
    size_t line_end_before = str_find_last(passed, '\n');
    size_t start = line_end_before == STR_NONE ? matcher->next_line : matcher->next_line + line_end_before + 1;
    Str rest = str_skip(matcher->text, start);
    Str line = str_slice(rest, 0, str_find_char(rest, '\n'));
    matcher->next_line = start + line.len + 1;
    return line;
}

/* Looks through all the lines that are left in one search. What follows the last line end is no line. */
static bool find_ahead(Matcher *matcher, size_t from, RegexSpan *span) {
    const Pattern *pattern = matcher->pattern;
    if (!find(matcher, pattern->sieve ? pattern->sieve : pattern->whole, matcher->text, from, span)) return false;
    return span->start < matcher->text.len || !str_ends(matcher->text, S("\n"));
}

static Alternatives alternatives_in(Matcher *matcher, Str line) {
    const Pattern *pattern = matcher->pattern;
    Alternatives found = 0;
    for (size_t i = 0; pattern->alternatives.count > 1 && i < pattern->alternatives.count; i++) {
        RegexSpan span;
        bool is_there = pattern->is_plain[i] ? str_contains(line, pattern->alternatives.items[i])
                                             : find(matcher, pattern->parts[i], line, 0, &span);
        if (is_there) found |= (Alternatives)1 << i;
    }
    /* A branch may match only in the company of the others, through a flag or a group of theirs. */
    return found ? found : 1;
}

/* Whether the line matches. `span` is what find_ahead gave for it, and becomes the match within the line. */
static bool confirm(Matcher *matcher, Str line, RegexSpan *span) {
    const Pattern *pattern = matcher->pattern;
    size_t line_start = offset_of(matcher, line);
    if (pattern->trusts_first_find && span->end <= line_start + line.len) {
        *span = (RegexSpan){span->start - line_start, span->end - line_start};
        return true;
    }
    bool is_long = line.len > LONG_LINE_BYTES;
    if (is_long && pattern->last_sieve && !find(matcher, pattern->last_sieve, line, 0, span)) return false;
    return find(matcher, pattern->whole, line, 0, span);
}

/* A search of the whole text finds the next line worth trying. The line alone decides, so no match crosses lines. */
static bool next_single_line(Matcher *matcher, MatchedLine *out) {
    const Pattern *pattern = matcher->pattern;
    while (matcher->next_line < matcher->text.len) {
        RegexSpan span = {matcher->next_line, matcher->next_line};
        if (!pattern->needs_single_lines && !find_ahead(matcher, matcher->next_line, &span)) return false;
        Str line = take_line_at(matcher, span.start);
        bool matches = confirm(matcher, line, &span);
        if (matcher->runaway != STR_NONE) return false;
        if (matches == pattern->spec.is_inverted) continue;
        if (!matches) span = (RegexSpan){0, 0};
        *out = (MatchedLine){line, span.start, span.end, alternatives_in(matcher, line)};
        return true;
    }
    return false;
}

static bool next_sifted_line(Matcher *matcher, MatchedLine *out) {
    const Pattern *pattern = matcher->pattern;
    for (size_t at; (at = class_sieve_find(&pattern->class_sieve, matcher->text, matcher->next_line)) != STR_NONE;) {
        Str line = take_line_at(matcher, at);
        RegexSpan span;
        size_t from = pattern->class_sieve.opens_match ? at - offset_of(matcher, line) : 0;
        if (find(matcher, pattern->whole, line, from, &span)) {
            *out = (MatchedLine){line, span.start, span.end, alternatives_in(matcher, line)};
            return true;
        }
        if (matcher->runaway != STR_NONE) break;
    }
    return false;
}

/* Each line that a match touches is a matching line. */
static bool next_touched_line(Matcher *matcher, MatchedLine *out) {
    if (matcher->next_line >= matcher->text.len) return false;
    RegexSpan span = {matcher->next_line, matcher->match_end};
    /* A further match that starts in the line just given may reach into the next. */
    while (span.end <= matcher->next_line) {
        if (!find_ahead(matcher, matcher->match_end, &span)) return false;
        uint32_t passed;
        size_t step = span.end > span.start ? 0 : MAX(utf8_decode(matcher->text, span.end, &passed), 1);
        matcher->match_end = MIN(span.end + step, matcher->text.len);
        if (span.start >= matcher->next_line) break;
    }
    size_t start = MAX(span.start, matcher->next_line);
    Str line = take_line_at(matcher, start);
    size_t line_start = offset_of(matcher, line);
    *out = (MatchedLine){line, start - line_start, MIN(span.end - line_start, line.len), 1};
    return true;
}

bool matcher_next(Matcher *matcher, MatchedLine *out) {
    const PatternSpec *spec = &matcher->pattern->spec;
    if (spec->spans_lines && !spec->is_inverted) return next_touched_line(matcher, out);
    if (matcher->sifts_by_classes) return next_sifted_line(matcher, out);
    return next_single_line(matcher, out);
}

bool matcher_check(const Matcher *matcher, Str path, Error *err) {
    if (matcher->runaway == STR_NONE) return true;
    size_t line = 1 + str_count(str_slice(matcher->text, 0, matcher->runaway), '\n');
    return error_set(err, ERROR_LIMIT,
                     "the pattern '%.*s' backtracks too much, and was stopped in %.*s at or after line %zu: avoid a "
                     "repeat inside a repeat, as in (a+)+, and .* on very long lines",
                     STR_ARG(utf8_truncate(matcher->pattern->written, QUOTED_BYTES_MAX)), STR_ARG(path), line);
}
