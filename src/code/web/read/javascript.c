/* Express, Fastify, Koa, Hono and NestJS; and the handlers that Next.js, SvelteKit and Nuxt find by their files. */
#include "code/parse/expression.h"
#include "code/web/read/annotations.h"
#include "code/web/read/requests.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { MOUNTED_MAX = 8, EXPORT_HEAD_BYTES = 200 };

static const char EVENT_HANDLERS[] = "defineEventHandler eventHandler defineCachedEventHandler cachedEventHandler";

static bool is_named_like_router(const Extractor *extractor, TSNode receiver) {
    Str name = expression_last_name(str_slice(node_text(extractor, receiver), 0, EXPRESSION_BYTES_MAX));
    return str_among(name, "app router server fastify routes") || str_ends(name, S("Router"));
}

/* `api.post("/x", body)` has the shape of a route, but sends a request. */
static bool is_registration(Extractor *extractor, const WebCall *call, const RouteSite *site) {
    if (node_is(site->handler, "object string template_string number array null undefined")) return false;
    if (site->router.is_known) return true;
    if (!str_starts(site->path, S("/")) || web_is_client(extractor, call->receiver)) return false;
    if (web_is_function(site->handler) || is_named_like_router(extractor, call->receiver)) return true;
    bool is_awaited = str_starts(node_text(extractor, call->node), S("await"));
    if (is_awaited || !node_is(node_ancestor(extractor, 2), "expression_statement")) return false;
    return node_is(site->handler, "call_expression") ||
           expression_is_path(extract_value(extractor, (TSNode){0}, site->handler));
}

static bool read_route(Extractor *extractor, const WebCall *call) {
    if (ts_node_is_null(call->receiver) || ts_node_is_null(web_argument(call, 0))) return false;
    bool has_one_argument = ts_node_is_null(web_argument(call, 1));
    /* Only `route("/x").get(handler)` needs no path, and `app.get("name")` reads a setting. */
    if (has_one_argument && !node_is(call->receiver, "call_expression")) return false;
    Str verb = str_is(call->name, "all") ? WEB_ANY_VERB : url_verb(call->name);
    RouteSite site = {web_router(extractor, call->receiver), verb, .node = call->arguments,
                      .handler = web_last_argument(call)};
    /* `get("/x", [guard, handler])` */
    bool is_router = site.router.is_known || is_named_like_router(extractor, call->receiver);
    if (is_router && node_is(site.handler, "array"))
        site.handler = web_last_argument(&(WebCall){.arguments = site.handler});
    StrList paths = web_paths(extractor, web_argument(call, 0));
    if (site.router.is_one_path && (!paths.count || !web_path_has_text(paths.items[0]))) {
        paths.count = 0;
        vec_push(extractor->arena, &paths, S(""));
    } else if (has_one_argument) {
        return false;
    }
    size_t scopes = extractor->scopes.count;
    for (size_t i = 0; i < paths.count; i++) {
        site.path = paths.items[i];
        if (!is_registration(extractor, call, &site)) return false;
        extractor->scopes.count = scopes;
        web_add_route(extractor, site);
    }
    return paths.count > 0;
}

/* Fastify's `route({method, url, handler})`. */
static void read_route_object(Extractor *extractor, const WebCall *call) {
    TSNode verbs = web_option(extractor, call->arguments, "method");
    RouteSite site = {web_router(extractor, call->receiver), .node = call->arguments,
                      .path = web_path(extractor, web_option(extractor, call->arguments, "url path")),
                      .handler = web_option(extractor, call->arguments, "handler")};
    if (ts_node_is_null(site.handler)) site.flags = WEB_HANDLED_IN_PLACE;
    if (site.path.data && !ts_node_is_null(verbs))
        web_add_routes(extractor, site, web_verbs_in(extractor, node_text(extractor, verbs)));
}

static void mount(Extractor *extractor, Router parent, Str path, TSNode inner) {
    WebCall call = web_call(extractor, inner);
    if (web_is_function(inner)) return;
    if (str_among(call.name, "require import")) {
        Str module = node_unquoted(extractor, web_argument(&call, 0));
        web_add_mount(extractor, parent, path, module, WEB_TARGET_IS_MODULE, inner);
    } else {
        web_add_mount(extractor, parent, path, web_mount_target(extractor, inner), 0, inner);
    }
}

/* NULL data when there is none. A name or a call in first place is middleware, unless it is spelled like a path. */
static Str mount_path(Extractor *extractor, const WebCall *call) {
    static const char *const ENDINGS[] = {"prefix", "path", "base", "url", "root"};
    if (ts_node_is_null(web_argument(call, 1))) return (Str){0};
    TSNode first = web_argument(call, 0);
    Str path = web_path(extractor, first);
    if (web_path_has_text(path)) return path;
    Str name = path.data ? node_text(extractor, first) : web_call(extractor, first).name;
    Str lower = str_lower(extractor->arena, name);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        if (str_ends(lower, str_from(ENDINGS[i]))) return path.data ? path : S("{}");
    }
    return (Str){0};
}

/* `use("/x", guard, router)`, `use(router)` and Hono's `route("/x", router)`. */
static void read_use(Extractor *extractor, const WebCall *call) {
    Router parent = web_router(extractor, call->receiver);
    Str path = mount_path(extractor, call);
    bool is_router = parent.is_known || is_named_like_router(extractor, call->receiver);
    if (!is_router && !str_starts(path, S("/"))) return;
    for (size_t i = path.data ? 1 : 0; i < MOUNTED_MAX && !ts_node_is_null(web_argument(call, i)); i++)
        mount(extractor, parent, path, web_argument(call, i));
}

