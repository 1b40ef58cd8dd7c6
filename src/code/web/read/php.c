/* Laravel, and Symfony's attributes. */
#include "code/web/read/annotations.h"
#include "code/web/read/requests.h"
#include "code/web/read/resources.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { CHAIN_MAX = 16 };

static const ResourceAction ACTIONS[] = {
    {"create", "GET", false, "create"}, {"edit", "GET", true, "edit"},
    {"index", "GET", false, ""},        {"store", "POST", false, ""},
    {"show", "GET", true, ""},          {"update", "PUT PATCH", true, ""},
    {"destroy", "DELETE", true, ""},    {0},
};
/* An API has no forms, which come first. */
enum { FORM_ACTIONS = 2 };

/* "Admin/UserController" for `Admin\UserController::class` or the same in a string. */
static Str class_path(Extractor *extractor, TSNode node) {
    Str name = node_unquoted(extractor, node);
    if (str_ends(name, S("::class"))) name.len -= strlen("::class");
    return str_replace_char(extractor->arena, str_skip(name, str_starts(name, S("\\"))), '\\', '/');
}

/* Adds to `group` what the calls before this one say. False when the chain does not start at the router. */
static bool read_chain(Extractor *extractor, const WebCall *call, Group *group) {
    Str prefix = S("");
    WebCall link = *call;
    for (size_t i = 0; i < CHAIN_MAX && node_is(link.receiver, "member_call_expression scoped_call_expression"); i++) {
        link = web_call(extractor, link.receiver);
        TSNode argument = web_argument(&link, 0);
        if (str_is(link.name, "prefix")) prefix = url_join(extractor->arena, web_path(extractor, argument), prefix);
        if (str_is(link.name, "controller")) group->controller = class_path(extractor, argument);
    }
    group->router = web_router_under(extractor, group->router, prefix);
    return str_among(node_text(extractor, link.receiver), "Route \\Route $router");
}

/* `require __DIR__.'/auth.php'` and `base_path('routes/api.php')` end in the file's path. */
static void mount_file(Extractor *extractor, Router router, TSNode node) {
    Str code = node_text(extractor, node);
    size_t end = str_find(code, S(".php"));
    if (end == STR_NONE) return;
    size_t start = end;
    while (start && !strchr("'\"", code.data[start - 1])) start--;
    web_add_mount(extractor, router, S(""), str_slice(code, start, end + strlen(".php")), WEB_TARGET_IS_MODULE, node);
}

static void read_group(Extractor *extractor, Group group, const WebCall *call) {
    Str prefix = web_path(extractor, web_option(extractor, call->arguments, "prefix"));
    group.router = web_router_under(extractor, group.router, prefix);
    group.is_routing = true;
    TSNode body = web_last_argument(call);
    if (web_is_function(body)) {
        web_group_enter(extractor, group, body);
    } else {
        mount_file(extractor, group.router, body);
    }
}

/* `[C::class, 'm']`, `'C@m'`, `C::class`, or `'m'` in a controller's group. */
static Str action_of(Extractor *extractor, const Group *group, TSNode handler) {
    TSNode uses = web_option(extractor, handler, "uses");
    if (!ts_node_is_null(uses)) handler = uses;
    Str controller = class_path(extractor, handler);
    Str action = S("__invoke");
    size_t at = str_find_char(controller, '@');
    if (node_is(handler, "array_creation_expression")) {
        controller = class_path(extractor, node_child(handler, 0));
        if (!ts_node_is_null(node_child(handler, 1))) action = node_unquoted(extractor, node_child(handler, 1));
    } else if (at != STR_NONE) {
        action = str_skip(controller, at + 1);
        controller = str_slice(controller, 0, at);
    } else if (group->controller.len && node_is(handler, "string encapsed_string")) {
        action = controller;
        controller = group->controller;
    }
    return str_format(extractor->arena, "%.*s#%.*s", STR_ARG(controller), STR_ARG(action));
}

