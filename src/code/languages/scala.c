#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_scala(void);

/* An object with the name of a class or trait above it is its companion: more members of that type. */
static void act_object(Extractor *extractor, TSNode node, const Rule *rule) {
    Rule specific = *rule;
    Str name = node_text(extractor, node_field(node, rule->name));
    const Outline *outline = extractor->outline;
    for (size_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *earlier = &outline->symbols.items[i];
        if (!symbol_is_type(earlier->kind) || earlier->parent != vec_last(&extractor->scopes)->symbol ||
            !str_equal(earlier->name, name))
            continue;
        specific.kind = SYMBOL_IMPL;
        specific.type = rule->name;
    }
    act_define(extractor, node, &specific);
}

static void import_selector(Extractor *extractor, Str package, TSNode selector) {
    bool renamed = node_is(selector, "arrow_renamed_identifier as_renamed_identifier");
    Str name = node_text(extractor, renamed ? node_field(selector, "name") : selector);
    if (node_is(selector, "namespace_wildcard")) {
        extract_import(extractor, package, ALL_MEMBERS, S(""), selector);
    } else {
        extract_import(extractor, package, name, renamed ? node_text(extractor, node_field(selector, "alias")) : name,
                       selector);
    }
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    NodeList parts = node_children(extractor, node, NULL);
    extractor->skip_children = true;
    if (parts.count < 2) return;
    Str package =
        str_slice(extractor->text, ts_node_start_byte(parts.items[0]), ts_node_end_byte(parts.items[parts.count - 2]));
    TSNode last = *vec_last(&parts);
    NodeList selectors =
        node_is(last, "namespace_selectors") ? node_children(extractor, last, NULL) : (NodeList){&last, 1, 1};
    for (size_t i = 0; i < selectors.count; i++) import_selector(extractor, package, selectors.items[i]);
}

/* `new A with B { ... }` */
static void act_body(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode parent = node_ancestor(extractor, 1);
    if (!node_is(parent, "instance_expression") || !extract_anonymous_class(extractor, node)) return;
    TSNode type = node_child(parent, 0);
    if (node_is(type, "compound_type")) {
        act_bases(extractor, type, rule);
    } else if (!ts_node_eq(type, node)) {
        extract_ref(extractor, REF_BASE, extract_type(extractor, type), node_line(node));
    }
}

/* `a plus b` is `a.plus(b)`. */
static void act_infix(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (!node_is(name, "identifier")) return;
    TSNode left = node_field(node, rule->value);
    Str receiver = node_is(left, "identifier") ? node_text(extractor, left) : EXPRESSION_UNKNOWN;
    Str method = node_text(extractor, name);
    extract_ref(extractor, REF_CALL, str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(method)),
                node_line(name));
    extract_claim(extractor, method);
}

static void act_named_argument(Extractor *extractor, TSNode node, const Rule *rule) {
    if (node_is(node_ancestor(extractor, 1), "arguments")) act_label(extractor, node, rule);
}

static void act_case(Extractor *extractor, TSNode node, const Rule *rule) {
    act_closure(extractor, node, &(Rule){0});
    extract_case_pattern(extractor, node_field(node, rule->name), ts_node_start_byte(node));
}

static const Rule RULES[] = {
    {"class_definition enum_definition", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"trait_definition", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"object_definition", act_object, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"type_definition", act_define, SYMBOL_TYPE, .name = "name", .type = "type"},
    {"function_definition function_declaration", act_define, SYMBOL_FUNCTION, .name = "name", .body = "body",
     .type = "return_type"},
    {"val_definition var_definition", act_variable, .name = "pattern", .type = "type", .value = "value"},
    {"class_parameter", act_typed_field, .name = "name", .type = "type"},
    {"parameter binding", act_parameter, .name = "name", .type = "type"},
    {"lambda_expression", act_closure, .name = "parameters"},
    {"case_clause", act_case, .name = "pattern"},
    {"call_expression", act_call, .name = "function"},
    {"instance_expression", act_call, .name = ">type_identifier stable_type_identifier"},
    {"extends_clause", act_bases, .name = "type"},
    {"import_declaration", .action = act_import},
    {"package_clause", act_package, .name = "name"},
    {"comment block_comment", .action = act_comment},
    {"enumerator", act_parameter, .name = "#0"},
    {"template_body", .action = act_body},
    {"infix_expression", act_infix, .name = "operator", .value = "left"},
    {"identifier type_identifier", .action = act_name},
    {"field_expression stable_type_identifier stable_identifier", .action = act_member},
    {"assignment_expression", act_named_argument, .name = "left"},
    {0},
};

const Language LANGUAGE_SCALA = {
    .version = 0,
    .name = "scala",
    .family = "java",
    .extensions = "scala sc",
    .grammar = tree_sitter_scala,
    .rules = RULES,
    .self_names = "this",
    .base_names = "super",
    .wrapper_types = "Any AnyRef",
    .constructors = "apply",
    .implicit_self = true,
    .outer_packages_visible = true,
    .unresolved = UNRESOLVED_MAY_BE_MEMBER,
    .global_objects = "java",
    .empty_values = "None",
    .sealed_words = "private",
    .reads_are_calls = true,
    .modules = MODULES_PACKAGE,
};
