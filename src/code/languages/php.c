#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_php(void);

static Str with_dots(Arena *arena, Str prefix, Str path) {
    Buf out = {0};
    Str rest = str_format(arena, "%.*s\\%.*s", STR_ARG(prefix), STR_ARG(path));
    for (Str part; str_next(&rest, '\\', &part);) {
        if (part.len) buf_format(&out, "%s%.*s", out.len ? "." : "", STR_ARG(part));
    }
    return buf_finish(&out, arena);
}

static void act_use(Extractor *extractor, TSNode node, const Rule *rule) {
    bool grouped = node_is(node_ancestor(extractor, 1), "namespace_use_group");
    Str prefix = grouped ? node_text(extractor, node_child(node_ancestor(extractor, 2), 0)) : S("");
    Str path = with_dots(extractor->arena, prefix, node_text(extractor, node_field(node, rule->name)));
    extract_import_path(extractor, path, node_text(extractor, node_field(node, "alias")), node);
}

static void add_field(Extractor *extractor, TSNode variable, TSNode type) {
    extract_field(extractor, str_skip(node_text(extractor, variable), 1), extract_instance(extractor, type));
}

static void act_property(Extractor *extractor, TSNode node, const Rule *rule) {
    add_field(extractor, node_field(node, rule->name), node_field(node_ancestor(extractor, 1), rule->type));
}

/* A constructor's parameter that is a property too. */
static void act_promoted(Extractor *extractor, TSNode node, const Rule *rule) {
    act_parameter(extractor, node, rule);
    add_field(extractor, node_field(node, rule->name), node_field(node, rule->type));
}

static void act_function_call(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!node_is(node_field(node, rule->name), "variable_name")) act_call(extractor, node, rule);
}

/* A file's first namespace stands for all of it. Later ones are beside it, not inside. */
static void act_namespace(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!extractor->outline->symbols.items[0].value.len) act_package(extractor, node, rule);
}

/* The grammar has one node for the names of variables, members, namespaces, types and constants. */
static void act_type_or_constant(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode parent = node_ancestor(extractor, 1);
    bool is_label = node_is(parent, "argument") && ts_node_eq(node, node_field(parent, "name"));
    bool is_other = node_is(parent, "variable_name namespace_name namespace_use_clause member_access_expression "
                                    "nullsafe_member_access_expression");
    if (!is_label && !is_other && !str_is(node_text(extractor, node), "class")) act_name(extractor, node, rule);
}

/* `[$this, 'save']` and `[Store::class, 'save']` are callbacks. */
static void act_array(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode method = node_child(node_child(node, 1), 0);
    if (ts_node_named_child_count(node) != 2 || !node_is(method, "string encapsed_string")) return;
    Str receiver = node_text(extractor, node_child(node, 0));
    if (str_ends(receiver, S("::class"))) {
        receiver =
            expression_from_type(extractor->arena, str_slice(receiver, 0, receiver.len - strlen("::class")), NULL);
    } else if (!str_is(receiver, "$this")) {
        return;
    }
    Str name = node_unquoted(extractor, method);
    extract_ref(extractor, REF_USE, str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(name)),
                node_line(method));
}

static void act_anonymous_class(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    extract_anonymous_class(extractor, node);
}

static const Rule RULES[] = {
    {"class_declaration enum_declaration", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"interface_declaration trait_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"function_definition method_declaration", act_define, SYMBOL_FUNCTION, .name = "name", .body = "body",
     .type = "return_type"},
    {"const_element enum_case", act_define, SYMBOL_VARIABLE, .name = ">name"},
    {"property_element", act_property, .name = "name", .type = "type"},
    {"simple_parameter", act_parameter, .name = "name", .type = "type"},
    {"property_promotion_parameter", act_promoted, .name = "name", .type = "type"},
    {"assignment_expression", act_variable, .name = "left", .value = "right"},
    {"anonymous_function arrow_function", .action = act_closure},
    {"function_call_expression", act_function_call, .name = "function"},
    {"member_call_expression nullsafe_member_call_expression", act_call, .name = "name", .value = "object"},
    {"scoped_call_expression", act_call, .name = "name", .value = "scope"},
    {"object_creation_expression", act_call, .name = ">name qualified_name"},
    {"base_clause class_interface_clause use_declaration", .action = act_bases},
    {"namespace_use_clause", act_use, .name = "#0"},
    {"namespace_definition", act_namespace, .name = "name"},
    {"comment", .action = act_comment},
    {"anonymous_class", .action = act_anonymous_class},
    {"name", .action = act_type_or_constant},
    {"array_creation_expression", .action = act_array},
    {0},
};

const Language LANGUAGE_PHP = {
    .version = 0,
    .name = "php",
    .family = "php",
    .extensions = "php",
    .interpreters = "php",
    .grammar = tree_sitter_php,
    .rules = RULES,
    .web_rules = WEB_RULES_PHP,
    .self_names = "$this self static",
    .base_names = "parent",
    .wrapper_types = "mixed object",
    .constructors = "__construct",
    .outer_packages_visible = true,
    .builtin_types = "string",
    .sealed_words = "private",
    .arrow_is_member = true,
    .modules = MODULES_PACKAGE,
};
