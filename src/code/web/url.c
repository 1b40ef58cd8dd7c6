#include "code/web/url.h"

#include "base/buf.h"
#include "base/text/path.h"

enum { SEGMENTS_MAX = 24, VERB_BYTES_MAX = 7 };
enum { NO_FIT = -1, SCORE_REST = 0, SCORE_PARAMETER = 4, SCORE_MIXED = 6, SCORE_SAME = 8 };

/* Stands for a parameter in a segment's text. */
#define HOLE '\1'

Str url_verb(Str word) {
    static const Str VERBS[] = {{"GET", 3},    {"POST", 4}, {"PUT", 3},    {"PATCH", 5},
                                {"DELETE", 6}, {"HEAD", 4}, {"OPTIONS", 7}};
    for (size_t i = 0; word.len <= VERB_BYTES_MAX && i < COUNT_OF(VERBS); i++) {
        if (word.len == VERBS[i].len && str_equal_caseless(word, VERBS[i])) return VERBS[i];
    }
    return S("");
}

static bool opens_optional_part(Str text) { return str_starts(text, S("(/")) || str_starts(text, S("(.")); }

Str url_join(Arena *arena, Str first, Str second) {
    if (!first.len) return second.data ? second : S("");
    if (!second.len) return first;
    if (str_ends(first, S("/"))) first.len--;
    bool has_slash = str_starts(second, S("/")) || opens_optional_part(second);
    return str_format(arena, "%.*s%s%.*s", STR_ARG(first), has_slash ? "" : "/", STR_ARG(second));
}

Str url_rooted(Arena *arena, Str path) { return url_join(arena, S("/"), path); }

typedef struct {
    Arena *arena;
    Url url;
    Buf text; /* of the segment in hand */
    bool takes_rest;
    bool is_optional;
    size_t optional_depth; /* in Rails's brackets */
} Splitter;

static UrlSegmentKind kind_of(const Splitter *splitter, Str text) {
    if (splitter->takes_rest && text.len == 1) return SEGMENT_REST;
    if (str_find_char(text, HOLE) == STR_NONE) return SEGMENT_LITERAL;
    return text.len == 1 ? SEGMENT_PARAMETER : SEGMENT_MIXED;
}

static void end_segment(Splitter *splitter) {
    Str text = buf_finish(&splitter->text, splitter->arena);
    if (text.len && splitter->url.segments.count <= SEGMENTS_MAX)
        vec_push(splitter->arena, &splitter->url.segments,
                 (UrlSegment){kind_of(splitter, text), splitter->is_optional, text});
    splitter->takes_rest = false;
    splitter->is_optional = splitter->optional_depth > 0;
}

static void add_hole(Splitter *splitter) {
    if (!str_ends(buf_str(&splitter->text), (Str){&(char){HOLE}, 1})) buf_add_char(&splitter->text, HOLE);
}

/* The bracket at the start of `text`, with all up to its partner. */
static Str bracketed(Str text) {
    static const char PAIRS[] = "{}[]()<>";
    const char *pair = strchr(PAIRS, text.data[0]);
    size_t depth = 0;
    for (size_t at = 0; at < text.len; at++) {
        depth += text.data[at] == pair[0];
        if (text.data[at] == pair[1] && --depth == 0) return str_slice(text, 0, at + 1);
    }
    return text;
}

static bool names_rest(Str parameter) {
    return str_starts(parameter, S("{*")) || str_starts(parameter, S("<path:")) || str_ends(parameter, S(":path}")) ||
           str_contains(parameter, S("...")) || str_ends(parameter, S(".*)")) || str_ends(parameter, S(".+)")) ||
           str_ends(parameter, S(".*}"));
}

/* protobuf's "{name=users/ *}" is that path, in which a star is one segment. */
static void add_resource_name(Splitter *splitter, Str pattern) {
    for (Str part; str_next(&pattern, '/', &part);) {
        splitter->takes_rest = str_is(part, "**");
        if (str_starts(part, S("*"))) {
            add_hole(splitter);
        } else {
            buf_add(&splitter->text, part);
        }
        if (pattern.len) end_segment(splitter);
    }
}

/* Each of these returns how much of `rest` it has taken. */

static size_t take_bracket(Splitter *splitter, Str rest) {
    Str parameter = bracketed(rest);
    if (str_is(parameter, "{$}")) return parameter.len;
    size_t equals = str_find_char(parameter, '=');
    bool has_pattern = rest.data[0] == '{' && equals != STR_NONE && equals > 1;
    if (has_pattern && str_find_char(str_skip(parameter, equals), '*') != STR_NONE) {
        add_resource_name(splitter, str_slice(parameter, equals + 1, parameter.len - 1));
        return parameter.len;
    }
    bool is_optional = has_pattern || str_ends(parameter, S("?}")) || str_starts(parameter, S("[["));
    splitter->is_optional |= is_optional && !splitter->text.len;
    splitter->takes_rest |= names_rest(parameter);
    add_hole(splitter);
    return parameter.len;
}

