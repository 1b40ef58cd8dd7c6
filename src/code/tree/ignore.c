#include "code/tree/ignore.h"

#include "base/text/path.h"
#include "base/text/wildcard.h"

/* Nearly every rule is a plain name or an ending, which need no matcher. */
typedef enum { GLOB_PLAIN, GLOB_ENDING, GLOB_OTHER } GlobShape;

typedef struct {
    Str glob;
    GlobShape shape;
    Str plain_part; /* the longest text that any path which matches has, in the rule's own case */
    bool negated;
    bool directories_only;
    bool anchored; /* matched against the path from the rules' directory, not against the name alone */
} Pattern;

struct IgnoreRules {
    const IgnoreRules *outer;
    Str directory;
    bool is_caseless;
    VEC(Pattern) patterns;
};

static bool has_wildcard(Str glob) {
    for (size_t i = 0; i < glob.len; i++) {
        char c = glob.data[i];
        if (c == '*' || c == '?' || c == '[' || c == '\\') return true;
    }
    return false;
}

/* Whether the character that follows `text` is escaped. */
static bool ends_in_escape(Str text) {
    size_t count = 0;
    while (count < text.len && text.data[text.len - 1 - count] == '\\') count++;
    return count % 2;
}

static GlobShape shape_of(Str glob) {
    if (!has_wildcard(glob)) return GLOB_PLAIN;
    return glob.data[0] == '*' && !has_wildcard(str_skip(glob, 1)) ? GLOB_ENDING : GLOB_OTHER;
}

static bool name_matches(Str glob, GlobShape shape, Str name, bool is_caseless) {
    if (shape == GLOB_PLAIN) return is_caseless ? str_equal_caseless(glob, name) : str_equal(glob, name);
    if (is_caseless) return wildcard_matches_caseless(glob, name);
    return shape == GLOB_ENDING ? str_ends(name, str_skip(glob, 1)) : wildcard_matches(glob, name);
}

/* Part by part. On a mismatch only the latest `**` takes one more part, so the time is never exponential. */
static bool path_matches(Str pattern, Str text, bool is_caseless) {
    Str retry_pattern = {0};
    Str retry_text = {0};
    for (Str glob, name;;) {
        if (!pattern.len && !text.len) return true;
        bool has_glob = str_next(&pattern, '/', &glob);
        /* An escaped slash is still a slash. */
        if (has_glob && pattern.len && ends_in_escape(glob)) glob.len--;
        if (has_glob && str_is(glob, "**")) {
            if (!pattern.len) return text.len > 0;
            retry_pattern = pattern;
            retry_text = text;
        } else if (!has_glob || !str_next(&text, '/', &name) ||
                   !name_matches(glob, shape_of(glob), name, is_caseless)) {
            if (!str_next(&retry_text, '/', &name)) return false;
            pattern = retry_pattern;
            text = retry_text;
        }
    }
}

bool glob_matches(Str pattern, Str text) { return path_matches(pattern, text, false); }

/* Among the parts before any bracket or escape. */
static Str longest_plain_part(Str glob) {
    Str longest = S("");
    size_t start = 0;
    for (size_t at = 0; at < glob.len && glob.data[at] != '[' && glob.data[at] != '\\'; at++) {
        char c = glob.data[at];
        if (c == '*' || c == '?' || c == '/') start = at + 1;
        if (at + 1 - start > longest.len) longest = str_slice(glob, start, at + 1);
    }
    return longest;
}

static Pattern read_pattern(Str line) {
    while (str_ends(line, S(" ")) && !ends_in_escape(str_slice(line, 0, line.len - 1))) line.len--;
    Pattern pattern = {.negated = str_starts(line, S("!")), .directories_only = str_ends(line, S("/"))};
    line = str_slice(line, pattern.negated, line.len - pattern.directories_only);
    pattern.anchored = str_find_char(line, '/') != STR_NONE;
    pattern.glob = str_skip(line, str_starts(line, S("/")));
    pattern.shape = shape_of(pattern.glob);
    if (pattern.shape == GLOB_OTHER) pattern.plain_part = longest_plain_part(pattern.glob);
    return pattern;
}

const IgnoreRules *ignore_push(Arena *arena, const IgnoreRules *outer, Str directory, Str text) {
    IgnoreRules *rules = ARENA_NEW(arena, IgnoreRules, 1);
    rules->outer = outer;
    rules->directory = directory;
    rules->is_caseless = outer && outer->is_caseless;
    for (Str line; str_next_line(&text, &line);) {
        Pattern pattern = read_pattern(line);
        if (pattern.glob.len && line.data[0] != '#') vec_push(arena, &rules->patterns, pattern);
    }
    return rules->patterns.count ? rules : outer;
}

const IgnoreRules *ignore_caseless(void) {
    static const IgnoreRules NONE = {.is_caseless = true};
    return &NONE;
}

/* Most rules are told from a path by one byte: the last, where the rule ends in a plain one. */
static bool ends_otherwise(const Pattern *pattern, Str name) {
    char last = pattern->glob.data[pattern->glob.len - 1];
    bool is_plain = ascii_is_alnum(last) || last == '~';
    return is_plain && name.len && ascii_lower(last) != ascii_lower(name.data[name.len - 1]);
}

bool ignore_matches(const IgnoreRules *rules, Str path, bool is_directory) {
    Str name = path_name(path);
    for (; rules; rules = rules->outer) {
        Str relative = str_skip(path, rules->directory.len);
        relative = str_skip(relative, str_starts(relative, S("/")));
        for (size_t i = rules->patterns.count; i-- > 0;) {
            const Pattern *pattern = &rules->patterns.items[i];
            if ((pattern->directories_only && !is_directory) || ends_otherwise(pattern, name)) continue;
            if (!rules->is_caseless && !str_contains(pattern->anchored ? relative : name, pattern->plain_part))
                continue;
            bool matches = pattern->anchored ? path_matches(pattern->glob, relative, rules->is_caseless)
                                             : name_matches(pattern->glob, pattern->shape, name, rules->is_caseless);
            if (matches) return !pattern->negated;
        }
    }
    return false;
}
