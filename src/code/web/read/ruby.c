/* Rails, and Sinatra. */
#include "base/text/path.h"
#include "code/web/read/calls.h"
#include "code/web/read/requests.h"
#include "code/web/read/resources.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { RESOURCES_MAX = 16 };

static const ResourceAction ACTIONS[] = {
    {"index", "GET", false, ""},     {"create", "POST", false, ""},
    {"new", "GET", false, "new"},    {"edit", "GET", true, "edit"},
    {"show", "GET", true, ""},       {"update", "PATCH PUT", true, ""},
    {"destroy", "DELETE", true, ""}, {0},
};

/* A string or a symbol; NULL data when it is missing. */
static Str option(Extractor *extractor, const WebCall *call, const char *key) {
    Str text = web_path(extractor, web_option(extractor, call->arguments, key));
    if (str_is(text, "{=nil}")) return S("");
    return web_path_has_text(text) ? text : (Str){0};
}

static Str first_word(Extractor *extractor, const WebCall *call) {
    TSNode first = web_argument(call, 0);
    return web_is_option(first) ? (Str){0} : web_path(extractor, first);
}

static Str either(Str first, Str second) { return first.data ? first : second; }

static void enter(Extractor *extractor, Group group, const WebCall *call) {
    TSNode block = node_field(call->node, "block");
    group.is_routing = true;
    if (!ts_node_is_null(block)) web_group_enter(extractor, group, block);
}

static Str controller_in(Extractor *extractor, Str folder, Str name) {
    Str path = str_starts(name, S("/")) ? str_skip(name, 1) : path_join(extractor->arena, folder, name);
    return str_format(extractor->arena, "%.*s_controller", STR_ARG(path));
}

static void read_scope(Extractor *extractor, Group group, const WebCall *call) {
    Str name = first_word(extractor, call);
    Str folder = option(extractor, call, "module");
    if (str_is(call->name, "namespace")) folder = either(folder, name);
    if (str_is(call->name, "controller")) {
        group.controller = name;
    } else {
        group.controller = either(option(extractor, call, "controller"), group.controller);
        group.router.prefix =
            url_join(extractor->arena, group.router.prefix, either(option(extractor, call, "path"), name));
    }
    if (folder.len) group.folder = path_join(extractor->arena, group.folder, folder);
    enter(extractor, group, call);
}

static void read_resource(Extractor *extractor, Group group, const WebCall *call, Str name) {
    Arena *arena = extractor->arena;
    bool is_single = str_is(call->name, "resource");
    Str folder = option(extractor, call, "module");
    if (folder.len) group.folder = path_join(arena, group.folder, folder);
    group.controller = either(option(extractor, call, "controller"), is_single ? web_plural(arena, name) : name);
    Str parameter = either(option(extractor, call, "param"), S("id"));
    Str path = url_join(arena, group.router.prefix, either(option(extractor, call, "path"), name));
    Str nested = path;
    group.collection = group.member = path;
    if (!is_single) {
        group.member = str_format(arena, "%.*s/:%.*s", STR_ARG(path), STR_ARG(parameter));
        nested =
            str_format(arena, "%.*s/:%.*s_%.*s", STR_ARG(path), STR_ARG(web_singular(arena, name)), STR_ARG(parameter));
    }

    TSNode only = web_option(extractor, call->arguments, "only");
    StrList chosen = web_paths(extractor, only);
    Resource resource = {ACTIONS + is_single,
                         .collection = group.collection,
                         .member = group.member,
                         .controller = controller_in(extractor, group.folder, group.controller),
                         .only = ts_node_is_null(only) ? NULL : &chosen,
                         .except = web_paths(extractor, web_option(extractor, call->arguments, "except")),
                         .node = call->arguments};
    web_add_resource(extractor, &resource);
    group.router.prefix = nested;
    enter(extractor, group, call);
}

static void read_resources(Extractor *extractor, Group group, const WebCall *call) {
    for (size_t i = 0; i < RESOURCES_MAX && node_is(web_argument(call, i), "simple_symbol string"); i++)
        read_resource(extractor, group, call, web_path(extractor, web_argument(call, i)));
}

static Str place_named(const Group *group, Str name) {
    if (str_is(name, "member")) return group->member;
    return str_is(name, "collection") ? group->collection : group->router.prefix;
}

