/* A function is a value that is assigned to a name, and a class is a call that is given its methods in a list. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_r(void);

enum { LINKS_MAX = 8 };

static const char CLASS_MAKERS[] = "R6Class setRefClass setClass ggproto new_class";

/* `f` of `f(...)` and of `package::f(...)`. */
static Str callee_name(const Extractor *extractor, TSNode call) {
    TSNode callee = node_field(call, "function");
    return node_text(extractor, node_is(callee, "namespace_operator") ? node_field(callee, "rhs") : callee);
}

static TSNode first_argument(TSNode call) {
    return node_field(node_field(node_field(call, "arguments"), "argument"), "value");
}

/* "a.b" for `a$b`. "" for a name with a dot of its own, which an expression cannot spell. */
static Str expression_of(Extractor *extractor, TSNode node, size_t depth) {
    if (node_is(node, "namespace_operator")) node = node_field(node, "rhs");
    if (node_is(node, "identifier")) {
        Str name = node_text(extractor, node);
        extract_claim(extractor, name);
        return expression_last_name(name).len == name.len && is_name_byte(name.data[0]) ? name : S("");
    }
    if (depth == LINKS_MAX) return S("");
    if (node_is(node, "call")) {
        Str callee = expression_of(extractor, node_field(node, "function"), depth + 1);
        return callee.len ? expression_then(extractor->arena, callee, STEP_CALL) : callee;
    }
    if (!node_is(node, "extract_operator")) return S("");
    Str member = expression_of(extractor, node_field(node, "rhs"), LINKS_MAX);
    Str receiver = expression_of(extractor, node_field(node, "lhs"), depth + 1);
    if (!member.len) return member;
    if (!receiver.len) receiver = EXPRESSION_UNKNOWN;
    /* `Queue$new()` makes one. */
    if (str_is(member, "new")) return receiver;
    return str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(member));
}

static void define_function(Extractor *extractor, TSNode node, TSNode name, TSNode function) {
    extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_unquoted(extractor, name), .node = node,
                                           .name_node = name, .body = node_field(function, "body")});
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode value = node_field(node, rule->value);
    Str sign = node_text(extractor, node_field(node, "operator"));
    if (!str_among(sign, "<- = <<-") || !node_is(name, "identifier string")) return;
    bool is_call = node_is(value, "call");
    if (node_is(value, "function_definition")) {
        define_function(extractor, node, name, value);
    } else if (is_call && str_among(callee_name(extractor, value), CLASS_MAKERS)) {
        extract_define(extractor, (Definition){SYMBOL_CLASS, node_unquoted(extractor, name), .node = node});
    } else {
        Str held = is_call ? expression_of(extractor, value, 0) : S("");
        bool is_plain = expression_last_name(held).len + strlen("()") >= held.len;
        extract_variable(extractor, node, name, held.len && is_plain ? held : EXPRESSION_UNKNOWN);
    }
}

static void act_argument(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode value = node_field(node, rule->value);
    Str label = node_text(extractor, name);
    extract_claim(extractor, label);
    if (extract_enclosing(extractor)->kind != SYMBOL_CLASS || extract_in_code(extractor) || !label.len) return;
    if (node_is(value, "function_definition")) define_function(extractor, node, name, value);
    if (str_among(label, "inherit contains parent") && node_is(value, "identifier string")) {
        extract_ref(extractor, REF_BASE, node_unquoted(extractor, value), node_line(value));
        extract_claim(extractor, node_text(extractor, value));
    }
}

static void act_r_call(Extractor *extractor, TSNode node, const Rule *rule) {
    Str callee = callee_name(extractor, node);
    TSNode first = first_argument(node);
    Str title = node_is(first, "string identifier") ? node_unquoted(extractor, first) : S("");
    bool has_title = node_is(first, "string");
    if (str_among(callee, "library require requireNamespace") || (has_title && str_is(callee, "source"))) {
        extract_import(extractor, title, S(""), S(""), node);
        extractor->skip_children = true;
        return;
    }
    if (has_title && str_among(callee, "test_that describe it"))
        extract_define(extractor, (Definition){SYMBOL_TEST, title, .node = node});
    if (has_title && str_among(callee, "setGeneric setMethod"))
        extract_define(extractor, (Definition){SYMBOL_FUNCTION, title, .node = node});
    bool is_unassigned = !node_is(node_ancestor(extractor, 1), "binary_operator");
    if (has_title && is_unassigned && str_among(callee, CLASS_MAKERS))
        extract_define(extractor, (Definition){SYMBOL_CLASS, title, .node = node});
    TSNode function = node_field(node, rule->name);
    extract_ref(extractor, REF_CALL, expression_of(extractor, function, 0), node_last_line(function));
}

static void act_r_use(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode last = node_is(node, "identifier") ? node : node_field(node, "rhs");
    if (ts_node_is_null(last) || extract_is_claimed(extractor, last)) return;
    extract_ref(extractor, REF_USE, expression_of(extractor, node, 0), node_last_line(node));
}

static const Rule RULES[] = {
    {"binary_operator", act_assignment, .name = "lhs", .value = "rhs"},
    {"argument", act_argument, .name = "name", .value = "value"},
    {"function_definition", .action = act_closure},
    {"parameter", act_parameter, .name = "name"},
    {"for_statement", act_parameter, .name = "variable"},
    {"call", act_r_call, .name = "function"},
    {"identifier extract_operator", .action = act_r_use},
    {"comment", .action = act_comment},
    {0},
};

const Language LANGUAGE_R = {
    .version = 0,
    .name = "r",
    .line_comment = "#",
    .family = "r",
    .extensions = "r",
    .interpreters = "Rscript",
    .grammar = tree_sitter_r,
    .rules = RULES,
    .self_names = "self private",
    .base_names = "super",
    .constructors = "initialize",
    /* A call passes over a variable that is no function. */
    .methods_apart = true,
    .reach = NAMES_FROM_ANYWHERE,
    .modules = MODULES_INCLUDE,
};
