#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

static const char VERBS[] = "get post put patch delete head options";
static const char ANY_VERB[] = "route api_route all any handle handlefunc websocket";
/* What has a `get("/x", ...)` too, but sends requests. */
static const char CLIENTS[] = "axios client http https request supertest agent cy mock nock fetchmock";

static Str in_capitals(Arena *arena, Str word) {
    char *capitals = arena_bytes(arena, word.len);
    for (size_t i = 0; i < word.len; i++)
        capitals[i] = (char)(ascii_is_lower(word.data[i]) ? word.data[i] - 'a' + 'A' : word.data[i]);
    return (Str){capitals, word.len};
}

static Str literal_text(const Extractor *extractor, TSNode string) {
    if (!node_is(string, "string interpreted_string_literal raw_string_literal")) return (Str){0};
    Str text = node_text(extractor, string);
    return str_slice(text, ascii_is_alpha(text.data[0]) ? 2 : 1, text.len - 1);
}

static void refer_to_handler(Extractor *extractor, TSNode handler, uint32_t line) {
    size_t start;
    Str expression = expression_from_code(extractor->arena, node_text(extractor, handler), &start);
    if (str_ends(expression, S(".as_view()"))) expression.len -= strlen(".as_view()");
    if (start == 0) extract_ref(extractor, REF_HANDLER, expression, line);
}

static void route_define(Extractor *extractor, TSNode node, Str callee, TSNode path, TSNode handler) {
    Str text = literal_text(extractor, path);
    Str word = str_lower(extractor->arena, expression_last_name(callee));
    Str verb = str_among(word, VERBS) ? in_capitals(extractor->arena, word) : S("ANY");
    size_t space = str_find(text, S(" /"));
    if (space != STR_NONE && str_among(str_lower(extractor->arena, str_slice(text, 0, space)), VERBS)) {
        verb = str_slice(text, 0, space);
        text = str_skip(text, space + 1);
    }
    bool registers =
        word.len < callee.len && (str_among(word, VERBS) || str_among(word, ANY_VERB)) && str_starts(text, S("/"));
    if (!text.data || ts_node_is_null(handler) || (callee.len && !registers)) return;
    /* The comment or decorators above it belong to the handler. */
    Lead lead = extractor->lead;
    bool above_handler = ts_node_start_byte(handler) >= ts_node_end_byte(node);
    if (above_handler) extractor->lead = (Lead){0};
    Str name =
        str_format(extractor->arena, "%.*s %s%.*s", STR_ARG(verb), str_starts(text, S("/")) ? "" : "/", STR_ARG(text));
    if (extract_define(extractor, (Definition){SYMBOL_ROUTE, name, .node = node}))
        refer_to_handler(extractor, handler, node_line(node));
    if (above_handler) extractor->lead = lead;
}

static void act_registration(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!node_is(node_ancestor(extractor, 1), "expression_statement")) return;
    TSNode arguments = node_field(node, "arguments");
    uint32_t count = ts_node_is_null(arguments) ? 0 : ts_node_named_child_count(arguments);
    if (count < 2) return;
    Str callee = node_text(extractor, node_field(node, rule->name));
    TSNode handler = node_child(arguments, count - 1);
    Str receiver = str_lower(extractor->arena, expression_first_name(callee));
    bool sends = str_among(receiver, CLIENTS) && !str_contains(callee, S(".Handle"));
    if (!sends && !node_is(handler, "object string number array"))
        route_define(extractor, node, callee, node_child(arguments, 0), handler);
}

/* `@app.get("/x")` over a function, and Django's `path("x/", view)`. */
static void act_route(Extractor *extractor, TSNode node, const Rule *rule) {
    Str callee = node_text(extractor, node_field(node, rule->name));
    TSNode arguments = node_field(node, "arguments");
    if (node_is(node_ancestor(extractor, 1), "decorator")) {
        TSNode handler = node_field(node_field(node_ancestor(extractor, 2), "definition"), "name");
        route_define(extractor, node, callee, node_child(arguments, 0), handler);
    } else if (str_among(callee, "path re_path") && node_is(node_ancestor(extractor, 1), "list")) {
        route_define(extractor, node, S(""), node_child(arguments, 0), node_child(arguments, 1));
    }
}

const Rule WEB_RULES_GO[] = {{"call_expression", act_registration, .name = "function"}, {0}};
const Rule WEB_RULES_JAVASCRIPT[] = {{"call_expression", act_registration, .name = "function"}, {0}};
const Rule WEB_RULES_PYTHON[] = {{"call", act_route, .name = "function"}, {0}};
const Rule WEB_RULES_CSHARP[] = {{0}};
const Rule WEB_RULES_JAVA[] = {{0}};
const Rule WEB_RULES_KOTLIN[] = {{0}};
const Rule WEB_RULES_PHP[] = {{0}};
const Rule WEB_RULES_RUBY[] = {{0}};
const Rule WEB_RULES_RUST[] = {{0}};
