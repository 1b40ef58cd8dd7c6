#include "code/grep/regex_text.h"

#include "base/buf.h"
#include "base/text/utf8.h"

/* A shorter text is in too many lines to rule any out. */
enum { SIEVE_BYTES_MIN = 3 };
/* Groups inside more than this many add nothing to a Need. */
enum { NEED_DEPTH_MAX = 8 };

Str regex_escape(Arena *arena, Str text) {
    Buf out = {0};
    for (size_t i = 0; i < text.len; i++) {
        if (str_find_char(S("\\^$.|?*+()[]{}"), text.data[i]) != STR_NONE) buf_add_char(&out, '\\');
        buf_add_char(&out, text.data[i]);
    }
    return buf_finish(&out, arena);
}

/* Of the "[:alpha:]" or "[:^alpha:]" that `text` starts with; else 0. */
static size_t named_class_length(Str text) {
    if (!str_starts(text, S("[:"))) return 0;
    size_t end = str_starts(text, S("[:^")) ? 3 : 2;
    size_t start = end;
    while (end < text.len && (ascii_is_alpha(text.data[end]) || text.data[end] == '<' || text.data[end] == '>')) end++;
    return end > start && str_starts(str_skip(text, end), S(":]")) ? end + strlen(":]") : 0;
}

/* The position after the class that opens at `at`. A "]" that comes first in it is a member, and so is
 * "[:alpha:]". */
static size_t class_end(Str expression, size_t at) {
    at += str_starts(str_skip(expression, at), S("[^")) ? 2 : 1;
    if (str_starts(str_skip(expression, at), S("]"))) at++;
    while (at < expression.len && expression.data[at] != ']') {
        Str rest = str_skip(expression, at);
        size_t named = named_class_length(rest);
        if (named) {
            at += named;
        } else {
            at += expression.data[at] == '\\' ? 2 : 1;
        }
    }
    return MIN(at + 1, expression.len);
}

/* The position after the character, escape, class or group that starts at `at`. */
static size_t item_end(Str expression, size_t at) {
    size_t depth = 0;
    do {
        char c = expression.data[at];
        if (c == '[') {
            at = class_end(expression, at);
            continue;
        }
        if (c == '(') depth++;
        if (c == ')' && depth) depth--;
        at += c == '\\' ? 2 : 1;
    } while (depth && at < expression.len);
    return MIN(at, expression.len);
}

static StrList split_at_bars(Arena *arena, Str expression) {
    StrList branches = {0};
    size_t start = 0;
    for (size_t at = 0; at < expression.len; at = item_end(expression, at)) {
        if (expression.data[at] != '|') continue;
        vec_push(arena, &branches, str_slice(expression, start, at));
        start = at + 1;
    }
    vec_push(arena, &branches, str_skip(expression, start));
    return branches;
}

/* What a plain group holds, or "" for any other item: a lookaround's branches are not things to find. */
static Str group_body(Str item) {
    if (!str_starts(item, S("(")) || !str_ends(item, S(")"))) return S("");
    Str body = str_slice(item, 1, item.len - 1);
    if (str_starts(body, S("?:"))) return str_skip(body, 2);
    return str_starts(body, S("?")) ? S("") : body;
}

static bool starts_with_quantifier(Str text) { return text.len && str_find_char(S("?*+{"), text.data[0]) != STR_NONE; }

/* Multiplies out the first group that has branches. False when there is none. */
static bool add_branches_of_group(Arena *arena, Str expression, StrList *out) {
    for (size_t at = 0, end; at < expression.len; at = end) {
        end = item_end(expression, at);
        Str body = group_body(str_slice(expression, at, end));
        if (!body.len || starts_with_quantifier(str_skip(expression, end))) continue;
        StrList branches = split_at_bars(arena, body);
        if (branches.count < 2) continue;
        for (size_t i = 0; i < branches.count; i++) {
            vec_push(arena, out, str_splice(arena, expression, at, end, branches.items[i]));
        }
        return true;
    }
    return false;
}

/* It holds for every branch. */
static Str leading_flag(Str expression) { return str_starts(expression, S("(?i)")) ? S("(?i)") : S(""); }

void regex_add_branches(Arena *arena, Str expression, StrList *out) {
    Str flag = leading_flag(expression);
    StrList branches = split_at_bars(arena, str_skip(expression, flag.len));
    for (size_t i = 0; i < branches.count; i++) {
        Str branch = str_splice(arena, branches.items[i], 0, 0, flag);
        if (!add_branches_of_group(arena, branch, out)) vec_push(arena, out, branch);
    }
}

