#include "code/web/read/reader.h"

#include "code/parse/expression.h"
#include "code/web/read/calls.h"
#include "code/web/url.h"

enum { GROUPS_MAX = 64, WRAPPERS_MAX = 4 };

WebReader *web_reader(Extractor *extractor) {
    if (!extractor->web) extractor->web = ARENA_NEW(extractor->arena, WebReader, 1);
    return extractor->web;
}

static uint32_t end_of_block(const Extractor *extractor) {
    for (size_t i = extractor->scopes.count; i-- > 0;) {
        if (extractor->scopes.items[i].is_code) return extractor->scopes.items[i].end_byte;
    }
    return UINT32_MAX;
}

void web_name_add(Extractor *extractor, Str name, WebName entry) {
    WebReader *reader = web_reader(extractor);
    MapEntry *latest = map_entry(extractor->arena, &reader->positions, name, NULL);
    if (!entry.end_byte) entry.end_byte = end_of_block(extractor);
    /* It hides for good those that end no later, which keeps each chain as short as blocks are deep. */
    entry.shadowed = latest->value;
    while (entry.shadowed && reader->names.items[entry.shadowed - 1].end_byte <= entry.end_byte)
        entry.shadowed = reader->names.items[entry.shadowed - 1].shadowed;
    vec_push(extractor->arena, &reader->names, entry);
    latest->value = reader->names.count;
    if (entry.holds != HOLDS_ROUTER) return;
    reader->has_routers = true;
    reader->latest_router = entry.router;
}

const WebName *web_name_find(const Extractor *extractor, Str name, TSNode at) {
    const WebReader *reader = extractor->web;
    if (!reader || !reader->names.count || name.len > EXPRESSION_BYTES_MAX) return NULL;
    for (size_t position = map_get(&reader->positions, name, 0); position;) {
        const WebName *entry = &reader->names.items[position - 1];
        if (ts_node_start_byte(at) < entry->end_byte) return entry;
        position = entry->shadowed;
    }
    return NULL;
}

Group web_group(Extractor *extractor, TSNode at) {
    WebReader *reader = extractor->web;
    if (!reader) return (Group){0};
    while (reader->groups.count && vec_last(&reader->groups)->end_byte <= ts_node_start_byte(at))
        reader->groups.count--;
    return reader->groups.count ? *vec_last(&reader->groups) : (Group){0};
}

void web_group_enter(Extractor *extractor, Group group, TSNode node) {
    WebReader *reader = web_reader(extractor);
    group.end_byte = ts_node_end_byte(node);
    group.symbol = vec_last(&extractor->scopes)->symbol;
    if (reader->groups.count < GROUPS_MAX) vec_push(extractor->arena, &reader->groups, group);
}

StrList web_verbs_in(Extractor *extractor, Str code) {
    StrList verbs = {0};
    for (size_t start = 0, end = 0; start < code.len; start = ++end) {
        while (end < code.len && ascii_is_alpha(code.data[end])) end++;
        Str word = str_slice(code, start, end);
        if (str_starts(word, S("Method"))) word = str_skip(word, strlen("Method"));
        Str verb = url_verb(word);
        if (verb.len && !str_list_has(&verbs, verb)) vec_push(extractor->arena, &verbs, verb);
    }
    if (!verbs.count) vec_push(extractor->arena, &verbs, WEB_ANY_VERB);
    return verbs;
}

bool web_is_function(TSNode node) {
    return node_is(node, "arrow_function function_expression func_literal lambda lambda_expression "
                         "closure_expression anonymous_function anonymous_method_expression");
}

Str web_expression(Extractor *extractor, TSNode node) {
    WebCall call = web_call(extractor, node);
    if (call.name.len) node = node_child(node, 0);
    if (ts_node_is_null(node)) return S("");
    Str expression = extract_value(extractor, (TSNode){0}, node);
    if (str_ends(expression, S("()"))) expression.len -= strlen("()");
    return expression_is_nameless(expression) ? S("") : expression;
}

void web_add_fact(Extractor *extractor, WebFact fact, TSNode node) {
    fact.symbol = vec_last(&extractor->scopes)->symbol;
    fact.line = node_line(node);
    if (fact.path.len <= WEB_PATH_BYTES_MAX) vec_push(extractor->arena, &extractor->outline->web, fact);
}

void web_add_mount(Extractor *extractor, Router parent, Str path, Str target, unsigned flags, TSNode node) {
    if (!target.len) return;
    path = url_join(extractor->arena, parent.prefix, path);
    web_add_fact(extractor, (WebFact){WEB_MOUNT, flags, .path = path, .router = parent.name, .target = target}, node);
}

