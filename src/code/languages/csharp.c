#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_c_sharp(void);

static void act_declaration(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList parts = node_children(extractor, node, NULL);
    TSNode whole = node_ancestor(extractor, 1);
    for (size_t i = 0; i < parts.count; i++) {
        if (!node_is(parts.items[i], "variable_declarator")) continue;
        Str value = extract_value(extractor, node_field(node, rule->type), node_child(parts.items[i], 1));
        extract_variable(extractor, node_is(whole, "field_declaration") ? whole : node,
                         node_field(parts.items[i], rule->name), value);
    }
}

/* A property is a member to search for, and a value to call methods on. */
static void act_property(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    Str value = extract_instance(extractor, node_field(node, rule->type));
    extract_define(extractor, (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value, .node = node,
                                           .name_node = name});
}

static void act_using(Extractor *extractor, TSNode node, const Rule *rule) {
    Str alias = node_text(extractor, node_field(node, rule->name));
    Str path = node_text(extractor, node_child(node, alias.len ? 1 : 0));
    extractor->skip_children = true;
    if (alias.len) {
        extract_import_path(extractor, path, alias, node);
    } else {
        extract_import(extractor, path, ALL_MEMBERS, S(""), node);
    }
}

/* A file's first namespace stands for all of it. */
static void act_namespace(Extractor *extractor, TSNode node, const Rule *rule) {
    bool nested = node_is(node_ancestor(extractor, 1), "declaration_list");
    if (nested || !extractor->outline->symbols.items[0].value.len) act_package(extractor, node, rule);
}

/* `[Cached]` is the class CachedAttribute. */
static void act_attribute_name(Extractor *extractor, TSNode node, const Rule *rule) {
    Str name = node_text(extractor, node_field(node, rule->name));
    extract_ref(extractor, REF_USE, str_format(extractor->arena, "%.*sAttribute", STR_ARG(name)), node_line(node));
}

/* `new T { Name = x }` sets a member of T. */
static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (!node_is(node_ancestor(extractor, 1), "initializer_expression") || !node_is(name, "identifier")) return;
    Str object = extract_instance(extractor, node_field(node_ancestor(extractor, 2), "type"));
    if (!object.len) object = EXPRESSION_UNKNOWN;
    Str member = node_text(extractor, name);
    extract_ref(extractor, REF_USE, str_format(extractor->arena, "%.*s.%.*s", STR_ARG(object), STR_ARG(member)),
                node_line(name));
    extract_claim(extractor, member);
}

static void act_lambda_parameter(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    extract_local(extractor, node_text(extractor, node), EXPRESSION_UNKNOWN, 0);
}

static const Rule RULES[] = {
    {"class_declaration struct_declaration record_declaration", act_define, SYMBOL_CLASS, .name = "name",
     .body = "body"},
    {"interface_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"enum_declaration delegate_declaration", act_define, SYMBOL_TYPE, .name = "name", .body = "body"},
    {"method_declaration constructor_declaration local_function_statement", act_define, SYMBOL_FUNCTION, .name = "name",
     .body = "body", .type = "returns"},
    {"property_declaration", act_property, .name = "name", .type = "type"},
    {"variable_declaration", act_declaration, .name = "name", .type = "type"},
    {"parameter declaration_pattern declaration_expression catch_declaration", act_parameter, .name = "name",
     .type = "type"},
    {"foreach_statement", act_parameter, .name = "left", .type = "type"},
    {"lambda_expression accessor_declaration block for_statement", .action = act_closure},
    {"invocation_expression", act_call, .name = "function"},
    {"object_creation_expression", act_call, .name = "type"},
    {"base_list", .action = act_bases},
    {"using_directive", act_using, .name = "name"},
    {"namespace_declaration file_scoped_namespace_declaration", act_namespace, .name = "name"},
    {"comment", .action = act_comment},
    {"implicit_parameter", .action = act_lambda_parameter},
    {"type_parameter", act_type_parameter, .name = "name"},
    {"identifier", .action = act_name},
    {"member_access_expression conditional_access_expression qualified_name", .action = act_member},
    {"attribute", act_attribute_name, .name = "name"},
    {"assignment_expression", act_assignment, .name = "left"},
    {"argument attribute_argument enum_member_declaration", act_label, .name = "name"},
    {0},
};

const Language LANGUAGE_CSHARP = {
    .version = 0,
    .name = "csharp",
    .family = "csharp",
    .extensions = "cs",
    .grammar = tree_sitter_c_sharp,
    .rules = RULES,
    .web_rules = WEB_RULES_CSHARP,
    .self_names = "this",
    .base_names = "base",
    .wrapper_types = "object dynamic Nullable Task",
    .implicit_self = true,
    .overloads = true,
    .outer_packages_visible = true,
    .unresolved = UNRESOLVED_MAY_BE_MEMBER,
    .builtin_types = "string",
    .virtual_words = "virtual abstract override",
    .typed_variables = true,
    .modules = MODULES_PACKAGE,
};
