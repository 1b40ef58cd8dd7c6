#include "code/web/read/routers.h"

#include "code/parse/expression.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"
#include "terms/words.h"

enum { CHAIN_MAX = 32, HANDED_ARGUMENTS_MAX = 4, MAKER_BYTES_MAX = 120 };

static const char NARROWERS[] = "Group MapGroup PathPrefix Path basePath prefix";
static const char MAKERS[] = "Router express Hono OpenAPIHono Koa KoaRouter fastify Fastify Elysia APIRouter FastAPI "
                             "Flask Blueprint NewRouter NewServeMux NewMux";
static const char MAKING_PACKAGES[] = "gin echo fiber Router OpenApiRouter ApiRouter";
/* Each returns its router, or something that stands for it. */
static const char PASSERS[] = "routes middleware Subrouter With Use use with_state layer route_layer into_make_service";

static bool makes_router(const Extractor *extractor, const WebCall *call) {
    if (str_among(call->name, MAKERS)) return true;
    if (!str_among(call->name, "New Default new")) return false;
    return str_among(expression_last_name(node_text(extractor, call->receiver)), MAKING_PACKAGES);
}

static Router made_router(Extractor *extractor, const WebCall *call) {
    Str prefix = web_path(extractor, web_option(extractor, call->arguments, "prefix url_prefix"));
    return (Router){str_format(extractor->arena, "%%%u", ts_node_start_byte(call->arguments)), prefix,
                    .is_known = true};
}

static Router named_router(Extractor *extractor, TSNode node) {
    if (ts_node_is_null(node)) return (Router){0};
    const WebName *known = web_name_find(extractor, node_text(extractor, node), node);
    if (known && known->holds == HOLDS_ROUTER) return known->router;
    Str name = extract_value(extractor, (TSNode){0}, node);
    return (Router){.name = expression_is_path(name) ? name : S("")};
}

/* Express has `route("/x").get(handler)`. */
static bool narrows(const WebCall *call) {
    if (str_is(call->name, "route")) return ts_node_named_child_count(call->arguments) == 1;
    return str_among(call->name, NARROWERS);
}

Router web_router_under(Extractor *extractor, Router router, Str path) {
    router.prefix = url_join(extractor->arena, router.prefix, path);
    return router;
}

/* Each link of a chain asks for the one before it, so the answers are kept, by where the call ends. */
static const Router *remembered(const Extractor *extractor, const WebCall *call) {
    const WebReader *reader = extractor->web;
    size_t number = reader ? int_map_find(&reader->link_numbers, ts_node_end_byte(call->node)) : INT_MAP_NONE;
    return number == INT_MAP_NONE ? NULL : &reader->links.items[number];
}

static void remember(Extractor *extractor, const WebCall *call, Router router) {
    WebReader *reader = web_reader(extractor);
    if (int_map_add(extractor->arena, &reader->link_numbers, ts_node_end_byte(call->node)))
        vec_push(extractor->arena, &reader->links, router);
}

static Router router_of(Extractor *extractor, TSNode node) {
    WebCall call = web_call(extractor, node);
    if (!call.name.len) return named_router(extractor, node);
    if (makes_router(extractor, &call)) return made_router(extractor, &call);
    const Router *known = remembered(extractor, &call);
    if (known) return *known;

    Router router = router_of(extractor, call.receiver);
    Str part = narrows(&call) ? web_path(extractor, web_argument(&call, 0)) : (Str){0};
    if (part.data && router.prefix.len < WEB_PATH_BYTES_MAX) router = web_router_under(extractor, router, part);
    router.is_known |= web_path_has_text(part) && (!part.len || str_find_char(part, '/') != STR_NONE);
    router.is_one_path |= part.data && str_is(call.name, "route");
    remember(extractor, &call, router);
    return router;
}

Router web_router(Extractor *extractor, TSNode node) {
    /* A long chain is met at its end. Its links are read from its start, so that none has far to look. */
    NodeList unread = {0};
    for (WebCall call = web_call(extractor, node); call.name.len && !remembered(extractor, &call);) {
        vec_push(extractor->arena, &unread, call.node);
        if (makes_router(extractor, &call)) break;
        call = web_call(extractor, call.receiver);
    }
    while (unread.count > 1) router_of(extractor, unread.items[--unread.count]);
    Router router = router_of(extractor, node);
    /* The routes in the chain that makes a variable get its prefix from the variable. */
    Router shared = extractor->web ? extractor->web->shared : (Router){0};
    if (shared.is_known && str_equal(shared.name, router.name) && str_starts(router.prefix, shared.prefix))
        router.prefix = str_skip(router.prefix, shared.prefix.len);
    return router;
}

Str web_mount_target(Extractor *extractor, TSNode node) {
    WebCall call = web_call(extractor, node);
    for (size_t links = 0; links < CHAIN_MAX && str_among(call.name, PASSERS); links++) {
        /* `users::routes()` makes a router, where Koa's `users.routes()` passes one on. */
        bool is_javascript = strcmp(extractor->language->family, "javascript") == 0;
        if (ts_node_is_null(call.receiver) || (str_is(call.name, "routes") && !is_javascript)) break;
        node = call.receiver;
        call = web_call(extractor, node);
    }
    Router router = web_router(extractor, node);
    return router.is_known && router.name.len ? router.name : web_expression(extractor, node);
}