/* ":id", ":id(\d+)", ":id?", ":path*", "*" and "*path". */
static size_t take_named(Splitter *splitter, Str rest) {
    size_t end = 1;
    while (end < rest.len && (ascii_is_alnum(rest.data[end]) || rest.data[end] == '_')) end++;
    Str after = str_skip(rest, end);
    bool has_pattern = str_starts(after, S("{")) || (str_starts(after, S("(")) && !opens_optional_part(after));
    if (has_pattern) end += bracketed(after).len;
    after = str_skip(rest, end);
    bool repeats = str_starts(after, S("*")) || str_starts(after, S("+"));
    bool is_optional = str_starts(after, S("?")) || str_starts(after, S("*"));
    splitter->takes_rest |= rest.data[0] == '*' || repeats;
    splitter->is_optional |= is_optional && !splitter->text.len;
    add_hole(splitter);
    return end + (repeats || is_optional);
}

/* In "users/{id}:archive" the colon is itself. */
static bool starts_name(const Splitter *splitter, Str rest) {
    if (rest.data[0] == '*') return true;
    Str before = buf_str(&splitter->text);
    bool follows_word =
        before.len && (ascii_is_alnum(before.data[before.len - 1]) || before.data[before.len - 1] == HOLE);
    return rest.data[0] == ':' && !follows_word;
}

static size_t take(Splitter *splitter, Str rest) {
    char c = rest.data[0];
    if (str_starts(rest, S("(."))) return bracketed(rest).len;
    if (str_starts(rest, S("(/"))) {
        splitter->optional_depth++;
    } else if (str_starts(rest, S("(:")) && !splitter->text.len) {
        splitter->optional_depth++;
        splitter->is_optional = true;
    } else if (c == ')') {
        splitter->optional_depth -= splitter->optional_depth > 0;
    } else if (c == '/') {
        end_segment(splitter);
    } else if (c && strchr("{[(<", c)) {
        return take_bracket(splitter, rest);
    } else if (starts_name(splitter, rest)) {
        return take_named(splitter, rest);
    } else if (!strchr("^$\\?", c)) {
        buf_add_char(&splitter->text, c);
    }
    return 1;
}

Url url_of_route(Arena *arena, Str path) {
    Splitter splitter = {arena, .url.host = S("")};
    while (path.len) path = str_skip(path, take(&splitter, path));
    end_segment(&splitter);
    return splitter.url;
}

static Str without_query(Str address) {
    for (size_t at = 0; at < address.len; at++) {
        if (address.data[at] == '{' || address.data[at] == '(')
            at += bracketed(str_skip(address, at)).len - 1;
        else if (address.data[at] == '?' || address.data[at] == '#')
            return str_slice(address, 0, at);
    }
    return address;
}

Url url_of_request(Arena *arena, Str address) {
    address = without_query(address);
    size_t scheme = str_find(address, S("://"));
    if (scheme != STR_NONE) address = str_skip(address, scheme + strlen("://"));
    Str first = str_slice(address, 0, str_find_char(address, '/'));
    bool is_host = scheme != STR_NONE || str_starts(first, S("localhost")) || str_starts(first, S("127."));
    if (is_host || (str_starts(first, S("{")) && str_ends(first, S("}")))) {
        address = str_skip(address, first.len);
    } else if (str_starts(first, S("{"))) {
        address = str_skip(address, bracketed(first).len);
    }
    Url url = url_of_route(arena, address);
    if (is_host) url.host = first;

    /* In `/users${query}` the computed end is no part of the path. */
    UrlSegment *last = url.segments.count ? vec_last(&url.segments) : NULL;
    bool has_tail = last && last->kind == SEGMENT_MIXED && str_find_char(last->text, HOLE) == last->text.len - 1;
    if (has_tail && ascii_is_alnum(last->text.data[last->text.len - 2]))
        *last = (UrlSegment){SEGMENT_LITERAL, .text = str_slice(last->text, 0, last->text.len - 1)};
    return url;
}

bool url_without_format(Arena *arena, const Url *url, Url *out) {
    if (!url->segments.count) return false;
    UrlSegment last = *vec_last(&url->segments);
    if (!str_among(path_extension(last.text), "json xml rss atom csv html js txt")) return false;
    *out = (Url){.host = url->host};
    for (size_t i = 0; i + 1 < url->segments.count; i++) vec_push(arena, &out->segments, url->segments.items[i]);
    last.text = path_without_extension(last.text);
    if (last.kind == SEGMENT_MIXED && last.text.len == 1) last.kind = SEGMENT_PARAMETER;
    vec_push(arena, &out->segments, last);
    return true;
}

