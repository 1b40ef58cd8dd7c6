/* Flask, FastAPI and Django. */
#include "code/web/read/requests.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

static StrList verbs_of(Extractor *extractor, const WebCall *call) {
    Str verb = url_verb(call->name);
    return web_verbs_in(extractor,
                        verb.len ? verb : node_text(extractor, web_option(extractor, call->arguments, "methods")));
}

static Str path_of(Extractor *extractor, const WebCall *call) {
    TSNode first = web_argument(call, 0);
    return web_path(extractor, web_is_option(first) ? web_option(extractor, call->arguments, "path rule") : first);
}

/* `@app.get("/x")`; but `@mock.patch("a.b")` has no slash. */
static void read_decorator(Extractor *extractor, const WebCall *call) {
    TSNode handler = node_field(node_field(node_ancestor(extractor, 3), "definition"), "name");
    RouteSite site = {web_router(extractor, call->receiver), .path = path_of(extractor, call), .node = call->node,
                      .handler = handler};
    bool is_path = str_starts(site.path, S("/")) || (site.path.data && (!site.path.len || site.router.is_known));
    if (is_path && !ts_node_is_null(handler)) web_add_routes(extractor, site, verbs_of(extractor, call));
}

/* `add_url_rule("/x", view_func=f)` and `add_api_route("/x", f)`. */
static void read_rule(Extractor *extractor, const WebCall *call) {
    RouteSite site = {web_router(extractor, call->receiver), .path = path_of(extractor, call), .node = call->node,
                      .handler = web_option(extractor, call->arguments, "view_func")};
    if (ts_node_is_null(site.handler)) site.handler = web_argument(call, str_is(call->name, "add_url_rule") ? 2 : 1);
    if (str_starts(site.path, S("/"))) web_add_routes(extractor, site, verbs_of(extractor, call));
}

static void read_mount(Extractor *extractor, const WebCall *call) {
    bool has_path_first = str_is(call->name, "mount");
    TSNode prefix =
        has_path_first ? web_argument(call, 0) : web_option(extractor, call->arguments, "prefix url_prefix");
    Str path = web_path(extractor, prefix);
    bool replaces = str_is(call->name, "register_blueprint") && path.data;
    Str target = web_mount_target(extractor, web_argument(call, has_path_first ? 1 : 0));
    if (has_path_first && !str_starts(path, S("/"))) return;
    web_add_mount(extractor, web_router(extractor, call->receiver), path, target, replaces ? WEB_REPLACES_PREFIX : 0,
                  call->node);
}

/* Django's `include` takes a module's name, a list of patterns or a variable, each perhaps first in a tuple. */
static void read_include(Extractor *extractor, Group group, Str path, TSNode inner) {
    if (node_is(inner, "tuple")) inner = node_child(inner, 0);
    if (node_is(inner, "list")) {
        group.router = web_router_under(extractor, group.router, path);
        web_group_enter(extractor, group, inner);
    } else if (node_is(inner, "string")) {
        web_add_mount(extractor, group.router, path, node_unquoted(extractor, inner), WEB_TARGET_IS_MODULE, inner);
    } else if (!ts_node_is_null(inner)) {
        web_add_mount(extractor, group.router, path, web_expression(extractor, inner), 0, inner);
    }
}

static void read_pattern(Extractor *extractor, const WebCall *call) {
    Group group = web_group(extractor, call->node);
    Str path = web_path(extractor, web_argument(call, 0));
    TSNode view = web_argument(call, 1);
    if (!web_path_has_text(path) || ts_node_is_null(view)) return;
    if (str_starts(path, S("^"))) path = str_skip(path, 1);
    if (str_ends(path, S("$"))) path.len--;
    if (web_is_option(view)) view = web_option(extractor, call->arguments, "view");
    WebCall inner = web_call(extractor, view);
    if (str_is(inner.name, "include")) {
        read_include(extractor, group, path, web_argument(&inner, 0));
    } else {
        web_add_route(extractor, (RouteSite){group.router, WEB_ANY_VERB, path, call->node, .handler = view});
    }
}

typedef void CallReader(Extractor *extractor, const WebCall *call);

static CallReader *reader_for(const Extractor *extractor, Str name) {
    if (url_verb(name).len || str_among(name, "route api_route websocket"))
        return node_is(node_ancestor(extractor, 2), "decorator") ? read_decorator : NULL;
    if (str_among(name, "path re_path url")) return node_is(node_ancestor(extractor, 2), "list") ? read_pattern : NULL;
    if (str_among(name, "include_router register_blueprint mount")) return read_mount;
    return str_among(name, "add_url_rule add_api_route") ? read_rule : NULL;
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    CallReader *read = reader_for(extractor, name);
    if (!read) {
        web_read_request(extractor, name, node);
        return;
    }
    WebCall call = web_call(extractor, node_ancestor(extractor, 1));
    bool has_receiver = !ts_node_is_null(call.receiver);
    if (call.name.len && has_receiver != (read == read_pattern)) read(extractor, &call);
}

const Rule WEB_RULES_PYTHON[] = {
    {"argument_list", .action = act_arguments},
    {"assignment", act_web_variable, .name = "#0"},
    {0},
};