/* A group that only groups, or only looks. */
static bool opens_flagless_group(Str text) {
    static const char *const OPENINGS[] = {"(?:", "(?=", "(?!", "(?<=", "(?<!"};
    for (size_t i = 0; i < COUNT_OF(OPENINGS); i++) {
        if (str_starts(text, str_from(OPENINGS[i]))) return true;
    }
    return false;
}

/* Whether every escape is two characters long, and no flag or verb changes how the rest is read. */
static bool is_plainly_written(Str expression) {
    for (size_t at = 0; at + 1 < expression.len; at++) {
        char c = expression.data[at];
        char next = expression.data[at + 1];
        Str rest = str_skip(expression, at);
        if (c == '(' && (next == '*' || (next == '?' && !opens_flagless_group(rest)))) return false;
        if (c != '\\') continue;
        if (ascii_is_alnum(next) && str_find_char(S("bBdDhnsStwW"), next) == STR_NONE) return false;
        at++;
    }
    return true;
}

/* Whether the item matches just one ASCII character, always the same. */
static bool is_plain_item(Str item) {
    if (item.len == 2 && item.data[0] == '\\') return !ascii_is_alnum(item.data[1]) && item.data[1] >= ' ';
    return item.len == 1 && item.data[0] >= ' ' && str_find_char(S("\\^$.|?*+()[]{}"), item.data[0]) == STR_NONE;
}

/* As item_end, but a whole character is one item, and so are the digits of "{2,5}" with their brace. */
static size_t text_item_end(Str branch, size_t at) {
    size_t end = item_end(branch, at);
    if (branch.data[at] == '{') {
        while (end < branch.len && str_find_char(S("0123456789, \t"), branch.data[end]) != STR_NONE) end++;
    }
    while (end < branch.len && utf8_is_continuation(branch.data[end])) end++;
    return end;
}

/* A run of plain items that every match of a branch holds. */
static Str plain_run(Str branch, PlainRun which) {
    Str chosen = S("");
    size_t start = 0;
    for (size_t at = 0, end; at < branch.len; at = end) {
        end = text_item_end(branch, at);
        if (!is_plain_item(str_slice(branch, at, end)) || starts_with_quantifier(str_skip(branch, end))) {
            start = end;
        } else if (which == RUN_LAST ? end - start >= SIEVE_BYTES_MIN : end - start > chosen.len) {
            chosen = str_slice(branch, start, end);
        }
    }
    return chosen;
}

Str regex_sieve(Arena *arena, Str expression, PlainRun which) {
    Str flag = leading_flag(expression);
    expression = str_skip(expression, flag.len);
    if (!is_plainly_written(expression)) return S("");
    StrList runs = split_at_bars(arena, expression);
    for (size_t i = 0; i < runs.count; i++) {
        runs.items[i] = plain_run(runs.items[i], which);
        if (runs.items[i].len < SIEVE_BYTES_MIN) return S("");
    }
    return str_splice(arena, str_join(arena, &runs, "|"), 0, 0, flag);
}

typedef struct {
    Arena *arena;
    bool ignores_case;
    size_t depth;
} NeedReader;

/* The character that the item always matches, as a Need takes it; or "". */
static Str character_of(const NeedReader *reader, Str item) {
    bool is_beyond_ascii = (uint8_t)item.data[0] >= 0x80;
    if (is_beyond_ascii) return reader->ignores_case ? S("") : item;
    return is_plain_item(item) ? str_skip(item, item.len - 1) : S("");
}

static void end_run(Arena *arena, Buf *run, Need *all) {
    if (run->len >= SIEVE_BYTES_MIN)
        vec_push(arena, &all->parts, (Need){NEED_TEXT, .text = str_copy(arena, buf_str(run))});
    run->len = 0;
}

static Need need_of_branches(NeedReader *reader, Str expression);

static Need need_of_branch(NeedReader *reader, Str branch) {
    Need all = {.kind = NEED_ALL};
    Buf run = {0};
    for (size_t at = 0, end; at < branch.len; at = end) {
        end = text_item_end(branch, at);
        Str item = str_slice(branch, at, end);
        bool is_certain = !starts_with_quantifier(str_skip(branch, end));
        Str character = character_of(reader, item);
        if (is_certain && character.len) {
            buf_add(&run, character);
            continue;
        }
        end_run(reader->arena, &run, &all);
        Str body = group_body(item);
        if (!is_certain || reader->depth == NEED_DEPTH_MAX || !body.len) continue;
        Need inner = need_of_branches(reader, body);
        if (!need_is_nothing(&inner)) vec_push(reader->arena, &all.parts, inner);
    }
    end_run(reader->arena, &run, &all);
    buf_free(&run);
    return all;
}

