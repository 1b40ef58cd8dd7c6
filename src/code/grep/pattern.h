/* A pattern as ripgrep's flags describe it, compiled by PCRE2, and the lines of a text that it matches. */
#ifndef CODE_GREP_PATTERN_H
#define CODE_GREP_PATTERN_H

#include "base/error.h"
#include "terms/need.h"

typedef enum { CASE_EXACT, CASE_IGNORED, CASE_SMART } CaseRule;

typedef struct {
    StrList texts; /* a line matches when any of them does */
    CaseRule case_rule;
    bool is_fixed; /* the texts are not regular expressions */
    bool whole_words;
    bool splits_no_word; /* as whole_words, but "/api" may follow a letter */
    bool whole_lines;
    bool spans_lines;
    bool is_inverted;
} PatternSpec;

/* Safe to share among threads. */
typedef struct Pattern Pattern;

/* Fails with ERROR_INPUT, naming the text and the place in it. Release with pattern_free, which takes NULL. */
bool pattern_compile(Arena *arena, const PatternSpec *spec, Pattern **out, Error *err);
void pattern_free(Pattern *pattern);

/* What a file must hold to have a matching line. */
const Need *pattern_need(const Pattern *pattern);

/* The things that it looks for: "a" and "b" of "a|b". At least one, and at most ALTERNATIVES_MAX. */
const StrList *pattern_alternatives(const Pattern *pattern);

enum { ALTERNATIVES_MAX = 32 };
/* A set of them, a bit for each. */
typedef uint32_t Alternatives;

static inline bool alternatives_have(Alternatives set, size_t alternative) { return set >> alternative & 1; }

typedef struct {
    Str line;     /* in the text, without its line end */
    size_t start; /* of the first match, in the line */
    size_t end;
    Alternatives alternatives; /* never empty */
} MatchedLine;

/* Searches one text after another. For one thread. */
typedef struct Matcher Matcher;

Matcher *matcher_new(const Pattern *pattern);
void matcher_free(Matcher *matcher);

/* `text` is valid UTF-8 with LF line ends, and must outlive the search. */
void matcher_begin(Matcher *matcher, Str text, bool is_known_ascii);
/* Whether a text surely has no match, even once its secrets are masked. Masking takes far longer. */
bool matcher_rules_out(Matcher *matcher, Str unmasked, bool is_known_ascii);
/* False at the end of the text, or where the pattern runs away. */
bool matcher_next(Matcher *matcher, MatchedLine *out);
/* False when the pattern was stopped for backtracking. The error names it, and the line of the text called `path`. */
bool matcher_check(const Matcher *matcher, Str path, Error *err);

#endif
