#include "code/web/keys.h"

#include "base/buf.h"
#include "code/parse/steps.h"
#include "code/web/url.h"

Str web_key_of_handler(Arena *arena, Str name) {
    Buf key = {0};
    buf_add_c(&key, "web handler ");
    for (size_t i = 0; i < name.len; i++) {
        if (name.data[i] != '_') buf_add_char(&key, ascii_lower(name.data[i]));
    }
    return buf_finish(&key, arena);
}

Str web_key_of_request(Arena *arena, Str segment) {
    return str_lower(arena, str_format(arena, "web request %.*s", STR_ARG(segment)));
}

static void add_handlers(Arena *arena, const WebFact *fact, StrList *keys) {
    Str names = str_skip(fact->target, str_find_last(fact->target, '#') + 1);
    for (Str name; str_next(&names, ' ', &name);)
        vec_push(arena, keys, web_key_of_handler(arena, expression_last_name(name)));
}

static void add_segments(Arena *arena, const WebFact *fact, StrList *keys) {
    Url url = url_of_request(arena, fact->path);
    Url bare;
    if (url_without_format(arena, &url, &bare))
        vec_push(arena, keys, web_key_of_request(arena, url_last_literal(&bare)));
    vec_push(arena, keys, WEB_KEY_REQUESTS);
    for (size_t i = 0; i < url.segments.count; i++) {
        const UrlSegment *segment = &url.segments.items[i];
        if (segment->kind == SEGMENT_LITERAL) vec_push(arena, keys, web_key_of_request(arena, segment->text));
    }
}

StrList web_keys_of(Arena *arena, const WebFact *fact) {
    StrList keys = {0};
    if (fact->kind == WEB_ROUTE) vec_push(arena, &keys, WEB_KEY_ROUTES);
    if (fact->kind == WEB_MOUNT || fact->kind == WEB_PREFIX) vec_push(arena, &keys, WEB_KEY_MOUNTS);
    if (fact->kind == WEB_REQUEST) add_segments(arena, fact, &keys);
    if (fact->flags & WEB_HANDLED_WITHOUT_REFERENCE) add_handlers(arena, fact, &keys);
    return keys;
}
