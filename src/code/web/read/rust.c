/* axum. */
#include "code/web/read/requests.h"
#include "code/web/read/routers.h"
#include "code/web/read/rules.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

/* In `route("/x", get(a).post(b))` the path is a group, and each verb in it a route. */
static void read_path(Extractor *extractor, const WebCall *call) {
    Str path = web_path(extractor, web_argument(call, 0));
    if (!path.data || ts_node_is_null(web_argument(call, 1))) return;
    Group group = {.router = web_router(extractor, call->receiver), .member = path, .is_routing = true};
    web_group_enter(extractor, group, call->arguments);
}

static bool read_verb(Extractor *extractor, Str verb, TSNode arguments) {
    Group group = web_group(extractor, arguments);
    if (!group.is_routing || group.symbol != vec_last(&extractor->scopes)->symbol) return false;
    TSNode handler = web_argument(&(WebCall){.arguments = arguments}, 0);
    web_add_route(extractor, (RouteSite){group.router, verb, group.member, arguments, .handler = handler});
    return true;
}

static void read_mount(Extractor *extractor, const WebCall *call) {
    Router parent = web_router(extractor, call->receiver);
    bool merges = str_is(call->name, "merge");
    Str path = merges ? S("") : web_path(extractor, web_argument(call, 0));
    if (!path.data || (merges && !parent.is_known)) return;
    web_add_mount(extractor, parent, path, web_mount_target(extractor, web_last_argument(call)), 0, call->arguments);
}

static void act_arguments(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = web_name_before(extractor, node);
    if (str_among(name, "route nest nest_service merge")) {
        WebCall call = web_call(extractor, node_ancestor(extractor, 1));
        if (str_is(call.name, "route")) {
            read_path(extractor, &call);
        } else if (call.name.len) {
            read_mount(extractor, &call);
        }
        return;
    }
    if (str_ends(name, S("_service"))) name.len -= strlen("_service");
    Str verb = str_is(name, "any") ? WEB_ANY_VERB : url_verb(name);
    if (!verb.len || !read_verb(extractor, verb, node)) web_read_request(extractor, name, node);
}

const Rule WEB_RULES_RUST[] = {
    {"arguments", .action = act_arguments},
    {"let_declaration", act_web_variable, .name = "pattern"},
    {0},
};
