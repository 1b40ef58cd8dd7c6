/* JavaScript, and TypeScript and TSX, whose grammars extend it. */
#include "code/languages/markup.h"
#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static const char FUNCTIONS[] = "arrow_function function_expression generator_function";

/* The function or class that a value is, looking through brackets, casts and one wrapping call such as memo(). */
static TSNode defined_value(TSNode value, bool through_calls) {
    while (node_is(value, "parenthesized_expression as_expression satisfies_expression")) value = node_child(value, 0);
    if (through_calls && node_is(value, "call_expression")) value = node_child(node_field(value, "arguments"), 0);
    return node_is(value, FUNCTIONS) || node_is(value, "class") ? value : (TSNode){0};
}

/* Defines `name` if `value` is a function or a class. */
static bool define_value(Extractor *extractor, TSNode node, TSNode name, Str owner, TSNode value) {
    if (ts_node_is_null(value)) return false;
    /* Then its type says which parameters are optional. */
    bool is_typed = !ts_node_is_null(node_field(node, "type"));
    extract_define(extractor, (Definition){.kind = node_is(value, "class") ? SYMBOL_CLASS : SYMBOL_FUNCTION,
                                           .name = node_unquoted(extractor, name),
                                           .owner = owner,
                                           .value = extract_instance(extractor, node_field(value, "return_type")),
                                           .node = node,
                                           .name_node = name,
                                           .body = node_field(value, "body"),
                                           .parameters = node_field(value, is_typed ? NULL : "parameters")});
    return true;
}

/* The module of `require("x")`, or "". */
static Str required_module(const Extractor *extractor, TSNode value) {
    if (!node_is(value, "call_expression") || !str_is(node_text(extractor, node_field(value, "function")), "require"))
        return S("");
    TSNode argument = node_child(node_field(value, "arguments"), 0);
    return node_is(argument, "string") ? node_unquoted(extractor, argument) : S("");
}

static bool take_require(Extractor *extractor, TSNode target, TSNode value) {
    bool member = node_is(value, "member_expression");
    Str module = required_module(extractor, member ? node_field(value, "object") : value);
    if (!module.len) return false;
    if (node_is(target, "identifier")) {
        extract_import(extractor, module, node_text(extractor, node_field(value, "property")),
                       node_text(extractor, target), target);
    }
    NodeList parts = node_children(extractor, target, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        TSNode part = parts.items[i];
        bool renamed = node_is(part, "pair_pattern");
        extract_import(extractor, module, node_text(extractor, renamed ? node_field(part, "key") : part),
                       node_text(extractor, renamed ? node_field(part, "value") : part), part);
    }
    extractor->skip_children = true;
    return true;
}

/* In `const { a, b: c } = x`, a holds x.a and c holds x.b. */
static void take_members(Extractor *extractor, TSNode node, TSNode pattern, Str object) {
    NodeList parts = node_children(extractor, pattern, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        TSNode part = parts.items[i];
        bool renamed = node_is(part, "pair_pattern");
        TSNode key = renamed ? node_field(part, "key") : part;
        TSNode name = renamed ? node_field(part, "value") : part;
        if (node_is(key, "property_identifier shorthand_property_identifier_pattern") &&
            node_is(name, "identifier shorthand_property_identifier_pattern")) {
            Str member = str_format(extractor->arena, "%.*s.%.*s", STR_ARG(object), STR_ARG(node_text(extractor, key)));
            extract_ref(extractor, REF_USE, member, node_line(key));
            extract_local(extractor, node_text(extractor, name), member, ts_node_end_byte(node));
        } else {
            extract_pattern(extractor, renamed ? name : part, EXPRESSION_UNKNOWN);
        }
    }
}

static void act_declarator(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode value = node_field(node, rule->value);
    if (take_require(extractor, name, value)) return;
    if (node_is(name, "object_pattern") && extract_in_code(extractor)) {
        Str object = extract_value(extractor, node_field(node, rule->type), value);
        take_members(extractor, node, name, object.len <= EXPRESSION_BYTES_MAX ? object : EXPRESSION_UNKNOWN);
        return;
    }
    bool named = !node_is(name, "object_pattern array_pattern computed_property_name");
    if (!named || !define_value(extractor, node, name, S(""), defined_value(value, !extract_in_code(extractor)))) {
        act_variable(extractor, node, rule);
    }
}

/* Marks the symbol that was added after the first `count`, if there is one. Callbacks that are handed to a call share
 * a few names, such as `next` and `error`, so a use of the name in another file says nothing about them. */
static void mark_property(Extractor *extractor, size_t count) {
    if (extractor->outline->symbols.count == count) return;
    bool handed_over = node_is(node_ancestor(extractor, 2), "arguments pair");
    extract_enclosing(extractor)->flags |= SYMBOL_PROPERTY | (handed_over ? SYMBOL_FILE_LOCAL : 0);
}

