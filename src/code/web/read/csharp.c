/* ASP.NET: controllers, and minimal APIs. */
#include "code/web/read/annotations.h"
#include "code/web/read/requests.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

static void read_mapping(Extractor *extractor, const WebCall *call) {
    Str verb = url_verb(str_skip(call->name, strlen("Map")));
    Router router = web_router(extractor, call->receiver);
    bool takes_verbs = str_is(call->name, "MapMethods");
    if (!verb.len && !takes_verbs) {
        /* `group.MapOrders()` is an extension method that adds routes to the group. */
        if (!router.is_known || str_is(call->name, "MapGroup")) return;
        Str method = str_format(extractor->arena, "?.%.*s", STR_ARG(call->name));
        web_add_mount(extractor, router, S(""), method, 0, call->arguments);
        return;
    }
    RouteSite site = {router, verb, web_path(extractor, web_argument(call, 0)), call->arguments,
                      .handler = web_last_argument(call)};
    if (!site.path.data) return;
    if (takes_verbs) verb = node_text(extractor, web_argument(call, 1));
    web_add_routes(extractor, site, web_verbs_in(extractor, verb));
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    WebCall call = str_starts(name, S("Map")) ? web_call(extractor, node_ancestor(extractor, 1)) : (WebCall){0};
    if (!ts_node_is_null(call.receiver)) {
        read_mapping(extractor, &call);
        return;
    }
    web_read_handover(extractor, node);
    web_read_request(extractor, name, node);
}

const Rule WEB_RULES_CSHARP[] = {
    {"class_declaration method_declaration", .action = act_web_annotated},
    {"variable_declarator", act_web_variable, .name = "#0"},
    {"argument_list", .action = act_arguments},
    {0},
};
