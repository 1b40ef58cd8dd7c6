#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_python(void);

static void take_docstring(Extractor *extractor, TSNode body) {
    TSNode statement = node_child(body, 0);
    if (node_is(statement, "comment")) {
        NodeList statements = node_children(extractor, body, NULL);
        if (statements.count) statement = statements.items[0];
    }
    TSNode string = node_child(statement, 0);
    if (!node_is(statement, "expression_statement") || !node_is(string, "string")) return;
    extract_enclosing(extractor)->doc = (Span){ts_node_start_byte(string), ts_node_end_byte(string)};
}

static void act_module(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    take_docstring(extractor, node);
}

static void act_definition(Extractor *extractor, TSNode node, const Rule *rule) {
    size_t before = extractor->outline->symbols.count;
    act_define(extractor, node, rule);
    if (extractor->outline->symbols.count == before) return;
    take_docstring(extractor, node_field(node, "body"));
    Symbol *symbol = extract_enclosing(extractor);
    /* A decorator may give it other parameters. */
    if (symbol->start_line < symbol->name_line) symbol->takes = (ArityRange){0};
    TSNode bases = node_field(node, "superclasses");
    size_t first_base = extractor->outline->refs.count;
    act_bases(extractor, bases, &(Rule){0});
    for (size_t i = first_base; i < extractor->outline->refs.count; i++) {
        if (str_is(expression_last_name(extractor->outline->refs.items[i].expression), "Protocol"))
            symbol->flags |= SYMBOL_STRUCTURAL;
    }
    /* An overload or a protocol's method: `def f(): ...` */
    if (rule->kind == SYMBOL_FUNCTION && str_is(node_text(extractor, node_field(node, "body")), "...")) {
        extract_enclosing(extractor)->flags |= SYMBOL_DECLARATION;
    }
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode target = node_field(node, rule->name);
    if (!node_is(target, "attribute")) {
        act_variable(extractor, node, rule);
    } else if (str_is(node_text(extractor, node_field(target, "object")), "self")) {
        Str value = extract_value(extractor, node_field(node, rule->type), node_field(node, rule->value));
        if (!str_is(value, "None"))
            extract_field(extractor, node_text(extractor, node_field(target, "attribute")), value);
    }
}

/* `with x as name` gives it what x.__enter__ returns. */
static void act_target(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_child(node, 0);
    TSNode statement = node_ancestor(extractor, 4);
    if (!extract_in_code(extractor) || !node_is(name, "identifier") || !node_is(statement, "with_statement")) {
        act_parameter(extractor, node, rule);
        return;
    }
    Str manager = extract_value(extractor, (TSNode){0}, node_child(node_ancestor(extractor, 1), 0));
    bool is_async = str_starts(node_text(extractor, statement), S("async"));
    Str value = str_format(extractor->arena, "%.*s.__%senter__()", STR_ARG(manager), is_async ? "a" : "");
    extract_local(extractor, node_text(extractor, name), value, ts_node_end_byte(node));
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    Str from = node_text(extractor, node_field(node, rule->value));
    NodeList names = node_children(extractor, node, rule->name);
    if (!names.count) extract_import(extractor, from, ALL_MEMBERS, S(""), node);
    for (size_t i = 0; i < names.count; i++) {
        TSNode item = names.items[i];
        bool aliased = node_is(item, "aliased_import");
        Str name = node_text(extractor, aliased ? node_field(item, "name") : item);
        Str alias = aliased ? node_text(extractor, node_field(item, "alias")) : name;
        if (from.len) {
            extract_import(extractor, from, name, alias, item);
            continue;
        }
        /* `import a.b` loads a.b and binds the name a. */
        Str top = expression_first_name(name);
        bool nested = !aliased && top.len < name.len;
        extract_import(extractor, name, S(""), nested ? S("") : alias, item);
        if (nested) extract_import(extractor, top, S(""), top, item);
    }
    extractor->skip_children = true;
}

/* Its variables are written after the expression that reads them. */
static void act_comprehension(Extractor *extractor, TSNode node, const Rule *rule) {
    act_closure(extractor, node, rule);
    NodeList parts = node_children(extractor, node, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        if (node_is(parts.items[i], "for_in_clause"))
            extract_pattern(extractor, node_field(parts.items[i], "left"), EXPRESSION_UNKNOWN);
    }
}

/* `super()` only names the base. */
static void act_real_call(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!str_is(node_text(extractor, node_field(node, rule->name)), "super")) act_call(extractor, node, rule);
}

static const Rule RULES[] = {
    {"module", .action = act_module},
    {"class_definition", act_definition, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"function_definition", act_definition, SYMBOL_FUNCTION, .name = "name", .body = "body", .type = "return_type"},
    {"type_alias_statement", act_define, SYMBOL_TYPE, .name = "left", .type = "right"},
    {"assignment", act_assignment, .name = "left", .type = "type", .value = "right"},
    {"call", act_real_call, .name = "function"},
    {"import_statement import_from_statement", act_import, .name = "name", .value = "module_name"},
    {"parameters lambda_parameters", .action = act_parameter},
    {"as_pattern_target", .action = act_target},
    {"typed_parameter", act_parameter, .type = "type"},
    {"typed_default_parameter", act_parameter, .name = "name", .type = "type"},
    {"for_statement", act_parameter, .name = "left"},
    {"lambda", .action = act_closure},
    {"decorator", .action = act_decorator},
    {"comment", .action = act_comment},
    {"list_comprehension set_comprehension dictionary_comprehension generator_expression", .action = act_comprehension},
    {"named_expression", act_variable, .name = "name", .value = "value"},
    {"identifier", .action = act_name},
    {"attribute", .action = act_member},
    {"keyword_argument", act_label, .name = "name"},
    {0},
};

const Language LANGUAGE_PYTHON = {
    .version = 0,
    .name = "python",
    .line_comment = "#",
    .family = "python",
    .extensions = "py pyi pyw ipynb",
    .interpreters = "python",
    .grammar = tree_sitter_python,
    .rules = RULES,
    .web_rules = WEB_RULES_PYTHON,
    .self_names = "self cls Self",
    .base_names = "super",
    .wrapper_types = "Optional Union Type type Annotated ClassVar Final Any object",
    .constructors = "__init__ __new__",
    .package_files = "__init__",
    .global_objects = "dict str",
    .builtin_types = "dict list set str tuple bytes",
    .empty_values = "None",
    .assigns_fields = true,
    .class_body_is_scope = true,
    .modules = MODULES_PYTHON,
};