/* Most variables are nothing of the kind, and this tells so from the start of the value's text. */
static bool may_be_router(const Extractor *extractor, Str code) {
    if (extractor->web && extractor->web->has_routers) return true;
    Str callee = str_slice(code, 0, MAKER_BYTES_MAX);
    size_t bracket = str_find_char(callee, '(');
    if (bracket == STR_NONE) return false;
    if (str_starts(callee, S("require(")))
        return str_contains(callee, S("express")) || str_contains(callee, S("outer"));
    callee = str_slice(callee, 0, MIN(bracket, str_find_char(callee, '<')));
    size_t start = callee.len;
    while (start && is_name_byte(callee.data[start - 1])) start--;
    Str name = str_skip(callee, start);
    if (str_among(name, "New Default new")) return words_has_identifier(callee, MAKING_PACKAGES);
    return str_among(name, MAKERS) || str_among(name, NARROWERS);
}

/* Other files can reach a variable that is a symbol, so what it is under is left for a query to join. */
static Router share_router(Extractor *extractor, Str name, Router router, TSNode node) {
    if (!web_router_is_local(router.name)) {
        /* The mount is written around the variable, or an unknown parent would be the variable itself. */
        extractor->scopes.count--;
        web_add_mount(extractor, router, S(""), name, 0, node);
        extractor->scopes.count++;
    } else if (router.prefix.len) {
        web_add_fact(extractor, (WebFact){WEB_PREFIX, .path = router.prefix, .router = name}, node);
        web_reader(extractor)->shared = router;
    }
    return (Router){name, .is_known = true};
}

static bool note_router(Extractor *extractor, Str name, TSNode value) {
    if (!may_be_router(extractor, node_text(extractor, value))) return false;
    Router router = web_router(extractor, value);
    if (!router.is_known) return false;
    bool is_member = str_find_char(name, '.') != STR_NONE;
    const Symbol *around = extract_enclosing(extractor);
    if (around->kind == SYMBOL_VARIABLE && str_equal(around->name, name))
        router = share_router(extractor, name, router, value);
    web_name_add(extractor, name, (WebName){HOLDS_ROUTER, .router = router, .end_byte = is_member ? UINT32_MAX : 0});
    return true;
}

static bool makes_client(Str code) {
    return str_starts(code, S("axios.create(")) || str_starts(code, S("ky.create(")) ||
           str_starts(code, S("httpx.Client(")) || str_starts(code, S("httpx.AsyncClient("));
}

static bool note_client(Extractor *extractor, Str name, TSNode value) {
    if (!makes_client(node_text(extractor, value))) return false;
    TSNode base = web_option(extractor, node_field(value, "arguments"), "baseURL base_url prefixUrl");
    web_name_add(extractor, name, (WebName){HOLDS_CLIENT, .text = web_path(extractor, base)});
    return true;
}

/* Reading nodes costs more than reading text, and this runs for every variable. */
static bool may_matter(const Extractor *extractor, TSNode declaration) {
    if (extractor->web && extractor->web->names.count) return true;
    Str code = str_slice(node_text(extractor, declaration), 0, 2 * WEB_PATH_BYTES_MAX);
    size_t equals = str_find_char(code, '=');
    if (equals == STR_NONE) return false;
    code = str_trim(str_skip(code, equals + 1));
    return str_find_char(code, '/') != STR_NONE || makes_client(code) || may_be_router(extractor, code);
}

static TSNode first_of_list(TSNode node) { return node_is(node, "expression_list") ? node_child(node, 0) : node; }

void act_web_variable(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!may_matter(extractor, node)) return;
    uint32_t count = ts_node_named_child_count(node);
    if (count < 2) return;
    TSNode value = first_of_list(node_child(node, count - 1));
    Str name = node_text(extractor, first_of_list(node_field(node, rule->name)));
    if (ts_node_is_null(value) || note_router(extractor, name, value)) return;
    if (note_client(extractor, name, value) || web_note_text(extractor, name, value)) return;
    const WebName *known = web_name_find(extractor, name, node);
    if (known && known->holds == HOLDS_TEXT) web_name_add(extractor, name, (WebName){.holds = HOLDS_OTHER});
}

void web_name_parameter(Extractor *extractor, TSNode function, Router router) {
    TSNode parameter = node_field(function, "parameter");
    if (ts_node_is_null(parameter)) parameter = node_child(node_field(function, "parameters"), 0);
    Str name = node_text(extractor, parameter);
    size_t end = 0;
    while (end < name.len && is_name_byte(name.data[end])) end++;
    router.is_known = true;
    WebName entry = {HOLDS_ROUTER, .router = router, .end_byte = ts_node_end_byte(function)};
    if (end) web_name_add(extractor, str_slice(name, 0, end), entry);
}

static bool is_router_argument(Extractor *extractor, TSNode argument) {
    const WebName *known = web_name_find(extractor, node_text(extractor, argument), argument);
    if (known) return known->holds == HOLDS_ROUTER;
    return str_among(web_call(extractor, argument).name, "Group Subrouter MapGroup");
}

void web_read_handover(Extractor *extractor, TSNode arguments) {
    bool has_routers = extractor->web && extractor->web->has_routers;
    Str start = str_slice(node_text(extractor, arguments), 0, MAKER_BYTES_MAX);
    if (!has_routers && !str_contains(start, S("Group("))) return;
    WebCall call = {.arguments = arguments};
    for (size_t i = 0; i < HANDED_ARGUMENTS_MAX; i++) {
        TSNode argument = web_argument(&call, i);
        if (ts_node_is_null(argument)) return;
        if (!is_router_argument(extractor, argument)) continue;
        Str callee = web_expression(extractor, node_ancestor(extractor, 1));
        web_add_mount(extractor, web_router(extractor, argument), S(""), callee, 0, arguments);
    }
}
