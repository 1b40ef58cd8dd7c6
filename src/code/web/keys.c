#include "code/web/keys.h"

Str web_key_of_handler(Arena *arena, Str name) { return str_format(arena, "web handler %.*s", STR_ARG(name)); }

Str web_key_of_request(Arena *arena, Str segment) {
    return str_lower(arena, str_format(arena, "web request %.*s", STR_ARG(segment)));
}

StrList web_keys_of(Arena *arena, const WebFact *fact) {
    StrList keys = {0};
    if (fact->kind == WEB_ROUTE) vec_push(arena, &keys, WEB_KEY_ROUTES);
    if (fact->kind == WEB_MOUNT || fact->kind == WEB_PREFIX) vec_push(arena, &keys, WEB_KEY_MOUNTS);
    return keys;
}
