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

static const Rule RULES[] = {
    {"class_declaration record_declaration enum_declaration", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"interface_declaration annotation_type_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"method_declaration constructor_declaration compact_constructor_declaration", act_define, SYMBOL_FUNCTION,
     .name = "name", .body = "body", .type = "type"},
    {"field_declaration constant_declaration local_variable_declaration", act_declaration, .name = "name",
     .type = "type", .value = "value"},
    {"enum_constant", act_define, SYMBOL_VARIABLE, .name = "name"},
    {"formal_parameter enhanced_for_statement resource catch_formal_parameter", act_parameter, .name = "name",
     .type = "type"},
    {"inferred_parameters", .action = act_parameter},
    {"lambda_expression static_initializer", act_closure, .name = "parameters"},
    {"method_invocation", act_call, .name = "name", .value = "object"},
    {"object_creation_expression", act_call, .name = "type"},
    {"explicit_constructor_invocation", act_constructor_call, .name = "constructor"},
    {"method_reference", .action = act_method_reference},
    {"superclass", .action = act_bases},
    {"type_list", .action = act_type_list},
    {"import_declaration", .action = act_import},
    {"package_declaration", act_package, .name = ">scoped_identifier identifier"},
    {"line_comment block_comment", .action = act_comment},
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
    .modules = MODULES_PACKAGE,
};