/* As in `export default { methods: { save() {} } }`. */
static void mark_if_loose(Extractor *extractor, size_t count) {
    Symbol *symbol = extract_enclosing(extractor);
    if (extractor->outline->symbols.count > count && !symbol->parent) symbol->flags |= SYMBOL_LOOSE_MEMBER;
}

static void act_method(Extractor *extractor, TSNode node, const Rule *rule) {
    bool is_property = extract_in_code(extractor);
    size_t count = extractor->outline->symbols.count;
    act_define(extractor, node, rule);
    if (is_property) {
        mark_property(extractor, count);
    } else {
        mark_if_loose(extractor, count);
    }
}

static void act_pair(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode value = defined_value(node_field(node, rule->value), false);
    /* Inside a function, a one-line callback reads better as part of it. */
    bool is_property = extract_in_code(extractor);
    if (is_property && node_line(node) == node_last_line(node)) return;
    size_t count = extractor->outline->symbols.count;
    define_value(extractor, node, node_field(node, rule->name), S(""), value);
    if (is_property) {
        mark_property(extractor, count);
    } else {
        mark_if_loose(extractor, count);
    }
}

static void export_default(Extractor *extractor, TSNode node, TSNode value) {
    TSNode function = defined_value(value, false);
    TSNode name = node_is(value, "identifier") ? value : node_field(value, "name");
    Str text = ts_node_is_null(name) ? S("default") : node_text(extractor, name);
    if (!ts_node_is_null(name)) extract_default_export(extractor, text, node);
    if (ts_node_is_null(function)) return;
    extract_define(extractor, (Definition){node_is(function, "class") ? SYMBOL_CLASS : SYMBOL_FUNCTION, text,
                                           .node = node, .body = node_field(function, "body")});
}

/* `A.prototype.m = function`, `exports.f = function`, `module.exports = ...` and `this.x = value`. */
static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode target = node_field(node, rule->name);
    TSNode value = node_field(node, rule->value);
    if (node_is(target, "identifier") && extract_is_local(extractor, node_text(extractor, target)))
        act_variable(extractor, node, rule);
    if (!node_is(target, "member_expression")) return;
    Str object = node_text(extractor, node_field(target, "object"));
    TSNode name = node_field(target, "property");
    if (str_is(node_text(extractor, target), "module.exports")) {
        export_default(extractor, node, value);
    } else if (str_is(object, "this")) {
        Str held = extract_value(extractor, (TSNode){0}, value);
        if (!str_among(held, "null undefined")) extract_field(extractor, node_text(extractor, name), held);
    } else if (!extract_in_code(extractor) || str_ends(object, S(".prototype"))) {
        if (str_ends(object, S(".prototype"))) object.len -= strlen(".prototype");
        Str owner =
            str_among(object, "exports module.exports") ? S("") : expression_from_type(extractor->arena, object, NULL);
        define_value(extractor, node, name, owner, defined_value(value, false));
    } else if (node_is(node_field(target, "object"), "identifier") && node_line(node) < node_last_line(node)) {
        /* A plugin adds its methods from inside a function: `proto.format = function () {...}`. */
        size_t count = extractor->outline->symbols.count;
        define_value(extractor, node, name, object, defined_value(value, false));
        mark_property(extractor, count);
    }
}

static void take_specifiers(Extractor *extractor, Str module, TSNode list) {
    NodeList items = node_children(extractor, list, NULL);
    for (size_t i = 0; i < items.count; i++) {
        Str name = node_text(extractor, node_field(items.items[i], "name"));
        Str alias = node_text(extractor, node_field(items.items[i], "alias"));
        if (alias.len) extract_claim(extractor, alias);
        if (module.len || alias.len)
            extract_import(extractor, module.len ? module : THIS_MODULE, name, alias.len ? alias : name,
                           items.items[i]);
    }
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    Str module = node_unquoted(extractor, node_field(node, rule->value));
    TSNode clause = node_child(node, 0);
    NodeList parts = node_children(extractor, node_is(clause, "import_clause") ? clause : (TSNode){0}, NULL);
    if (!parts.count) extract_import(extractor, module, S(""), S(""), node);
    for (size_t i = 0; i < parts.count; i++) {
        TSNode part = parts.items[i];
        if (node_is(part, "identifier"))
            extract_import(extractor, module, DEFAULT_EXPORT, node_text(extractor, part), part);
        if (node_is(part, "namespace_import"))
            extract_import(extractor, module, S(""), node_text(extractor, node_child(part, 0)), part);
        if (node_is(part, "named_imports")) take_specifiers(extractor, module, part);
    }
    extractor->skip_children = true;
}