/* `{path: "/users", route: users}`, in a list that a loop mounts on the file's router. */
static void act_object(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (!extractor->web || !extractor->web->has_routers || !node_is(node_ancestor(extractor, 1), "array")) return;
    Str path = web_path(extractor, web_option(extractor, node, "path prefix"));
    TSNode inner = web_option(extractor, node, "route router");
    if (path.data && !ts_node_is_null(inner)) mount(extractor, extractor->web->latest_router, path, inner);
}

/* Fastify's `register(plugin, {prefix})`. */
static void read_plugin(Extractor *extractor, const WebCall *call) {
    Router parent = web_router(extractor, call->receiver);
    Str prefix = web_path(extractor, web_option(extractor, call->arguments, "prefix"));
    TSNode plugin = web_argument(call, 0);
    if (ts_node_is_null(plugin) || !(prefix.data || parent.is_known || is_named_like_router(extractor, call->receiver)))
        return;
    if (web_is_function(plugin)) web_name_parameter(extractor, plugin, web_router_under(extractor, parent, prefix));
    mount(extractor, parent, prefix, plugin);
}

static void read_prefix(Extractor *extractor, const WebCall *call) {
    WebFact fact = {WEB_PREFIX, .path = web_path(extractor, web_argument(call, 0))};
    Router router = web_router(extractor, call->receiver);
    if (str_is(call->name, "setGlobalPrefix")) {
        fact.flags = WEB_WHOLE_APPLICATION;
    } else if (router.is_known && node_is(node_ancestor(extractor, 2), "expression_statement")) {
        fact.router = router.name;
    } else {
        return;
    }
    if (fact.path.data) web_add_fact(extractor, fact, call->arguments);
}

static void read_setup(Extractor *extractor, const WebCall *call) {
    if (ts_node_is_null(call->receiver)) return;
    if (str_is(call->name, "register")) {
        read_plugin(extractor, call);
    } else if (str_among(call->name, "setGlobalPrefix prefix")) {
        read_prefix(extractor, call);
    } else if (str_is(call->name, "use") || !ts_node_is_null(web_argument(call, 1))) {
        read_use(extractor, call);
    } else if (node_is(web_argument(call, 0), "object")) {
        read_route_object(extractor, call);
    }
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    bool sets_up = str_among(name, "use route register setGlobalPrefix prefix");
    if (sets_up || url_verb(name).len || str_is(name, "all")) {
        if (node_is(node_ancestor(extractor, 2), "decorator")) return;
        WebCall call = web_call(extractor, node_ancestor(extractor, 1));
        if (sets_up) read_setup(extractor, &call);
        if (sets_up || read_route(extractor, &call)) return;
    }
    if (extractor->web && extractor->web->has_routers) web_read_handover(extractor, node);
    web_read_request(extractor, name, node);
}

static void export_handler(Extractor *extractor, TSNode statement, TSNode exported, TSNode handler) {
    Str name = node_text(extractor, exported);
    if (!name.len || !str_equal(name, url_verb(name))) return;
    size_t scopes = extractor->scopes.count;
    web_add_route(extractor, (RouteSite){.verb = name,
                                         .node = ts_node_child(statement, 0),
                                         .handler = handler,
                                         .flags = WEB_PATH_FROM_FILE});
    extractor->scopes.count = scopes;
}

static void export_each(Extractor *extractor, TSNode statement, TSNode list) {
    NodeList items = node_children(extractor, list, NULL);
    for (size_t i = 0; i < items.count; i++) {
        TSNode item = items.items[i];
        TSNode name = node_is(item, "export_specifier variable_declarator") ? node_field(item, "name") : item;
        TSNode alias = node_field(item, "alias");
        if (node_is(name, "object_pattern") && !ts_node_eq(name, item)) export_each(extractor, statement, name);
        if (node_is(node_field(item, "value"), "string number")) continue;
        export_handler(extractor, statement, ts_node_is_null(alias) ? name : alias, name);
    }
}

static bool names_verb(Str text) {
    for (size_t at = 0; at + 1 < text.len; at++) {
        if (!ascii_is_upper(text.data[at]) || !ascii_is_upper(text.data[at + 1])) continue;
        size_t start = at;
        while (at < text.len && is_name_byte(text.data[at])) at++;
        if (url_verb(str_slice(text, start, at)).len) return true;
    }
    return false;
}

/* `export function GET`, `export { handler as POST }` and `export default defineEventHandler(...)`. */
static void act_export(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str head = str_slice(node_text(extractor, node), 0, EXPORT_HEAD_BYTES);
    if (str_starts(head, S("export default"))) {
        WebCall call = web_call(extractor, node_field(node, "value"));
        if (!str_among(call.name, EVENT_HANDLERS)) return;
        web_add_route(extractor, (RouteSite){.verb = WEB_ANY_VERB,
                                             .node = node,
                                             .handler = web_argument(&call, 0),
                                             .flags = WEB_PATH_FROM_FILE});
        return;
    }
    if (!names_verb(head)) return;
    TSNode inner = node_child(node, 0);
    if (node_is(inner, "function_declaration"))
        export_handler(extractor, node, node_field(inner, "name"), node_field(inner, "name"));
    if (node_is(inner, "export_clause lexical_declaration")) export_each(extractor, node, inner);
}

const Rule WEB_RULES_JAVASCRIPT[] = {
    {"arguments", .action = act_arguments},
    {"variable_declarator", act_web_variable, .name = "#0"},
    {"object", .action = act_object},
    {"export_statement", .action = act_export},
    {"class_declaration abstract_class_declaration method_definition", .action = act_web_annotated},
    {"decorator", .action = act_web_decorator},
    {0},
};
