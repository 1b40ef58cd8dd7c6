#include "code/web/read/annotations.h"

#include "code/parse/expression.h"
#include "code/web/read/calls.h"
#include "code/web/read/reader.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { ANNOTATIONS_MAX = 64, NESTING_MAX = 3 };

/* These give a path. On a method they also make a route, for the verbs that they or their neighbours name. */
static const char PATH_GIVERS[] = "RequestMapping Route RoutePrefix Path Controller HttpExchange";

typedef struct {
    Str name;
    TSNode node;
    TSNode arguments;
} Annotation;

typedef VEC(Annotation) Annotations;

static Annotation read_annotation(const Extractor *extractor, TSNode node) {
    Str text = node_text(extractor, node);
    text = str_skip(text, str_starts(text, S("@")));
    Annotation annotation = {expression_last_name(str_slice(text, 0, str_find_char(text, '('))), .node = node};
    TSNode holder = node_field(node, ">call_expression constructor_invocation");
    annotation.arguments = node_field(ts_node_is_null(holder) ? node : holder,
                                      ">arguments annotation_argument_list attribute_argument_list value_arguments");
    return annotation;
}

static void gather(Extractor *extractor, TSNode node, size_t depth, Annotations *found) {
    uint32_t count = MIN(ts_node_named_child_count(node), ANNOTATIONS_MAX);
    for (uint32_t i = 0; i < count && depth < NESTING_MAX; i++) {
        TSNode child = node_child(node, i);
        if (node_is(child, "annotation marker_annotation attribute decorator")) {
            vec_push(extractor->arena, found, read_annotation(extractor, child));
        } else if (node_is(child, "modifiers attribute_list attribute_group")) {
            gather(extractor, child, depth + 1, found);
        }
    }
}

static Annotations annotations_of(Extractor *extractor, TSNode node) {
    Annotations found = {0};
    WebReader *reader = extractor->web;
    for (size_t i = 0; reader && i < reader->decorators.count; i++) {
        TSNode decorator = reader->decorators.items[i];
        if (node_line(decorator) >= extract_enclosing(extractor)->first_line)
            vec_push(extractor->arena, &found, read_annotation(extractor, decorator));
    }
    if (reader) reader->decorators.count = 0;
    Str text = node_text(extractor, node);
    if (text.len && strchr("@[#", text.data[0])) gather(extractor, node, 0, &found);
    return found;
}

/* "GET" for GetMapping, HttpGet, Get or GET. */
static Str verb_of(Str name) {
    if (str_is(name, "All")) return WEB_ANY_VERB;
    if (str_is(name, "Sse")) return S("GET");
    if (str_ends(name, S("Mapping"))) name.len -= strlen("Mapping");
    if (str_starts(name, S("Http"))) name = str_skip(name, strlen("Http"));
    return name.len && ascii_is_upper(name.data[0]) ? url_verb(name) : S("");
}

static StrList paths_of(Extractor *extractor, const Annotation *annotation) {
    TSNode value = web_option(extractor, annotation->arguments, "value path template");
    if (ts_node_is_null(value)) value = web_argument(&(WebCall){.arguments = annotation->arguments}, 0);
    bool is_option = web_is_option(value) || node_is(value, "object assignment_expression");
    return is_option ? (StrList){0} : web_paths(extractor, value);
}

static bool is_language(const Extractor *extractor, const char *name) {
    return strcmp(extractor->language->name, name) == 0;
}

static void read_class(Extractor *extractor, const Annotations *all) {
    for (const Annotation *annotation = all->items; annotation < all->items + all->count; annotation++) {
        if (str_is(annotation->name, "FeignClient"))
            web_reader(extractor)->client_class = vec_last(&extractor->scopes)->symbol;
        /* Spring's @Controller names a bean. */
        bool names_bean = str_is(annotation->name, "Controller") && !node_is(annotation->node, "decorator");
        if (!str_among(annotation->name, PATH_GIVERS) || names_bean) continue;
        StrList paths = paths_of(extractor, annotation);
        for (size_t i = 0; i < paths.count; i++)
            web_add_fact(extractor, (WebFact){WEB_PREFIX, .path = paths.items[i]}, annotation->node);
    }
}

/* Retrofit has @GET("x") where JAX-RS has @GET @Path("x"). */
static bool describes_request(Extractor *extractor, const Annotation *annotation) {
    uint32_t client = web_reader(extractor)->client_class;
    if (client && extract_enclosing(extractor)->parent == client) return true;
    return str_equal(annotation->name, url_verb(annotation->name)) && !ts_node_is_null(annotation->arguments);
}

static void add_routes(Extractor *extractor, const Annotation *annotation, StrList verbs, StrList paths) {
    if (!paths.count) vec_push(extractor->arena, &paths, S(""));
    for (size_t i = 0; i < paths.count; i++) {
        RouteSite site = {.path = paths.items[i], .node = annotation->node, .flags = WEB_HANDLED_BY_PARENT};
        if (describes_request(extractor, annotation)) {
            web_add_fact(extractor, (WebFact){WEB_REQUEST, .verb = verbs.items[0], .path = site.path}, site.node);
            continue;
        }
        if (str_starts(site.path, S("~/"))) site.path = str_skip(site.path, 1);
        if (is_language(extractor, "csharp") && str_starts(site.path, S("/"))) site.flags |= WEB_PATH_IS_WHOLE;
        web_add_routes(extractor, site, verbs);
    }
}

static void read_method(Extractor *extractor, const Annotations *all) {
    StrList shared_paths = {0};
    const Annotation *giver = NULL;
    for (const Annotation *annotation = all->items; annotation < all->items + all->count; annotation++) {
        if (!str_among(annotation->name, PATH_GIVERS)) continue;
        giver = annotation;
        StrList paths = paths_of(extractor, annotation);
        for (size_t i = 0; i < paths.count; i++) vec_push(extractor->arena, &shared_paths, paths.items[i]);
    }
    bool has_verb = false;
    for (const Annotation *annotation = all->items; annotation < all->items + all->count; annotation++) {
        Str verb = verb_of(annotation->name);
        if (!verb.len) continue;
        has_verb = true;
        StrList paths = paths_of(extractor, annotation);
        add_routes(extractor, annotation, (StrList){&verb, 1, 1}, paths.count ? paths : shared_paths);
    }
    if (has_verb || !giver) return;
    Str methods = node_text(extractor, web_option(extractor, giver->arguments, "method methods"));
    add_routes(extractor, giver, web_verbs_in(extractor, methods), shared_paths);
}

void act_web_annotated(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Annotations all = annotations_of(extractor, node);
    if (!all.count || vec_last(&extractor->scopes)->end_byte != ts_node_end_byte(node)) return;
    SymbolKind kind = extract_enclosing(extractor)->kind;
    if (symbol_is_type(kind)) read_class(extractor, &all);
    if (kind == SYMBOL_METHOD) read_method(extractor, &all);
}

void act_web_decorator(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    WebReader *reader = web_reader(extractor);
    bool is_outside = node_is(node_ancestor(extractor, 1), "class_body export_statement");
    if (is_outside && reader->decorators.count < ANNOTATIONS_MAX) vec_push(extractor->arena, &reader->decorators, node);
}
