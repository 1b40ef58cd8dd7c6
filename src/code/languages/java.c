#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_java(void);

static void act_declaration(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList declarators = node_children(extractor, node, "declarator");
    for (size_t i = 0; i < declarators.count; i++) {
        TSNode declarator = declarators.items[i];
        Str value = extract_value(extractor, node_field(node, rule->type), node_field(declarator, rule->value));
        extract_variable(extractor, node, node_field(declarator, rule->name), value);
    }
}

static void act_type_list(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!node_is(node_ancestor(extractor, 1), "permits")) act_bases(extractor, node, rule);
}

/* `this(...)` and `super(...)`. */
static void act_constructor_call(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_ref(extractor, REF_CALL,
                node_is(node_field(node, rule->name), "super") ? EXPRESSION_SUPER : EXPRESSION_SELF, node_line(node));
}

static void act_method_reference(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str text = node_text(extractor, node);
    if (str_ends(text, S("::new"))) text.len -= strlen("::new");
    size_t start;
    Str expression = expression_from_code(extractor->arena, text, &start);
    Str name = expression_last_name(expression);
    /* The left side may be a variable, so this is a member, not a scope. */
    if (name.len < expression.len) {
        expression = str_format(extractor->arena, "%.*s.%.*s", (int)(expression.len - name.len - 1), expression.data,
                                STR_ARG(name));
    }
    extract_ref(extractor, REF_CALL, expression, node_line(node));
    extract_claim(extractor, str_skip(text, text.len - 1));
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str path = node_text(extractor, node_child(node, 0));
    if (node_is(node_child(node, 1), "asterisk")) {
        extract_import(extractor, path, ALL_MEMBERS, S(""), node);
    } else {
        extract_import_path(extractor, path, S(""), node);
    }
    extractor->skip_children = true;
}

/* `new Base() { ... }`, or an enum's constant with a body. */
static void act_class_body(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode parent = node_ancestor(extractor, 1);
    if (!node_is(parent, "object_creation_expression enum_constant")) return;
    TSNode base =
        node_is(parent, "enum_constant") ? node_field(node_ancestor(extractor, 3), "name") : node_field(parent, "type");
    if (extract_anonymous_class(extractor, node))
        extract_ref(extractor, REF_BASE, extract_type(extractor, base), node_line(node));
}

/* An enum's constant is written there without its type. */
static void act_switch_label(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    NodeList labels = node_children(extractor, node, NULL);
    TSNode subject = node_child(node_field(node_ancestor(extractor, 3), "condition"), 0);
    Str value = extract_value(extractor, (TSNode){0}, subject);
    for (size_t i = 0; i < labels.count && !expression_is_self(value); i++) {
        Str name = node_text(extractor, labels.items[i]);
        if (node_is(labels.items[i], "identifier"))
            extract_ref(extractor, REF_USE, str_format(extractor->arena, "%.*s.%.*s", STR_ARG(value), STR_ARG(name)),
                        node_line(labels.items[i]));
    }
}

static void act_catch(Extractor *extractor, TSNode node, const Rule *rule) {
    Str type = extract_instance(extractor, node_field(node, rule->type));
    extract_pattern(extractor, node_field(node, rule->name), type);
}

static void act_variadic_name(Extractor *extractor, TSNode node, const Rule *rule) {
    if (node_is(node_ancestor(extractor, 1), "spread_parameter")) act_parameter(extractor, node, rule);
}

static const Rule RULES[] = {
    {"class_declaration record_declaration enum_declaration", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"interface_declaration annotation_type_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"method_declaration constructor_declaration compact_constructor_declaration", act_define, SYMBOL_FUNCTION,
     .name = "name", .body = "body", .type = "type"},
    {"field_declaration constant_declaration local_variable_declaration", act_declaration, .name = "name",
     .type = "type", .value = "value"},
    {"enum_constant", act_define, SYMBOL_VARIABLE, .name = "name"},
    {"formal_parameter enhanced_for_statement resource", act_parameter, .name = "name", .type = "type"},
    {"inferred_parameters", .action = act_parameter},
    {"lambda_expression static_initializer block", act_closure, .name = "parameters"},
    {"method_invocation", act_call, .name = "name", .value = "object"},
    {"object_creation_expression", act_call, .name = "type"},
    {"explicit_constructor_invocation", act_constructor_call, .name = "constructor"},
    {"method_reference", .action = act_method_reference},
    {"superclass", .action = act_bases},
    {"type_list", .action = act_type_list},
    {"import_declaration", .action = act_import},
    {"package_declaration", act_package, .name = ">scoped_identifier identifier"},
    {"line_comment block_comment", .action = act_comment},
    {"class_body", .action = act_class_body},
    {"catch_formal_parameter", act_catch, .name = "name", .type = ">catch_type"},
    {"instanceof_expression", act_parameter, .name = "name", .type = "right"},
    {"variable_declarator", act_variadic_name, .name = "name"},
    {"type_parameter", act_type_parameter, .name = ">type_identifier", .type = ">type_bound"},
    {"identifier type_identifier", .action = act_name},
    {"field_access scoped_type_identifier scoped_identifier", .action = act_member},
    {"switch_label", .action = act_switch_label},
    {"element_value_pair", act_label, .name = "key"},
    {"labeled_statement break_statement continue_statement", act_label, .name = ">identifier"},
    {0},
};

const Language LANGUAGE_JAVA = {
    .version = 0,
    .name = "java",
    .family = "java",
    .extensions = "java",
    .grammar = tree_sitter_java,
    .rules = RULES,
    .web_rules = WEB_RULES_JAVA,
    .self_names = "this",
    .base_names = "super",
    .wrapper_types = "Object",
    .implicit_self = true,
    .overloads = true,
    .methods_apart = true,
    .global_objects = "java",
    .sealed_words = "private static",
    .typed_variables = true,
    .modules = MODULES_PACKAGE,
};
