#include "base/text/path.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_go(void);

static void act_method(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode result = node_field(node, rule->type);
    /* Of several results the first is the one that calls are chained on. */
    if (node_is(result, "parameter_list")) result = node_field(node_child(result, 0), "type");
    TSNode body = node_field(node, rule->body);
    TSNode parameters = node_field(node, "parameters");
    Symbol *symbol = extract_define(
        extractor,
        (Definition){.kind = SYMBOL_FUNCTION,
                     .name = node_text(extractor, name),
                     .owner = extract_type(extractor, node_field(node_child(node_field(node, "receiver"), 0), "type")),
                     .value = extract_instance(extractor, result),
                     .flags = ts_node_is_null(body) ? SYMBOL_DECLARATION : 0,
                     .node = node,
                     .name_node = name,
                     .body = body,
                     .parameters = parameters});
    if (symbol && symbol->kind == SYMBOL_METHOD)
        symbol->shape = extract_shape(extractor, node_field(node, rule->type), extract_shape(extractor, parameters, 0));
}

static void act_type(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node, "type");
    Rule specific = *rule;
    if (node_is(type, "struct_type")) specific.kind = SYMBOL_CLASS;
    if (node_is(type, "interface_type")) specific.kind = SYMBOL_INTERFACE;
    act_define(extractor, node, &specific);
}

/* A field with no name embeds its type, and is named after it. */
static void act_field(Extractor *extractor, TSNode node, const Rule *rule) {
    if (extract_in_code(extractor) || !symbol_is_type(extract_enclosing(extractor)->kind)) return;
    TSNode type = node_field(node, rule->type);
    NodeList names = node_children(extractor, node, rule->name);
    if (!names.count) {
        Str embedded = extract_type(extractor, type);
        extract_ref(extractor, REF_BASE, embedded, node_line(node));
        extract_field(extractor, expression_last_name(embedded), extract_instance(extractor, type));
    }
    for (size_t i = 0; i < names.count; i++) {
        extract_field(extractor, node_text(extractor, names.items[i]), extract_instance(extractor, type));
    }
}

static void act_embedded_interface(Extractor *extractor, TSNode node, const Rule *rule) {
    if (node_is(node_ancestor(extractor, 1), "interface_type")) act_bases(extractor, node, rule);
}

/* `a, b := f()` and `var a, b T = x, y`. */
static void act_variables(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode left = node_field(node, rule->name);
    NodeList names = node_is(left, "expression_list") ? node_children(extractor, left, NULL)
                                                      : node_children(extractor, node, rule->name);
    NodeList values = node_children(extractor, node_field(node, rule->value), NULL);
    for (size_t i = 0; i < names.count; i++) {
        TSNode value = i < values.count ? values.items[i] : (TSNode){0};
        extract_variable(extractor, node, names.items[i],
                         extract_value(extractor, node_field(node, rule->type), value));
    }
}

/* `for i, item := range items` */
static void act_range(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList names = node_children(extractor, node_field(node, rule->name), NULL);
    Str items = extract_value(extractor, (TSNode){0}, node_field(node, rule->value));
    for (size_t i = 0; i < names.count; i++) {
        extract_local(extractor, node_text(extractor, names.items[i]),
                      i == 1 ? expression_then(extractor->arena, items, STEP_ITEM_OF) : EXPRESSION_UNKNOWN,
                      ts_node_end_byte(node));
    }
}

static void act_literal(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node, rule->type);
    if (node_is(type, "type_identifier qualified_type generic_type")) {
        extract_ref(extractor, REF_CALL, extract_type(extractor, type), node_line(node));
    }
}

/* By convention a package is named after the last part of its path that is not a major version. */
static Str package_name(Str path) {
    Str name = path_name(path);
    int64_t version;
    if (str_starts(name, S("v")) && str_to_int(str_skip(name, 1), &version)) name = path_name(path_parent(path));
    if (str_starts(name, S("go-"))) name = str_skip(name, strlen("go-"));
    return str_slice(name, 0, str_find_char(name, '.'));
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    Str path = node_unquoted(extractor, node_field(node, rule->value));
    Str alias = node_text(extractor, node_field(node, rule->name));
    if (str_is(alias, ".")) {
        extract_import(extractor, path, ALL_MEMBERS, S(""), node);
    } else {
        extract_import(extractor, path, S(""), alias.len ? alias : package_name(path), node);
    }
}

/* The key in `T{Name: x}` is a field, and in a map or a slice a value. */
static void act_keyed_element(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node_ancestor(extractor, 2), "type");
    bool is_plain = node_is(node_child(node_field(node, rule->name), 0), "identifier");
    if (is_plain && !node_is(type, "map_type slice_type array_type implicit_length_array_type"))
        act_label(extractor, node, rule);
}

static const Rule RULES[] = {
    {"function_declaration method_declaration method_elem", act_method, .name = "name", .body = "body",
     .type = "result"},
    {"type_spec", act_type, SYMBOL_TYPE, .name = "name"},
    {"type_alias", act_define, SYMBOL_TYPE, .name = "name", .type = "type"},
    {"field_declaration", act_field, .name = "name", .type = "type"},
    {"type_elem", .action = act_embedded_interface},
    {"const_spec var_spec", act_variables, .name = "name", .type = "type", .value = "value"},
    {"short_var_declaration", act_variables, .name = "left", .value = "right"},
    {"parameter_declaration", act_parameter, .name = "name", .type = "type"},
    {"variadic_parameter_declaration", act_parameter, .name = "name"},
    {"range_clause", act_range, .name = "left", .value = "right"},
    {"type_switch_statement", act_parameter, .name = "alias"},
    {"func_literal function_type for_statement if_statement block expression_case type_case "
     "communication_case default_case",
     .action = act_closure},
    {"call_expression", act_call, .name = "function"},
    {"composite_literal", act_literal, .type = "type"},
    {"import_spec", act_import, .name = "name", .value = "path"},
    {"comment", .action = act_comment},
    {"receive_statement", act_parameter, .name = "left"},
    {"type_parameter_declaration", act_type_parameter, .name = "name"},
    {"identifier type_identifier", .action = act_name},
    {"selector_expression qualified_type", .action = act_member},
    {"keyed_element", act_keyed_element, .name = "#0"},
    {0},
};

const Language LANGUAGE_GO = {
    .version = 0,
    .name = "go",
    .family = "go",
    .extensions = "go",
    .grammar = tree_sitter_go,
    .rules = RULES,
    .web_rules = WEB_RULES_GO,
    .wrapper_types = "any interface struct",
    .constructors = "",
    .structural = true,
    .embeds = true,
    .reach = NAMES_FROM_DIRECTORY,
    .builtin_types = "string map error",
    .only_structural = true,
    .typed_variables = true,
    .entry_points = "init",
    .modules = MODULES_GO,
};
