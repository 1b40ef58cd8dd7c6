/* PowerShell ignores case, but a call is bound only where it is spelled as its definition is. */
#include "base/text/path.h"
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_powershell(void);

enum { LINKS_MAX = 8, WRAPPERS_MAX = 16, ELEMENTS_MAX = 4 };

static bool is_named(Str name, const char *words) {
    Str rest = str_from(words);
    for (Str word; str_next(&rest, ' ', &word);) {
        if (str_equal_caseless(name, word)) return true;
    }
    return false;
}

/* The grammar wraps a value in a node for each level of precedence. */
static TSNode unwrapped(TSNode node) {
    for (size_t i = 0; i < WRAPPERS_MAX && !ts_node_is_null(node) && ts_node_child_count(node) == 1; i++) {
        if (node_is(node, "variable command string_literal") || !ts_node_named_child_count(node)) break;
        node = node_child(node, 0);
    }
    return node;
}

/* `[Name]`. */
static Str type_of(Extractor *extractor, TSNode literal) { return extract_type(extractor, node_child(literal, 0)); }

static Str instance_of(Extractor *extractor, TSNode literal) {
    return extract_instance(extractor, node_child(literal, 0));
}

static Str expression_of(Extractor *extractor, TSNode node, size_t depth);

/* `$a.b`, `[A]::b`, and `[A]::new`, which is A. */
static Str member_of(Extractor *extractor, TSNode node, size_t depth) {
    Str receiver = expression_of(extractor, node_child(node, 0), depth + 1);
    TSNode name = node_child(node_field(node, ">member_name"), 0);
    if (!node_is(name, "simple_name")) return EXPRESSION_UNKNOWN;
    if (node_is(node_child(node, 0), "type_literal") && is_named(node_text(extractor, name), "new")) return receiver;
    return str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(node_text(extractor, name)));
}

static Str expression_of(Extractor *extractor, TSNode node, size_t depth) {
    if (depth == LINKS_MAX) return EXPRESSION_UNKNOWN;
    Str text = node_text(extractor, node);
    if (node_is(node, "variable") && expression_last_name(text).len == text.len) return text;
    if (node_is(node, "type_literal")) return type_of(extractor, node);
    if (node_is(node, "member_access")) return member_of(extractor, node, depth);
    if (!node_is(node, "invokation_expression")) return EXPRESSION_UNKNOWN;
    return expression_then(extractor->arena, member_of(extractor, node, depth), STEP_CALL);
}

static void act_invocation(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (!ts_node_is_null(name)) extract_ref(extractor, REF_CALL, member_of(extractor, node, 0), node_line(name));
}

static void act_type_name(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    /* Before "::" it is part of a call. */
    if (!node_is(node_ancestor(extractor, 1), "invokation_expression"))
        extract_ref(extractor, REF_USE, type_of(extractor, node), node_line(node));
}

/* `function global:Get-Thing` is Get-Thing. */
static void act_function(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    Str text = node_text(extractor, name);
    size_t colon = str_find_last(text, ':');
    extract_define(extractor,
                   (Definition){SYMBOL_FUNCTION, colon == STR_NONE ? text : str_skip(text, colon + 1), .node = node,
                                .value = instance_of(extractor, node_field(node, ">type_literal")), .name_node = name});
}

static void act_class(Extractor *extractor, TSNode node, const Rule *rule) {
    act_define(extractor, node, rule);
    for (uint32_t i = 1; i < LINKS_MAX && node_is(node_child(node, i), "simple_name"); i++)
        extract_ref(extractor, REF_BASE, node_text(extractor, node_child(node, i)), node_line(node));
}

