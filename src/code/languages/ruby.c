/* Ruby's classes and modules are opened in many files, so a constant is looked up by its last name, anywhere. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_ruby(void);

enum { CHAIN_MAX = 4 };

static void act_class(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    extract_define(extractor, (Definition){rule->kind, expression_last_name(node_text(extractor, name)), .node = node,
                                           .name_node = name});
    TSNode base = node_child(node_field(node, "superclass"), 0);
    if (node_is(base, "constant scope_resolution"))
        extract_ref(extractor, REF_BASE, expression_last_name(node_text(extractor, base)), node_line(node));
}

static void act_method(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    extract_define(extractor,
                   (Definition){SYMBOL_FUNCTION, node_text(extractor, name), .node = node, .name_node = name});
}

static Str callee_of(Extractor *extractor, TSNode call, size_t depth);

static Str value_of(Extractor *extractor, TSNode node, size_t depth) {
    Str text = node_text(extractor, node);
    if (node_is(node, "constant scope_resolution identifier self")) return expression_last_name(text);
    if (node_is(node, "instance_variable")) return str_format(extractor->arena, "self.%.*s", STR_ARG(text));
    if (!node_is(node, "call") || depth == CHAIN_MAX) return EXPRESSION_UNKNOWN;
    return str_format(extractor->arena, "%.*s()", STR_ARG(callee_of(extractor, node, depth + 1)));
}

/* `A.new` is a call of A. */
static Str callee_of(Extractor *extractor, TSNode call, size_t depth) {
    Str method = node_text(extractor, node_field(call, "method"));
    TSNode receiver = node_field(call, "receiver");
    if (ts_node_is_null(receiver)) return str_is(method, "new") ? S("self") : method;
    Str value = value_of(extractor, receiver, depth);
    return str_is(method, "new") ? value : str_format(extractor->arena, "%.*s.%.*s", STR_ARG(value), STR_ARG(method));
}

static void act_send(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str callee = callee_of(extractor, node, 0);
    TSNode first = node_child(node_field(node, "arguments"), 0);
    Str argument = node_unquoted(extractor, first);
    if (str_among(callee, "require require_relative") && node_is(first, "string")) {
        extract_import(extractor, str_format(extractor->arena, "%.*s.rb", STR_ARG(argument)), S(""), S(""), node);
    } else if (str_among(callee, "include extend prepend") && node_is(first, "constant scope_resolution")) {
        extract_ref(extractor, REF_BASE, expression_last_name(argument), node_line(node));
    } else if (str_among(callee, "it test describe context") && node_is(first, "string")) {
        extract_define(extractor, (Definition){SYMBOL_TEST, argument, .node = node, .name_node = first});
    } else {
        TSNode method = node_field(node, "method");
        extract_ref(extractor, REF_CALL, callee, node_line(ts_node_is_null(method) ? node : method));
    }
}

/* A name on a line of its own is a call with no arguments. */
static void act_bare_name(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (extract_in_code(extractor) && node_is(node_ancestor(extractor, 1), "body_statement then else block_body")) {
        extract_ref(extractor, REF_CALL, node_text(extractor, node), node_line(node));
    }
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode right = node_field(node, rule->value);
    bool builds = str_is(node_text(extractor, node_field(right, "method")), "new") &&
                  node_is(node_field(right, "receiver"), "constant scope_resolution");
    Str value = builds ? value_of(extractor, right, 0) : EXPRESSION_UNKNOWN;
    if (node_is(name, "instance_variable")) extract_field(extractor, node_text(extractor, name), value);
    if (node_is(name, "identifier"))
        extract_local(extractor, node_text(extractor, name), value, ts_node_end_byte(node));
    if (node_is(name, "constant"))
        extract_define(extractor,
                       (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value, .node = node});
}

static const Rule RULES[] = {
    {"class", act_class, SYMBOL_CLASS, .name = "name"},
    {"module", act_class, SYMBOL_INTERFACE, .name = "name"},
    {"method singleton_method", act_method, .name = "name"},
    {"call", .action = act_send},
    {"identifier", .action = act_bare_name},
    {"assignment operator_assignment", act_assignment, .name = "left", .value = "right"},
    {"method_parameters block_parameters lambda_parameters", .action = act_parameter},
    {"block do_block", .action = act_closure},
    {"comment", .action = act_comment},
    {0},
};

const Language LANGUAGE_RUBY = {
    .version = 0,
    .name = "ruby",
    .line_comment = "#",
    .family = "ruby",
    .extensions = "rb rake gemspec ru",
    .interpreters = "ruby",
    .grammar = tree_sitter_ruby,
    .rules = RULES,
    .web_rules = WEB_RULES_RUBY,
    .self_names = "self",
    .constructors = "initialize",
    .implicit_self = true,
    .nested_types_visible = true,
    .reach = NAMES_FROM_ANYWHERE,
    .unresolved = UNRESOLVED_MAY_BE_MEMBER,
    .modules = MODULES_INCLUDE,
};