static void act_export(Extractor *extractor, TSNode node, const Rule *rule) {
    Str module = node_unquoted(extractor, node_field(node, rule->value));
    TSNode first = node_child(node, 0);
    TSNode value = node_field(node, "value");
    if (node_is(first, "export_clause")) {
        take_specifiers(extractor, module, first);
    } else if (node_is(first, "namespace_export")) {
        extract_import(extractor, module, S(""), node_text(extractor, node_child(first, 0)), node);
    } else if (module.len) {
        extract_import(extractor, module, ALL_MEMBERS, S(""), node);
    } else if (!ts_node_is_null(value)) {
        export_default(extractor, node, value);
    } else if (str_starts(node_text(extractor, node), S("export default"))) {
        extract_default_export(extractor, node_text(extractor, node_field(node_field(node, "declaration"), "name")),
                               node);
    }
}

/* `it("does this", () => ...)` is a test of that name. */
static void act_call_or_test(Extractor *extractor, TSNode node, const Rule *rule) {
    Str callee = expression_first_name(node_text(extractor, node_field(node, rule->name)));
    TSNode first = node_child(node_field(node, "arguments"), 0);
    if (str_among(node_text(extractor, node_field(node, rule->name)), "import require") && node_is(first, "string"))
        extract_import(extractor, node_unquoted(extractor, first), S(""), S(""), node);
    if (str_among(callee, "describe it test suite")) {
        TSNode arguments = node_field(node, "arguments");
        TSNode title = node_child(arguments, 0);
        TSNode function = node_child(arguments, 1);
        if (node_is(title, "string template_string") && node_is(function, FUNCTIONS)) {
            extract_define(extractor, (Definition){SYMBOL_TEST, node_unquoted(extractor, title), .node = node,
                                                   .name_node = title, .body = node_field(function, "body")});
            return;
        }
    }
    act_call(extractor, node, rule);
}

/* <Button> calls the component; <div> calls nothing. */
static void act_element(Extractor *extractor, TSNode node, const Rule *rule) {
    Str name = expression_last_name(node_text(extractor, node_field(node, rule->name)));
    if (name.len && ascii_is_upper(name.data[0])) {
        act_call(extractor, node, rule);
    } else {
        act_label(extractor, node, rule);
    }
}

/* `constructor(private db: Db)` declares a field too. */
static void act_typed_parameter(Extractor *extractor, TSNode node, const Rule *rule) {
    act_parameter(extractor, node, rule);
    if (node_is(node_child(node, 0), "accessibility_modifier") ||
        str_starts(node_text(extractor, node), S("readonly "))) {
        act_typed_field(extractor, node, rule);
    }
}

/* A member of an interface, but not of a type written in passing. */
static void act_signature(Extractor *extractor, TSNode node, const Rule *rule) {
    if (extract_in_code(extractor) || !symbol_has_members(extract_enclosing(extractor)->kind)) return;
    if (rule->body) {
        act_define(extractor, node, rule);
    } else {
        act_typed_field(extractor, node, rule);
    }
}

/* A class that is a value. One that a variable or an export names has been defined already. */
static void act_class_value(Extractor *extractor, TSNode node, const Rule *rule) {
    act_label(extractor, node, rule);
    bool is_named = extract_enclosing(extractor)->kind == SYMBOL_CLASS && !extract_in_code(extractor) &&
                    extract_enclosing(extractor)->end_line == node_last_line(node);
    if (!is_named) extract_anonymous_class(extractor, node);
}

static void act_function_value(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_claim(extractor, node_text(extractor, node_field(node, "name")));
    act_closure(extractor, node, rule);
}

static void act_nothing(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)extractor;
    (void)node;
    (void)rule;
}

static const Rule JAVASCRIPT_RULES[] = {
    {"class_declaration abstract_class_declaration", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"function_declaration generator_function_declaration function_signature", act_define, SYMBOL_FUNCTION,
     .name = "name", .body = "body", .type = "return_type"},
    {"method_definition", act_method, SYMBOL_FUNCTION, .name = "name", .body = "body", .type = "return_type"},
    {"variable_declarator public_field_definition", act_declarator, .name = "name", .type = "type", .value = "value"},
    {"field_definition", act_declarator, .name = "property", .value = "value"},
    {"pair", act_pair, .name = "key", .value = "value"},
    {"assignment_expression", act_assignment, .name = "left", .value = "right"},
    {"call_expression", act_call_or_test, .name = "function"},
    {"new_expression", act_call, .name = "constructor"},
    {"jsx_opening_element jsx_self_closing_element", act_element, .name = "name"},
    {"class_heritage implements_clause extends_type_clause", .action = act_bases},
    {"import_statement", act_import, .value = "source"},
    {"export_statement", act_export, .value = "source"},
    {FUNCTIONS, act_function_value, .name = "parameter"},
    {"formal_parameters", .action = act_parameter},
    {"for_in_statement", act_parameter, .name = "left"},
    {"decorator", .action = act_decorator},
    {"comment", .action = act_comment},
    {"class", act_class_value, .name = "name"},
    {"catch_clause", act_parameter, .name = "parameter"},
    {"identifier type_identifier shorthand_property_identifier", .action = act_name},
    {"member_expression nested_type_identifier nested_identifier", .action = act_member},
    {"jsx_closing_element", .action = act_label},
    {0},
};