/* "controller#action", from what the route says or else from its path. "" when a path gives none. */
static Str action_of(Extractor *extractor, const Group *group, const WebCall *call, Str path, Str to) {
    size_t hash = str_find_char(to, '#');
    Str controller = either(option(extractor, call, "controller"), group->controller);
    Str action = either(option(extractor, call, "action"), to);
    if (hash != STR_NONE) {
        if (hash) controller = str_slice(to, 0, hash);
        action = str_skip(to, hash + 1);
    }
    path = str_skip(path, str_starts(path, S("/")));
    if (!action.len) action = str_replace_char(extractor->arena, path_name(path), '-', '_');
    if (!controller.len) controller = path_parent(path);
    if (!controller.len || !action.len) return S("");
    controller = controller_in(extractor, group->folder, controller);
    return str_format(extractor->arena, "%.*s#%.*s", STR_ARG(controller), STR_ARG(action));
}

/* `get "x", to: "a#b"`, `get "x" => "a#b"`, `get :preview` and `root "a#b"`. */
static void read_route(Extractor *extractor, Group group, const WebCall *call) {
    TSNode path = web_argument(call, 0);
    TSNode to = web_option(extractor, call->arguments, "to");
    bool is_root = str_is(call->name, "root");
    if (is_root && ts_node_is_null(to)) to = path;
    if (!is_root && web_is_option(path)) {
        to = node_field(path, "value");
        path = node_field(path, "key");
    }
    RouteSite site = {group.router, .path = is_root ? S("") : web_path(extractor, path), .node = call->node};
    if (!site.path.data) return;
    site.router.prefix = place_named(&group, option(extractor, call, "on"));
    if (ts_node_is_null(to) || node_is(to, "string simple_symbol")) {
        site.target = action_of(extractor, &group, call, site.path, web_path(extractor, to));
        site.flags = site.target.len ? WEB_HANDLED_BY_ACTION : 0;
    } else {
        site.flags = WEB_HANDLED_IN_PLACE;
    }
    Str verbs = is_root ? S("GET") : url_verb(call->name);
    if (!verbs.len) verbs = node_text(extractor, web_option(extractor, call->arguments, "via"));
    web_add_routes(extractor, site, web_verbs_in(extractor, verbs));
}

static void read_routing(Extractor *extractor, Group group, const WebCall *call) {
    if (str_among(call->name, "namespace scope controller")) {
        read_scope(extractor, group, call);
    } else if (str_among(call->name, "resources resource")) {
        read_resources(extractor, group, call);
    } else if (str_among(call->name, "member collection")) {
        group.router.prefix = place_named(&group, call->name);
        enter(extractor, group, call);
    } else if (str_is(call->name, "draw")) {
        Str file = str_format(extractor->arena, "routes/%.*s.rb", STR_ARG(first_word(extractor, call)));
        web_add_mount(extractor, group.router, S(""), file, WEB_TARGET_IS_MODULE, call->node);
    } else if (url_verb(call->name).len || str_among(call->name, "match root")) {
        read_route(extractor, group, call);
    }
}

/* A file that another draws has no block around its routes. */
static bool is_loose_routing(const Extractor *extractor, const WebCall *call) {
    if (extractor->scopes.count > 1) return false;
    if (str_among(call->name, "resources resource scope")) return true;
    if (str_is(call->name, "namespace")) return !str_contains(node_text(extractor, call->node), S("task"));
    return url_verb(call->name).len && str_find_char(node_text(extractor, call->arguments), '#') != STR_NONE;
}

static void act_send(Extractor *extractor, TSNode node, const Rule *rule) {
    WebCall call = {node_text(extractor, node_field(node, rule->name)), node, node_field(node, "arguments"),
                    node_field(node, "receiver")};
    Group group = web_group(extractor, node);
    bool has_block = url_verb(call.name).len && !ts_node_is_null(node_field(node, "block"));
    if (!ts_node_is_null(call.receiver)) {
        bool draws = str_among(call.name, "draw append") && str_ends(node_text(extractor, call.receiver), S("routes"));
        if (draws) enter(extractor, (Group){0}, &call);
    } else if (has_block && !extract_in_code(extractor) && str_starts(first_word(extractor, &call), S("/"))) {
        web_add_route(extractor, (RouteSite){group.router, url_verb(call.name), first_word(extractor, &call), node,
                                             .flags = WEB_HANDLED_IN_PLACE});
        return;
    } else if (group.is_routing || is_loose_routing(extractor, &call)) {
        read_routing(extractor, group, &call);
        return;
    }
    if (!ts_node_is_null(call.arguments)) web_read_request(extractor, call.name, call.arguments);
}

const Rule WEB_RULES_RUBY[] = {
    {"call", act_send, .name = "method"},
    {0},
};
