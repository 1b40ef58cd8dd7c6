#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_zig(void);

/* The file of `@import("x")`, or "". */
static Str imported_file(const Extractor *extractor, TSNode value) {
    bool imports = node_is(value, "builtin_function") && str_is(node_text(extractor, node_child(value, 0)), "@import");
    return imports ? node_unquoted(extractor, node_child(node_child(value, 1), 0)) : S("");
}

/* Types and imports are constants like any other. */
static void act_constant(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode value = node_child(node, ts_node_named_child_count(node) - 1);
    bool member = node_is(value, "field_expression");
    Str file = imported_file(extractor, member ? node_field(value, "object") : value);
    if (!node_is(name, "identifier")) return;
    if (file.len) {
        extract_import(extractor, file, node_text(extractor, node_field(value, "member")), node_text(extractor, name),
                       node);
        extractor->skip_children = true;
    } else if (node_is(value, "struct_declaration enum_declaration union_declaration opaque_declaration")) {
        extract_define(extractor,
                       (Definition){SYMBOL_CLASS, node_text(extractor, name), .node = node, .name_node = name});
    } else {
        extract_variable(extractor, node, name, extract_value(extractor, node_field(node, rule->type), value));
    }
}

static const Rule RULES[] = {
    {"variable_declaration", act_constant, .name = "#0", .type = "type"},
    {"function_declaration", act_define, SYMBOL_FUNCTION, .name = "name", .body = "body", .type = "type"},
    {"test_declaration", act_define, SYMBOL_TEST, .name = ">string identifier", .body = ">block"},
    {"container_field", act_typed_field, .name = "name", .type = "type"},
    {"parameter", act_parameter, .name = "name", .type = "type"},
    {"payload", .action = act_parameter},
    {"call_expression", act_call, .name = "function"},
    {"comment", .action = act_comment},
    {"identifier", .action = act_name},
    {"field_expression", .action = act_member},
    {0},
};

const Language LANGUAGE_ZIG = {
    .version = 0,
    .name = "zig",
    .family = "zig",
    .extensions = "zig",
    .grammar = tree_sitter_zig,
    .rules = RULES,
    .self_names = "Self",
    .wrapper_types = "anytype",
    .constructors = "",
    .implicit_self = true,
    .modules = MODULES_INCLUDE,
};