static const Rule TYPESCRIPT_RULES[] = {
    {"interface_declaration", act_define, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"enum_declaration", act_define, SYMBOL_TYPE, .name = "name", .body = "body"},
    {"type_alias_declaration", act_define, SYMBOL_TYPE, .name = "name", .type = "value"},
    {"internal_module module", act_define, SYMBOL_MODULE, .name = "name", .body = "body"},
    {"method_signature abstract_method_signature", act_signature, SYMBOL_FUNCTION, .name = "name", .body = "body",
     .type = "return_type"},
    {"property_signature", act_signature, .name = "name", .type = "type"},
    {"class_heritage", .action = act_nothing},
    {"extends_clause", act_bases, .name = "value"},
    {"required_parameter optional_parameter", act_typed_parameter, .name = "pattern", .type = "type"},
    {"function_type constructor_type", .action = act_closure},
    {"type_parameter mapped_type_clause", act_type_parameter, .name = "name", .type = "constraint"},
    {"infer_type", act_type_parameter, .name = "#0"},
    {"index_signature", act_label, .name = "name"},
    {0},
};

#define JAVASCRIPT_FAMILY                                                                                          \
    .family = "javascript", .self_names = "this", .base_names = "super", .constructors = "constructor",            \
    .wrapper_types =                                                                                               \
        "any unknown object Partial Readonly Required Pick Omit NonNullable ReturnType InstanceType typeof keyof", \
    .package_files = "index", .declaration_endings = "d.ts", .global_objects = "console window document process",  \
    .builtin_types = "string", .structural = true, .assigns_fields = true, .sealed_words = "private",              \
    .scripts_share_globals = true, .modules = MODULES_NODE, .web_rules = WEB_RULES_JAVASCRIPT

const Language LANGUAGE_JAVASCRIPT = {
    .version = 0,
    .name = "javascript",
    .extensions = "js jsx mjs cjs",
    .interpreters = "node",
    .grammar = tree_sitter_javascript,
    .rules = JAVASCRIPT_RULES,
    .loose_arguments = true,
    JAVASCRIPT_FAMILY,
};

/* An interface's call signatures need no semicolon between them, but the grammar takes the "<" that starts one for part
 * of the type that ends the last, and loses the rest of the file. This puts the semicolon in the indentation. */
static void separate_signatures(char *bytes, size_t len) {
    Str rest = {bytes, len};
    Str above = S("");
    for (Str line; str_next_line(&rest, &line);) {
        Str code = str_trim(line);
        if (!code.len || code.data[0] == '/' || code.data[0] == '*') continue;
        bool follows_type = str_ends(above, S(">")) && !str_ends(above, S("=>"));
        if (follows_type && code.data[0] == '<' && code.data > line.data &&
            (code.len == 1 || ascii_is_upper(code.data[1])))
            bytes[line.data - bytes] = ';';
        above = code;
    }
}

const Language LANGUAGE_TYPESCRIPT = {
    .version = 0,
    .name = "typescript",
    .extensions = "ts mts cts",
    .hollow = separate_signatures,
    .grammar = tree_sitter_typescript,
    .rules = TYPESCRIPT_RULES,
    .more_rules = JAVASCRIPT_RULES,
    JAVASCRIPT_FAMILY,
};

const Language LANGUAGE_COMPONENT = {
    .version = 0,
    .name = "component",
    .extensions = "vue svelte",
    .grammar = tree_sitter_typescript,
    .rules = TYPESCRIPT_RULES,
    .more_rules = JAVASCRIPT_RULES,
    .mask = markup_keep_scripts,
    .read_rest = markup_read,
    .loose_arguments = true,
    .file_is_component = true,
    JAVASCRIPT_FAMILY,
};

const Language LANGUAGE_TSX = {
    .version = 0,
    .name = "tsx",
    .extensions = "tsx",
    .grammar = tree_sitter_tsx,
    .rules = TYPESCRIPT_RULES,
    .more_rules = JAVASCRIPT_RULES,
    JAVASCRIPT_FAMILY,
};
