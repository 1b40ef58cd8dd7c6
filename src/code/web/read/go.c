/* net/http, chi, Gin, Echo, Fiber and gorilla/mux. */
#include "code/web/read/requests.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { METHODS_BYTES_MAX = 120 };

static const char ANY_VERB[] = "Handle HandleFunc Any All Method MethodFunc Add";
static const char ROUTER_TYPES[] = "*gin.RouterGroup *gin.Engine gin.IRouter gin.IRoutes *echo.Group *echo.Echo "
                                   "chi.Router *chi.Mux *mux.Router *http.ServeMux fiber.Router *fiber.App";

/* gorilla names them afterwards: `.Methods("GET", "POST")`. */
static Str verbs_after(const Extractor *extractor, TSNode call) {
    Str after = str_slice(extractor->text, ts_node_end_byte(call), ts_node_end_byte(call) + METHODS_BYTES_MAX);
    after = str_slice(after, 0, str_find_char(after, '\n'));
    after = str_skip(after, str_find(after, S(".Methods(")));
    return str_slice(after, 0, str_find_char(after, ')'));
}

static bool is_registration(Extractor *extractor, const WebCall *call, const RouteSite *site) {
    if (!site->path.data || ts_node_is_null(site->handler) || ts_node_is_null(call->receiver)) return false;
    if (node_is(site->handler, "interpreted_string_literal raw_string_literal nil int_literal")) return false;
    bool is_handle = str_starts(call->name, S("Handle"));
    if (site->router.is_known && (is_handle || web_path_has_text(site->path))) return true;
    if (!is_handle && web_is_client(extractor, call->receiver)) return false;
    bool is_in_capitals = str_equal(call->name, url_verb(call->name));
    bool has_path = str_starts(site->path, S("/")) || str_contains(site->path, S("}/"));
    bool stands_alone = node_is(node_ancestor(extractor, 2), "expression_statement") || is_handle;
    return stands_alone && (has_path || (is_in_capitals && web_path_has_text(site->path)));
}

static bool read_route(Extractor *extractor, const WebCall *call) {
    Str verbs = url_verb(call->name);
    size_t position = 0;
    /* `Handle("GET", "/x", handler)` */
    if (!verbs.len && !ts_node_is_null(web_argument(call, 2)))
        verbs = node_text(extractor, web_argument(call, position++));
    if (!position && str_is(call->name, "Add")) return false;
    if (position && str_equal(web_verbs_in(extractor, verbs).items[0], WEB_ANY_VERB)) position = 0;
    if (str_find_char(verbs, '/') != STR_NONE) position = 0;
    if (!position) verbs = url_verb(call->name);

    RouteSite site = {.path = web_path(extractor, web_argument(call, position)), .node = call->arguments};
    site.handler = web_argument(call, position + 1);
    if (!site.path.data || ts_node_is_null(site.handler)) return false;
    if (!web_reader(extractor)->has_handler_first) site.handler = web_last_argument(call);
    /* `HandleFunc("GET /x", handler)` */
    size_t space = str_find_char(site.path, ' ');
    if (space != STR_NONE && url_verb(str_slice(site.path, 0, space)).len) {
        verbs = str_slice(site.path, 0, space);
        site.path = str_trim(str_skip(site.path, space));
    }
    site.router = web_router(extractor, call->receiver);
    if (!is_registration(extractor, call, &site)) return false;
    web_add_routes(extractor, site, web_verbs_in(extractor, verbs.len ? verbs : verbs_after(extractor, call->node)));
    return true;
}

/* `Mount("/x", router)`, `StripPrefix("/x", router)`, `Route("/x", func(r) {})` and `Group(func(r) {})`. */
static void read_mount(Extractor *extractor, const WebCall *call) {
    TSNode inner = web_last_argument(call);
    bool has_path = !ts_node_is_null(web_argument(call, 1));
    Str path = has_path ? web_path(extractor, web_argument(call, 0)) : S("");
    if (!path.data || ts_node_is_null(inner)) return;
    Router parent = str_is(call->name, "StripPrefix") ? (Router){0} : web_router(extractor, call->receiver);
    if (web_is_function(inner)) {
        bool takes_router = str_contains(node_text(extractor, node_field(inner, "parameters")), S("Router"));
        if (takes_router) web_name_parameter(extractor, inner, web_router_under(extractor, parent, path));
    } else if (has_path != str_is(call->name, "Group")) {
        web_add_mount(extractor, parent, path, web_mount_target(extractor, inner), 0, call->arguments);
    }
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    bool may_mount = str_among(name, "Mount StripPrefix Route Group");
    if (may_mount || url_verb(name).len || str_among(name, ANY_VERB)) {
        WebCall call = web_call(extractor, node_ancestor(extractor, 1));
        if (may_mount) read_mount(extractor, &call);
        if (may_mount || read_route(extractor, &call)) return;
    }
    web_read_handover(extractor, node);
    web_read_request(extractor, name, node);
}

/* A named function's router is whatever its callers hand it. */
static void act_parameter_of_router(Extractor *extractor, TSNode node, const Rule *rule) {
    Str text = node_text(extractor, node);
    Str type = str_skip(text, str_find_last(text, ' ') + 1);
    if (str_find_char(type, '.') == STR_NONE || !str_among(type, ROUTER_TYPES)) return;
    if (node_is(node_ancestor(extractor, 2), "func_literal") || !extract_in_code(extractor)) return;
    Str name = node_text(extractor, node_field(node, rule->name));
    web_name_add(extractor, name, (WebName){HOLDS_ROUTER, .router.is_known = true});
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (str_contains(node_text(extractor, node), S("labstack/echo"))) web_reader(extractor)->has_handler_first = true;
}

const Rule WEB_RULES_GO[] = {
    {"argument_list", .action = act_arguments},
    {"short_var_declaration assignment_statement const_spec var_spec", act_web_variable, .name = "#0"},
    {"parameter_declaration", act_parameter_of_router, .name = "name"},
    {"import_spec", .action = act_import},
    {0},
};