static void read_route(Extractor *extractor, Group group, const WebCall *call) {
    bool lists_verbs = str_is(call->name, "match");
    Str verbs = lists_verbs ? node_text(extractor, web_argument(call, 0)) : call->name;
    TSNode handler = web_argument(call, lists_verbs ? 2 : 1);
    RouteSite site = {group.router, .path = web_path(extractor, web_argument(call, lists_verbs ? 1 : 0)),
                      .node = call->arguments, .flags = WEB_HANDLED_IN_PLACE};
    if (!site.path.data || ts_node_is_null(handler)) return;
    if (str_is(call->name, "view")) verbs = S("GET");
    if (!web_is_function(handler) && !str_among(call->name, "view redirect")) {
        site.flags = WEB_HANDLED_BY_ACTION;
        site.target = action_of(extractor, &group, handler);
    }
    web_add_routes(extractor, site, web_verbs_in(extractor, verbs));
}

/* The list that an option gives, or a later call of the chain: `->only(['index'])`. False when there is none. */
static bool read_actions(Extractor *extractor, const WebCall *call, const char *key, StrList *actions) {
    TSNode list = web_option(extractor, call->arguments, key);
    for (size_t level = 2; ts_node_is_null(list) && level < CHAIN_MAX; level++) {
        WebCall later = web_call(extractor, node_ancestor(extractor, level));
        if (!later.name.len) return false;
        if (!str_is(later.name, key)) continue;
        for (size_t i = 0; node_is(web_argument(&later, i), "string encapsed_string"); i++)
            vec_push(extractor->arena, actions, node_unquoted(extractor, web_argument(&later, i)));
        if (actions->count) return true;
        list = web_argument(&later, 0);
    }
    *actions = web_paths(extractor, list);
    return true;
}

/* "photos.comments" is /photos/{photo}/comments. */
static void read_resource(Extractor *extractor, Group group, const WebCall *call, TSNode path, TSNode controller) {
    Arena *arena = extractor->arena;
    Resource resource = {ACTIONS + (str_starts(call->name, S("api")) ? FORM_ACTIONS : 0), group.router,
                         .controller = class_path(extractor, controller), .node = call->arguments};
    Str names = web_path(extractor, path);
    if (!web_path_has_text(names)) return;
    for (Str name; str_next(&names, '.', &name);) {
        Str item = web_singular(arena, str_skip(name, str_find_last(name, '/') + 1));
        resource.collection = url_join(arena, resource.member, name);
        resource.member = str_format(arena, "%.*s/{%.*s}", STR_ARG(resource.collection), STR_ARG(item));
    }
    StrList only = {0};
    if (read_actions(extractor, call, "only", &only)) resource.only = &only;
    read_actions(extractor, call, "except", &resource.except);
    web_add_resource(extractor, &resource);
}

static bool read_routing(Extractor *extractor, TSNode arguments) {
    WebCall call = web_call(extractor, node_ancestor(extractor, 1));
    Group group = web_group(extractor, arguments);
    if (!read_chain(extractor, &call, &group)) return false;
    if (str_is(call.name, "group")) {
        read_group(extractor, group, &call);
    } else if (str_among(call.name, "resource apiResource")) {
        read_resource(extractor, group, &call, web_argument(&call, 0), web_argument(&call, 1));
    } else if (str_among(call.name, "resources apiResources")) {
        NodeList pairs = node_children(extractor, web_argument(&call, 0), NULL);
        for (size_t i = 0; i < pairs.count; i++)
            read_resource(extractor, group, &call, node_child(pairs.items[i], 0), node_child(pairs.items[i], 1));
    } else {
        read_route(extractor, group, &call);
    }
    return true;
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    bool may_route = url_verb(name).len ||
                     str_among(name, "any match view redirect group resource apiResource resources apiResources");
    if (!may_route || !read_routing(extractor, node)) web_read_request(extractor, name, node);
}

static void act_require(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Group group = web_group(extractor, node);
    bool is_among_routes = group.is_routing || (extractor->outline->web.count && !extract_in_code(extractor));
    if (is_among_routes) mount_file(extractor, group.router, node);
}

const Rule WEB_RULES_PHP[] = {
    {"arguments", .action = act_arguments},
    {"require_expression require_once_expression include_expression", .action = act_require},
    {"assignment_expression", act_web_variable, .name = "#0"},
    {"class_declaration method_declaration", .action = act_web_annotated},
    {0},
};
