#include "code/web/read/resources.h"

#include "code/web/url.h"

void web_add_resource(Extractor *extractor, const Resource *resource) {
    Arena *arena = extractor->arena;
    for (const ResourceAction *action = resource->actions; action->action; action++) {
        Str name = str_from(action->action);
        if ((resource->only && !str_list_has(resource->only, name)) || str_list_has(&resource->except, name)) continue;
        Str base = action->is_of_member ? resource->member : resource->collection;
        RouteSite site = {
            .router = resource->router,
            .path = url_join(arena, base, str_from(action->ending)),
            .node = resource->node,
            .flags = WEB_HANDLED_BY_ACTION,
            .target = str_format(arena, "%.*s#%s", STR_ARG(resource->controller), action->action),
        };
        web_add_routes(extractor, site, web_verbs_in(extractor, str_from(action->verbs)));
    }
}

static bool ends_in_hiss(Str word) {
    return str_ends(word, S("ss")) || str_ends(word, S("us")) || str_ends(word, S("x")) || str_ends(word, S("ch")) ||
           str_ends(word, S("sh"));
}

Str web_singular(Arena *arena, Str word) {
    if (str_ends(word, S("ies"))) return str_splice(arena, word, word.len - strlen("ies"), word.len, S("y"));
    if (str_ends(word, S("es")) && ends_in_hiss(str_slice(word, 0, word.len - 2)))
        word.len--;
    else if (!str_ends(word, S("s")))
        return word;
    return str_slice(word, 0, word.len - 1);
}

Str web_plural(Arena *arena, Str word) {
    if (ends_in_hiss(word)) return str_format(arena, "%.*ses", STR_ARG(word));
    if (str_ends(word, S("s"))) return word;
    bool has_consonant_and_y = word.len > 1 && str_ends(word, S("y")) && !strchr("aeiou", word.data[word.len - 2]);
    if (has_consonant_and_y) return str_splice(arena, word, word.len - 1, word.len, S("ies"));
    return str_format(arena, "%.*ss", STR_ARG(word));
}
