#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_solidity(void);

static uint32_t count_children(Extractor *extractor, TSNode node, const char *types) {
    NodeList children = node_children(extractor, node, NULL);
    uint32_t count = 0;
    for (size_t i = 0; i < children.count; i++) count += node_is(children.items[i], types);
    return count;
}

/* Its parameters are children of its own. A constructor, `receive` and `fallback` go by their keywords. */
static void act_function(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (ts_node_is_null(name)) name = ts_node_child(node, 0);
    TSNode body = node_field(node, rule->body);
    TSNode result = node_field(node_field(node_field(node, "return_type"), ">parameter"), "type");
    Symbol *symbol = extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_text(extractor, name),
                                                            .value = extract_instance(extractor, result),
                                                            .flags = ts_node_is_null(body) ? SYMBOL_DECLARATION : 0,
                                                            .node = node, .name_node = name, .body = body});
    if (!symbol) return;
    uint8_t arity = (uint8_t)MIN(count_children(extractor, node, "parameter") + 1, ARITY_MAX);
    symbol->arity = arity;
    /* After `using A for B`, a library's first argument stands before the dot. */
    symbol->takes = (ArityRange){(uint8_t)MAX(arity - 1, 1), arity};
}

static void act_solidity_call(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode callee = node_field(node, rule->name);
    TSNode inner = node_child(callee, 0);
    if (node_is(inner, "struct_expression")) callee = node_field(inner, "type"); /* to.call{value: 1}() */
    if (node_is(inner, "new_expression")) callee = node_field(inner, "name");
    if (ts_node_is_null(callee)) return;
    Outline *outline = extractor->outline;
    size_t before = outline->refs.count;
    extract_call(extractor, node_text(extractor, callee), node_last_line(callee));
    bool has_named_arguments = node_is(node_child(node_field(node, ">call_argument"), 0), "call_struct_argument");
    if (outline->refs.count > before && node_is(node, "call_expression") && !has_named_arguments)
        vec_last(&outline->refs)->arity = MIN(count_children(extractor, node, "call_argument") + 1, ARITY_MAX);
}

/* A contract's storage is part of its interface, so each variable is a symbol. */
static void act_state(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    Str value = extract_instance(extractor, node_field(node, rule->type));
    extract_define(extractor, (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value, .node = node,
                                           .name_node = name});
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    Str module = node_unquoted(extractor, node_field(node, rule->value));
    NodeList parts = node_children(extractor, node, NULL);
    NodeList names = node_children(extractor, node, "import_name");
    extractor->skip_children = true;
    if (!names.count) {
        Str alias = node_text(extractor, node_field(node, "alias"));
        extract_import(extractor, module, alias.len ? S("") : ALL_MEMBERS, alias, node);
    }
    size_t next = 0;
    for (size_t i = 0; i + 1 < parts.count && next < names.count; i++) {
        if (!ts_node_eq(parts.items[i], names.items[next])) continue;
        next++;
        TSNode after = parts.items[i + 1];
        bool is_alias = node_is(after, "identifier") && (next == names.count || !ts_node_eq(after, names.items[next]));
        Str name = node_text(extractor, parts.items[i]);
        extract_import(extractor, module, name, is_alias ? node_text(extractor, after) : name, node);
    }
}

static const Rule RULES[] = {
    {"contract_declaration library_declaration struct_declaration", act_define, SYMBOL_CLASS, .name = "name",
     .body = "body"},
    {"interface_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"enum_declaration user_defined_type_definition event_definition error_declaration", act_define, SYMBOL_TYPE,
     .name = "name", .body = "body"},
    {"function_definition modifier_definition constructor_definition fallback_receive_definition", act_function,
     .name = "name", .body = "body"},
    {"state_variable_declaration constant_variable_declaration", act_state, .name = "name", .type = "type"},
    {"struct_member", act_typed_field, .name = "name", .type = "type"},
    {"parameter variable_declaration", act_parameter, .name = "name", .type = "type"},
    {"call_expression", act_solidity_call, .name = "function"},
    {"emit_statement", act_solidity_call, .name = "name"},
    {"revert_statement", act_solidity_call, .name = "error"},
    {"modifier_invocation", act_call, .name = "#0"},
    {"inheritance_specifier", act_bases, .name = "ancestor"},
    {"import_directive", act_import, .value = "source"},
    {"comment", .action = act_comment},
    {"identifier", .action = act_name},
    {"member_expression", .action = act_member},
    {"event_parameter error_parameter call_struct_argument struct_field_assignment", act_label, .name = "name"},
    {"pragma_directive assembly_statement", .action = act_label},
    {0},
};

const Language LANGUAGE_SOLIDITY = {
    .version = 0,
    .name = "solidity",
    .family = "solidity",
    .extensions = "sol",
    .grammar = tree_sitter_solidity,
    .rules = RULES,
    .self_names = "this",
    .base_names = "super",
    .constructors = "constructor",
    .global_objects = "abi msg block tx",
    /* A library's functions can be members of these. */
    .wrapper_types = "address bytes bytes32 string uint uint256 int256 mapping",
    .implicit_self = true,
    .overloads = true,
    .reach = NAMES_FROM_ANYWHERE,
    .modules = MODULES_INCLUDE,
};