Str url_last_literal(const Url *url) {
    for (size_t i = url->segments.count; i-- > 0;) {
        const UrlSegment *segment = &url->segments.items[i];
        if (segment->kind == SEGMENT_LITERAL && !segment->is_optional) return segment->text;
    }
    return S("");
}

/* The texts between the holes must come in order, the first at the start and the last at the end. */
static bool fills_holes(Str pattern, Str text) {
    size_t hole = str_find_char(pattern, HOLE);
    if (!str_starts(text, str_slice(pattern, 0, hole))) return false;
    text = str_skip(text, hole);
    for (pattern = str_skip(pattern, hole + 1); text.len; pattern = str_skip(pattern, hole + 1)) {
        text = str_skip(text, 1);
        hole = str_find_char(pattern, HOLE);
        if (hole == STR_NONE) return str_ends(text, pattern);
        size_t found = str_find(text, str_slice(pattern, 0, hole));
        if (found == STR_NONE) return false;
        text = str_skip(text, found + hole);
    }
    return false;
}

static int segment_score(const UrlSegment *route, const UrlSegment *asked) {
    if (route->kind == asked->kind && str_equal_caseless(route->text, asked->text)) return SCORE_SAME;
    switch (route->kind) {
    case SEGMENT_LITERAL: return NO_FIT;
    case SEGMENT_MIXED: return fills_holes(route->text, asked->text) ? SCORE_MIXED : NO_FIT;
    case SEGMENT_PARAMETER: return SCORE_PARAMETER;
    default: return SCORE_REST;
    }
}

/* For each pair of starts, the best score of the rest of the route against the rest of what was asked. */
typedef struct {
    int from[SEGMENTS_MAX + 1][SEGMENTS_MAX + 1];
} Scores;

static int best_from(const Scores *scores, const Url *route, const Url *asked, size_t i, size_t j) {
    if (i == route->segments.count) return j == asked->segments.count ? 0 : NO_FIT;
    const UrlSegment *segment = &route->segments.items[i];
    int best = segment->is_optional ? scores->from[i + 1][j] : NO_FIT;
    if (j == asked->segments.count) return best;
    int own = segment_score(segment, &asked->segments.items[j]);
    int rest = scores->from[i + 1][j + 1];
    if (segment->kind == SEGMENT_REST) rest = MAX(rest, scores->from[i][j + 1]);
    return own == NO_FIT || rest == NO_FIT ? best : MAX(best, own + rest);
}

static bool has_kind(const Url *url, UrlSegmentKind kind) {
    for (size_t i = 0; i < url->segments.count; i++) {
        if (url->segments.items[i].kind == kind) return true;
    }
    return false;
}

static bool has_text(const Url *url) { return has_kind(url, SEGMENT_LITERAL) || has_kind(url, SEGMENT_MIXED); }

static bool is_literal_at(const Url *url, size_t position) {
    return position < url->segments.count && url->segments.items[position].kind == SEGMENT_LITERAL;
}

/* "api" or "v2". */
static bool is_usual_prefix(Str text) {
    return str_is(text, "api") || (text.len > 1 && text.data[0] == 'v' && ascii_is_digit(text.data[1]));
}

static UrlFit fit_apart_from_prefix(const Scores *scores, const Url *route, const Url *asked) {
    if (!is_literal_at(route, 0) || !is_literal_at(asked, 0)) return (UrlFit){0};
    for (size_t i = 1; is_literal_at(route, i); i++) {
        if (scores->from[i][0] == NO_FIT) continue;
        bool is_usual = is_usual_prefix(route->segments.items[i - 1].text);
        return (UrlFit){URL_FITS_WITHOUT_PREFIX, scores->from[i][0] * SEGMENTS_MAX - (is_usual ? 0 : (int)i)};
    }
    for (size_t j = 1; is_literal_at(asked, j) && is_usual_prefix(asked->segments.items[j - 1].text); j++) {
        if (scores->from[0][j] != NO_FIT) return (UrlFit){URL_FITS_WITH_PREFIX, scores->from[0][j]};
    }
    return (UrlFit){0};
}

UrlFit url_fit(const Url *route, const Url *asked) {
    if (route->segments.count > SEGMENTS_MAX || asked->segments.count > SEGMENTS_MAX) return (UrlFit){0};
    Scores scores = {0};
    for (size_t i = route->segments.count + 1; i-- > 0;) {
        for (size_t j = asked->segments.count + 1; j-- > 0;) scores.from[i][j] = best_from(&scores, route, asked, i, j);
    }
    int score = scores.from[0][0];
    bool is_wild = has_kind(route, SEGMENT_REST) && !has_kind(asked, SEGMENT_REST);
    if (score == NO_FIT) return is_wild ? (UrlFit){0} : fit_apart_from_prefix(&scores, route, asked);
    if (!has_text(route) && has_text(asked)) return (UrlFit){URL_FITS_ANYTHING, score};
    return (UrlFit){is_wild ? URL_FITS_WILDCARD : URL_FITS_WHOLE, score};
}