static Need need_of_branches(NeedReader *reader, Str expression) {
    StrList branches = split_at_bars(reader->arena, expression);
    Need any = {.kind = NEED_ANY};
    reader->depth++;
    for (size_t i = 0; i < branches.count; i++)
        vec_push(reader->arena, &any.parts, need_of_branch(reader, branches.items[i]));
    reader->depth--;
    return need_simplest(any);
}

Need regex_need(Arena *arena, Str expression, bool ignores_case) {
    Str flag = leading_flag(expression);
    expression = str_skip(expression, flag.len);
    if (!is_plainly_written(expression)) return (Need){0};
    return need_of_branches(&(NeedReader){arena, .ignores_case = ignores_case || flag.len}, expression);
}

static bool matches_one_character(Str item) {
    if (item.data[0] == '\\' && item.len == 2 && str_find_char(S("dDhsSwW"), item.data[1]) != STR_NONE) return true;
    bool is_word_boundary = str_among(item, "[[:<:]] [[:>:]]");
    bool is_class = item.data[0] == '[' && !is_word_boundary;
    return is_class || is_plain_item(item) || str_is(item, ".");
}

/* Takes the quantifier that `*rest` starts with, if it is "+", "{2}", "{2,}" or "{2,5}". Returns the least count: 1 if
 * there is none, and 0 for any other. */
static size_t take_least_count(Str *rest, bool *is_exact) {
    *is_exact = !starts_with_quantifier(*rest);
    if (*is_exact) return 1;
    int64_t least = rest->data[0] == '+';
    size_t end = 1;
    if (rest->data[0] == '{') {
        end = text_item_end(*rest, 0);
        Str inside = str_slice(*rest, 1, end);
        bool is_count = str_starts(str_skip(*rest, end), S("}")) && str_count(inside, ',') <= 1 &&
                        !str_count(inside, ' ') && !str_count(inside, '\t');
        if (!is_count || !str_to_int(str_slice(inside, 0, str_find_char(inside, ',')), &least)) return 0;
        *is_exact = !str_count(inside, ',');
        end++;
    }
    *rest = str_skip(*rest, end);
    return starts_with_quantifier(*rest) ? 0 : (size_t)least;
}

RegexSteps regex_steps(Arena *arena, Str expression) {
    RegexSteps steps = {0};
    if (!is_plainly_written(expression) || split_at_bars(arena, expression).count > 1) return steps;
    bool is_joined = false;
    for (Str rest = expression; rest.len;) {
        Str item = str_slice(rest, 0, text_item_end(rest, 0));
        rest = str_skip(rest, item.len);
        bool is_exact = false;
        size_t count = matches_one_character(item) ? take_least_count(&rest, &is_exact) : 0;
        if (count)
            vec_push(arena, &steps, (RegexStep){item, count, is_joined, .is_first = item.data == expression.data});
        /* Its first characters are next to what comes before, and its last to what comes after. */
        if (count && !is_exact) vec_push(arena, &steps, (RegexStep){item, count, .is_joined = false});
        is_joined = count > 0;
    }
    return steps;
}

bool regex_has_capital(Str expression) {
    for (size_t at = 0; at < expression.len; at++) {
        if (ascii_is_upper(expression.data[at])) return true;
        if (expression.data[at] != '\\') continue;
        at++;
        /* As in \p{Greek} and \x{1F600}. */
        Str rest = str_skip(expression, at + 1);
        if (str_starts(rest, S("{")) && str_find_char(rest, '}') != STR_NONE) at += str_find_char(rest, '}');
    }
    return false;
}

bool regex_needs_single_lines(Str expression) {
    static const char MARKS[] =
        /* These see the ends of the subject, or cannot give back a line end that they took. */
        "\\A \\z \\Z \\G \\K (?! (?<! (?> (?- (?^ (?( (* *+ ++ ?+ }+ "
        /* These match line ends and much else, so each try could run on to the end of the file. */
        "[^ (?s (?is (?ms \\D \\H \\P \\W \\X \\s\\S \\S\\s";
    Str marks = str_from(MARKS);
    for (Str mark; str_next(&marks, ' ', &mark);) {
        if (str_contains(expression, mark)) return true;
    }
    return false;
}
