#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_kotlin(void);

enum { LAMBDA_LEVELS_MAX = 12 };

#define TYPES ">user_type nullable_type function_type"

/* A type before the name is the receiver of an extension; one after it is the result. */
static void act_function(Extractor *extractor, TSNode node, const Rule *rule) {
    Definition function = {SYMBOL_FUNCTION, .node = node, .name_node = node_field(node, rule->name),
                           .body = node_field(node, rule->body)};
    function.parameters = node_field(node, ">function_value_parameters");
    function.name = node_unquoted(extractor, function.name_node);
    function.flags = ts_node_is_null(function.body) ? SYMBOL_DECLARATION : 0;
    NodeList parts = node_children(extractor, node, NULL);
    for (size_t i = 0; i < parts.count && function.name.len; i++) {
        if (!node_is(parts.items[i], "user_type nullable_type")) continue;
        if (ts_node_start_byte(parts.items[i]) < ts_node_start_byte(function.name_node)) {
            function.owner = extract_type(extractor, parts.items[i]);
        } else {
            function.value = extract_instance(extractor, parts.items[i]);
        }
    }
    extract_define(extractor, function);
}

static void act_class(Extractor *extractor, TSNode node, const Rule *rule) {
    Rule specific = *rule;
    TSNode name = node_field(node, rule->name);
    Str before =
        ts_node_is_null(name) ? S("") : str_slice(extractor->text, ts_node_start_byte(node), ts_node_start_byte(name));
    if (str_ends(before, S("interface "))) specific.kind = SYMBOL_INTERFACE;
    act_define(extractor, node, &specific);
}

static void act_property(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode variable = node_field(node, rule->name);
    TSNode last = node_child(node, ts_node_named_child_count(node) - 1);
    if (ts_node_is_null(variable)) return;
    extract_variable(extractor, node, node_child(variable, 0),
                     extract_value(extractor, node_field(variable, rule->type),
                                   node_is(last, "call_expression") ? last : (TSNode){0}));
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    extractor->skip_children = true;
    Str path = node_text(extractor, node_field(node, rule->name));
    if (str_contains(node_text(extractor, node), S(".*"))) {
        extract_import(extractor, path, ALL_MEMBERS, S(""), node);
    } else {
        extract_import_path(extractor, path, node_text(extractor, node_field(node, ">identifier")), node);
    }
}

static void act_object_literal(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    extract_anonymous_class(extractor, node);
}

/* The left side of `a::b` may be a variable, so that is a member too. In `::b` there is none. */
static void act_navigation(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (extract_is_claimed(extractor, node)) return;
    size_t start;
    Str code = node_text(extractor, node);
    Str expression = expression_from_code(extractor->arena, code, &start);
    extract_ref(extractor, REF_USE, str_replace_char(extractor->arena, expression, ':', '.'), node_last_line(node));
    extract_claim(extractor, str_skip(code, code.len - 1));
}

/* In the lambda of `x.apply { }` or `with(x) { }`, a plain name may be a member of x. */
static bool has_implied_receiver(Extractor *extractor) {
    for (size_t level = 1; level < MIN(extractor->ancestors.count, LAMBDA_LEVELS_MAX); level++) {
        if (!node_is(node_ancestor(extractor, level), "annotated_lambda")) continue;
        TSNode callee = node_child(node_ancestor(extractor, level + 1), 0);
        if (node_is(callee, "call_expression")) callee = node_child(callee, 0);
        if (str_among(expression_last_name(node_text(extractor, callee)), "apply run with")) return true;
    }
    return false;
}

static void act_kotlin_call(Extractor *extractor, TSNode node, const Rule *rule) {
    size_t before = extractor->outline->refs.count;
    act_call(extractor, node, rule);
    if (extractor->outline->refs.count == before || !node_is(node_child(node, 0), "identifier")) return;
    Ref call = *vec_last(&extractor->outline->refs);
    if (!ascii_is_lower(call.expression.data[0]) || !has_implied_receiver(extractor)) return;
    call.expression = str_format(extractor->arena, "%s.%.*s", EXPRESSION_UNKNOWN.data, STR_ARG(call.expression));
    call.kind = REF_USE;
    vec_push(extractor->arena, &extractor->outline->uses, call);
}

static void act_argument(Extractor *extractor, TSNode node, const Rule *rule) {
    if (ts_node_named_child_count(node) > 1) act_label(extractor, node, rule);
}

/* Of a loop, or one of several that are declared at once. */
static void act_declared(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!extract_is_claimed(extractor, node_field(node, rule->name))) act_parameter(extractor, node, rule);
}

static const Rule RULES[] = {
    {"class_declaration object_declaration", act_class, SYMBOL_CLASS, .name = "name",
     .body = ">class_body enum_class_body"},
    {"type_alias", act_define, SYMBOL_TYPE, .name = "type", .type = TYPES},
    {"function_declaration", act_function, .name = "name", .body = ">function_body"},
    {"property_declaration", act_property, .name = ">variable_declaration", .type = TYPES},
    {"class_parameter", act_typed_field, .name = ">identifier", .type = TYPES},
    {"parameter", act_parameter, .name = ">identifier", .type = TYPES},
    {"lambda_parameters", .action = act_parameter},
    {"lambda_literal anonymous_initializer secondary_constructor getter setter", .action = act_closure},
    {"call_expression", act_kotlin_call, .name = "#0"},
    {"delegation_specifiers", .action = act_bases},
    {"import", act_import, .name = ">qualified_identifier"},
    {"package_header", act_package, .name = ">qualified_identifier"},
    {"line_comment block_comment", .action = act_comment},
    {"object_literal", .action = act_object_literal},
    {"variable_declaration catch_block", act_declared, .name = "#0", .type = TYPES},
    {"type_parameter", act_type_parameter, .name = ">identifier"},
    {"identifier", .action = act_name},
    {"navigation_expression callable_reference", .action = act_navigation},
    {"value_argument", act_argument, .name = ">identifier"},
    {"enum_entry", act_label, .name = ">identifier"},
    {0},
};

const Language LANGUAGE_KOTLIN = {
    .version = 0,
    .name = "kotlin",
    .family = "java",
    .extensions = "kt kts",
    .grammar = tree_sitter_kotlin,
    .rules = RULES,
    .web_rules = WEB_RULES_KOTLIN,
    .self_names = "this",
    .base_names = "super",
    .wrapper_types = "Any",
    .implicit_self = true,
    .unresolved = UNRESOLVED_MAY_BE_MEMBER,
    .global_objects = "java",
    .sealed_words = "private",
    .modules = MODULES_PACKAGE,
};