static void act_typed_variable(Extractor *extractor, TSNode node, const Rule *rule) {
    Str name = node_text(extractor, node_field(node, rule->name));
    TSNode type = node_field(node, ">type_literal");
    NodeList attributes = node_children(extractor, node_field(node, ">attribute_list"), NULL);
    if (attributes.count) type = node_field(*vec_last(&attributes), ">type_literal");
    if (node_is(node, "class_property_definition")) {
        extract_field(extractor, str_skip(name, strlen("$")), instance_of(extractor, type));
    } else {
        extract_local(extractor, name, instance_of(extractor, type), 0);
    }
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = unwrapped(node_field(node, rule->name));
    if (!node_is(name, "variable")) return;
    Str value = expression_of(extractor, unwrapped(node_field(node, rule->value)), 0);
    if (str_starts(value, S("$"))) value = EXPRESSION_UNKNOWN;
    extract_local(extractor, node_text(extractor, name), value, ts_node_end_byte(node));
}

/* The folder is usually a variable, so the file is found by its name. */
static void add_import(Extractor *extractor, TSNode node, TSNode written) {
    Str path = str_replace_char(extractor->arena, node_unquoted(extractor, written), '\\', '/');
    if (str_find_char(path, '$') != STR_NONE) path = path_name(path);
    if (path.len && !strchr("$(", path.data[0])) extract_import(extractor, path, S(""), S(""), node);
}

/* The first after `skipped` that is no switch. */
static TSNode argument_of(TSNode command, size_t skipped) {
    TSNode elements = node_field(command, "command_elements");
    for (uint32_t i = 0; i < 2 * ELEMENTS_MAX; i++) {
        TSNode element = node_child(elements, i);
        if (node_is(element, "command_argument_sep command_parameter")) continue;
        if (!skipped--) return unwrapped(element);
    }
    return (TSNode){0};
}

static void act_command(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode word = node_field(node, rule->name);
    Str name = node_text(extractor, word);
    TSNode first = argument_of(node, 0);
    if (str_is(node_text(extractor, node_field(node, ">command_invokation_operator")), ".")) {
        add_import(extractor, node, word);
    } else if (is_named(name, "Import-Module")) {
        add_import(extractor, node, first);
    } else if (is_named(name, "using")) {
        if (is_named(node_text(extractor, first), "module")) add_import(extractor, node, argument_of(node, 1));
    } else if (is_named(name, "Describe Context It") && node_is(first, "string_literal")) {
        extract_define(extractor, (Definition){SYMBOL_TEST, node_unquoted(extractor, first), .node = node});
    } else if (name.len && ascii_is_alpha(name.data[0]) && expression_last_name(name).len == name.len) {
        extract_ref(extractor, REF_CALL, name, node_line(word));
    }
}

/* The grammar does not take `$PSScriptRoot/a.psm1` as an argument, but it does take a relative path. */
static void mask_script_root(char *bytes, size_t len) {
    Str root = S(" $PSScriptRoot");
    for (size_t at = 0; at + root.len < len; at++) {
        if (bytes[at] != ' ' || !str_equal_caseless((Str){bytes + at, root.len}, root)) continue;
        if (bytes[at + root.len] != '/' && bytes[at + root.len] != '\\') continue;
        memset(bytes + at, ' ', root.len);
        bytes[at + root.len - 1] = '.';
    }
}

static const Rule RULES[] = {
    {"function_statement", act_function, .name = ">function_name"},
    {"class_method_definition", act_function, .name = ">simple_name"},
    {"class_statement", act_class, SYMBOL_CLASS, .name = "#0"},
    {"enum_statement", act_define, SYMBOL_TYPE, .name = "#0"},
    {"class_property_definition class_method_parameter script_parameter", act_typed_variable, .name = ">variable"},
    {"assignment_expression", act_assignment, .name = "#0", .value = "value"},
    {"invokation_expression", act_invocation, .name = ">member_name"},
    {"command", act_command, .name = "command_name"},
    {"type_literal", .action = act_type_name},
    {"comment", .action = act_comment},
    {0},
};

const Language LANGUAGE_POWERSHELL = {
    .version = 0,
    .name = "powershell",
    .line_comment = "#",
    .family = "powershell",
    .extensions = "ps1 psm1",
    .interpreters = "pwsh",
    .grammar = tree_sitter_powershell,
    .rules = RULES,
    .mask = mask_script_root,
    .self_names = "$this",
    .wrapper_types = "object psobject PSObject",
    .reach = NAMES_FROM_ANYWHERE,
    .modules = MODULES_INCLUDE,
};
