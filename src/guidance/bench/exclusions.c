#include "guidance/bench/exclusions.h"

#include "base/buf.h"
#include "base/text/text.h"

enum { SUBJECT_WORDS_MAX = 3 };

/* These open such a clause nearly wherever they stand. */
static const char *const OPENINGS[] = {
    "do not use",       "don't use",        "don\u2019t use", "dont use",         "never use",
    "avoid using this", "do not trigger",   "don't trigger",  "never trigger",    "should not trigger",
    "do not invoke",    "don't invoke",     "do not load",    "do not activate",  "not be used",
    "not to be used",   "not intended for", "not meant for",  "not suitable for", "when not to use",
    "not for",          "except for",       "except when",
};

/* And these only after punctuation: "tests that skip when offline" excludes nothing. */
static const char *const LEADING_OPENINGS[] = {
    "not when", "but not",    "never for", "skip when",      "skip if",         "skip for",
    "skip:",    "avoid when", "avoid for", "does not cover", "does not handle",
};

/* These end it before its sentence does. */
static const char *const RESUMPTIONS[] = {"use when", "use for",  "use it", "use this",
                                          "use only", "only for", "but for"};

static bool starts_phrase(Str text, size_t at, const char *const *phrases, size_t count) {
    if (at && ascii_is_alnum(text.data[at - 1])) return false;
    for (size_t i = 0; i < count; i++) {
        Str phrase = str_from(phrases[i]);
        size_t end = at + phrase.len;
        if (!str_equal_caseless(str_slice(text, at, end), phrase)) continue;
        if (end == text.len || !ascii_is_alnum(text.data[end])) return true;
    }
    return false;
}

static bool follows_punctuation(Str text, size_t at) {
    Str before = str_trim_end(str_slice(text, 0, at));
    return !before.len || !ascii_is_alnum(before.data[before.len - 1]);
}

/* "Pages that do not load" and "when hooks do not trigger" say what the item is for. */
static bool describes_a_fault(Str text, size_t at) {
    for (size_t words = 0; words < SUBJECT_WORDS_MAX && !follows_punctuation(text, at); words++) {
        Str before = str_trim_end(str_slice(text, 0, at));
        at = str_find_last(before, ' ') + 1;
        if (str_among(str_skip(before, at), "that which who why when if where Why When If")) return true;
    }
    return false;
}

static bool opens_clause(Str text, size_t at) {
    if (starts_phrase(text, at, OPENINGS, COUNT_OF(OPENINGS))) return !describes_a_fault(text, at);
    return starts_phrase(text, at, LEADING_OPENINGS, COUNT_OF(LEADING_OPENINGS)) && follows_punctuation(text, at);
}

/* The stop in ".xlsx" or "e.g." ends nothing. */
static bool ends_sentence(Str text, size_t at) {
    char c = text.data[at];
    if (c != '.' && c != '!' && c != '?') return false;
    Str before = str_slice(text, 0, at);
    if (str_ends(before, S("e.g")) || str_ends(before, S("i.e"))) return false;
    return at + 1 == text.len || text.data[at + 1] == ' ';
}

static size_t end_of_clause(Str text, size_t start) {
    size_t depth = 0;
    for (size_t at = start + 1; at < text.len; at++) {
        if (text.data[at] == '(') depth++;
        if (text.data[at] == ')' && !depth--) return at;
        if (ends_sentence(text, at)) return at;
        bool resumes = starts_phrase(text, at, RESUMPTIONS, COUNT_OF(RESUMPTIONS)) && follows_punctuation(text, at);
        if (resumes && !depth) return at;
    }
    return text.len;
}

Str exclusions_removed(Arena *arena, Str description) {
    Str text = text_squeeze(arena, description);
    Buf kept = {0};
    for (size_t at = 0; at < text.len;) {
        if (opens_clause(text, at)) {
            at = end_of_clause(text, at);
        } else {
            buf_add_char(&kept, text.data[at++]);
        }
    }
    return buf_finish(&kept, arena);
}
