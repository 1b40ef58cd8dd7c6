#include "data/encodings/match.h"

void match_start(Match *match, const Json *root) {
    match->root = root;
    match->bytes = match->depth = 0;
}

static inline bool take_char(Str *text, char c) {
    if (!text->len || text->data[0] != c) return false;
    *text = (Str){text->data + 1, text->len - 1};
    return true;
}

static inline bool take_scalar(Str *text, const Json *scalar) {
    if (text->len < scalar->len || memcmp(text->data, scalar->start, scalar->len) != 0) return false;
    *text = (Str){text->data + scalar->len, text->len - scalar->len};
    return true;
}

/* Takes a scalar, or opens a container. */
static inline bool take_value(Match *match, Str *text, const Json *value) {
    if (value->type < JSON_ARRAY) return take_scalar(text, value);
    if (match->depth == LIMIT_JSON_DEPTH) return false;
    match->levels[match->depth++] = (MatchLevel){value, member_first(value)};
    return take_char(text, has_keys(value) ? '{' : '[');
}

static inline bool take_step(Match *match, Str *text) {
    MatchLevel *level = &match->levels[match->depth - 1];
    Member member = level->member;
    if (!member.value) {
        match->depth--;
        return take_char(text, has_keys(level->container) ? '}' : ']');
    }
    level->member = member_next(level->container, member);
    return (!member.index || take_char(text, ',')) &&
           (!member.key || (take_scalar(text, member.key) && take_char(text, ':'))) &&
           take_value(match, text, member.value);
}

bool match_next(Match *match, Str text) {
    match->bytes += text.len;
    if (match->bytes > LIMIT_JSON_BYTES || (match->root && !take_value(match, &text, match->root))) return false;
    match->root = NULL;
    while (text.len && match->depth) {
        if (!take_step(match, &text)) return false;
    }
    return !text.len;
}
