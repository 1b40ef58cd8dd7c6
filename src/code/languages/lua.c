/* A table that starts empty at the top of a file is taken for a class, and the one that the file returns for its
 * export. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_lua(void);

static void define_function(Extractor *extractor, TSNode node, TSNode target, TSNode function) {
    bool member = node_is(target, "dot_index_expression method_index_expression");
    TSNode name = member ? node_child(target, 1) : target;
    if (!node_is(name, "identifier")) return;
    extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_text(extractor, name),
                                           .owner = member ? extract_type(extractor, node_child(target, 0)) : S(""),
                                           .node = node, .name_node = name, .body = node_field(function, "body")});
}

static void act_function(Extractor *extractor, TSNode node, const Rule *rule) {
    define_function(extractor, node, node_field(node, rule->name), node);
}

static void act_field(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode value = node_field(node, rule->value);
    if (node_is(value, "function_definition")) define_function(extractor, node, node_field(node, rule->name), value);
    if (!str_starts(node_text(extractor, node), S("["))) act_label(extractor, node, rule);
}

static bool take_require(Extractor *extractor, TSNode call, Str alias) {
    TSNode argument = node_child(node_field(call, "arguments"), 0);
    if (!node_is(call, "function_call") || !str_is(node_text(extractor, node_field(call, "name")), "require") ||
        !node_is(argument, "string"))
        return false;
    Str path = str_replace_char(extractor->arena, node_unquoted(extractor, argument), '.', '/');
    extract_import(extractor, str_format(extractor->arena, "%.*s.lua", STR_ARG(path)), S(""), alias, call);
    return true;
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode target = node_child(node_field(node, rule->name), 0);
    TSNode value = node_child(node_field(node, rule->value), 0);
    Str name = node_text(extractor, target);
    Str text = node_text(extractor, value);
    if (node_is(value, "function_definition")) {
        define_function(extractor, node, target, value);
    } else if (!node_is(target, "identifier")) {
        return;
    } else if (take_require(extractor, value, name)) {
        extractor->skip_children = true;
    } else if (!extract_in_code(extractor) && (str_is(text, "{}") || str_starts(text, S("setmetatable")))) {
        extract_define(extractor, (Definition){SYMBOL_CLASS, name, .node = node});
    } else {
        extract_variable(extractor, node, target, extract_value(extractor, (TSNode){0}, value));
    }
}

static void act_lua_call(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (take_require(extractor, node, S("")) || ts_node_is_null(name)) return;
    Str code = node_text(extractor, name);
    extract_claim(extractor, str_skip(code, code.len - 1));
    extract_call(extractor, str_replace_char(extractor->arena, str_skip(code, code.len - MIN(code.len, 200)), ':', '.'),
                 node_last_line(name));
}

static void act_return(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode value = node_child(node_field(node, rule->value), 0);
    if (node_is(node_ancestor(extractor, 1), "chunk") && node_is(value, "identifier"))
        extract_default_export(extractor, node_text(extractor, value), node);
}

static void act_loop_variables(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!node_is(node_ancestor(extractor, 1), "assignment_statement")) act_parameter(extractor, node, rule);
}

static const Rule RULES[] = {
    {"function_declaration", act_function, .name = "name"},
    {"assignment_statement", act_assignment, .name = "#0", .value = ">expression_list"},
    {"field", act_field, .name = "name", .value = "value"},
    {"function_definition", .action = act_closure},
    {"parameters", .action = act_parameter},
    {"function_call", act_lua_call, .name = "name"},
    {"return_statement", act_return, .value = "#0"},
    {"comment", .action = act_comment},
    {"variable_list for_numeric_clause", act_loop_variables, .name = "name"},
    {"identifier", .action = act_name},
    {"dot_index_expression", .action = act_member},
    {0},
};

const Language LANGUAGE_LUA = {
    .version = 0,
    .name = "lua",
    .line_comment = "--",
    .family = "lua",
    .extensions = "lua",
    .interpreters = "lua luajit",
    .grammar = tree_sitter_lua,
    .rules = RULES,
    .self_names = "self",
    .constructors = "",
    .package_files = "init",
    .modules = MODULES_INCLUDE,
};