/* `View.as_view()`, `this.list.bind(this)` and `list.layer(log)` stand for what comes before the call. */
static TSNode without_adapter(Extractor *extractor, TSNode handler) {
    WebCall call = web_call(extractor, handler);
    for (size_t depth = 0; depth < WRAPPERS_MAX && str_among(call.name, "as_view bind layer with_state"); depth++) {
        handler = call.receiver;
        call = web_call(extractor, handler);
    }
    return handler;
}

/* Only binding can tell `guard(list)`, which wraps a handler, from `list(db)`, which makes one. */
static void name_wrapped_handler(Extractor *extractor, TSNode handler, WebFact *fact) {
    for (size_t depth = 0; depth < WRAPPERS_MAX && !ts_node_is_null(handler); depth++) {
        handler = without_adapter(extractor, handler);
        if (web_is_function(handler)) {
            fact->flags = (fact->flags & ~(unsigned)WEB_HANDLED_BY_ONE_OF) | WEB_HANDLED_IN_PLACE;
            return;
        }
        Str name = web_expression(extractor, handler);
        if (name.len) {
            fact->flags |= WEB_HANDLED_BY_ONE_OF;
            fact->target = str_trim(str_format(extractor->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(fact->target)));
        }
        WebCall call = web_call(extractor, handler);
        handler = web_last_argument(&call);
    }
}

static void name_handler(Extractor *extractor, RouteSite site, WebFact *fact) {
    TSNode handler = without_adapter(extractor, site.handler);
    if (ts_node_is_null(handler)) return;
    size_t start = 0;
    Str expression = S("");
    if (!web_is_function(handler))
        expression = expression_from_code(extractor->arena, node_text(extractor, handler), &start);
    bool is_name = expression.len && start == 0 && !str_ends(expression, S("()"));
    bool holds_result = is_name && str_ends(extract_value(extractor, (TSNode){0}, handler), S("()"));
    if (is_name && !holds_result) {
        extract_ref(extractor, REF_HANDLER, expression, node_line(site.node));
    } else {
        name_wrapped_handler(extractor, handler, fact);
    }
}

/* A route may start in the middle of a statement. Its signature is all of that line. */
static void widen_signature(const Extractor *extractor, TSNode node, Symbol *symbol) {
    uint32_t start = ts_node_start_byte(node);
    uint32_t column = ts_node_start_point(node).column;
    if (column > WEB_PATH_BYTES_MAX) return;
    Str line = str_slice(extractor->text, start - MIN(start, column), start + WEB_PATH_BYTES_MAX);
    line = str_trim(str_slice(line, 0, str_find_char(line, '\n')));
    symbol->signature.start = (uint32_t)(line.data - extractor->text.data);
    symbol->signature.end = symbol->signature.start + (uint32_t)line.len;
}

static Str route_name(Arena *arena, RouteSite site, Str path) {
    if (site.flags & WEB_PATH_FROM_FILE) return str_format(arena, "%.*s route", STR_ARG(site.verb));
    return str_format(arena, "%.*s %.*s", STR_ARG(site.verb), STR_ARG(url_rooted(arena, path)));
}

static void add_route(Extractor *extractor, RouteSite site, bool may_stay_inside) {
    Arena *arena = extractor->arena;
    WebFact fact = {WEB_ROUTE,        site.flags,           site.verb, url_join(arena, site.router.prefix, site.path),
                    site.router.name, .target = site.target};
    /* The comment or decorators above it belong to a handler that follows it. */
    Lead lead = extractor->lead;
    bool is_above_handler =
        !ts_node_is_null(site.handler) && ts_node_start_byte(site.handler) >= ts_node_end_byte(site.node);
    if (is_above_handler) extractor->lead = (Lead){0};
    Str name = route_name(arena, site, site.path);
    Symbol *symbol = extract_define(extractor, (Definition){SYMBOL_ROUTE, name, .node = site.node});
    if (is_above_handler) extractor->lead = lead;
    if (!symbol) return;

    widen_signature(extractor, site.node, symbol);
    name_handler(extractor, site, &fact);
    web_add_fact(extractor, fact, site.node);
    bool is_only_a_label = site.flags & (WEB_HANDLED_BY_PARENT | WEB_HANDLED_BY_ACTION);
    if (!may_stay_inside || is_only_a_label) extractor->scopes.count--;
}

void web_add_route(Extractor *extractor, RouteSite site) { add_route(extractor, site, true); }

void web_add_routes(Extractor *extractor, RouteSite site, StrList verbs) {
    for (size_t i = 0; i < verbs.count; i++) {
        site.verb = verbs.items[i];
        add_route(extractor, site, i + 1 == verbs.count);
    }
}
