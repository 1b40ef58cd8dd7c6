/* A function is its signature and all its equations. A module is a package of one file. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_haskell(void);

static void act_equation(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    Str text = node_text(extractor, name);
    if (!text.len) return;
    if (extract_in_code(extractor)) {
        extract_local(extractor, text, EXPRESSION_UNKNOWN, 0);
    } else if (!extract_continue(extractor, text, node)) {
        unsigned flags = node_is(node, "signature") ? SYMBOL_DECLARATION : 0;
        extract_define(extractor, (Definition){SYMBOL_FUNCTION, text, .flags = flags, .node = node, .name_node = name});
    }
}

/* `instance C T` gives T the methods of C. */
static void act_instance(Extractor *extractor, TSNode node, const Rule *rule) {
    Str types = node_text(extractor, node_field(node, "patterns"));
    Str type = expression_from_type(extractor->arena, str_skip(types, str_starts(types, S("("))), NULL);
    Str class = expression_last_name(node_text(extractor, node_field(node, rule->name)));
    Definition block = {SYMBOL_IMPL, expression_is_nameless(type) ? class : expression_last_name(type), .value = type,
                        .node = node};
    if (extract_define(extractor, block)) extract_ref(extractor, REF_BASE, class, node_line(node));
}

/* A name that is applied, composed or passed is used, and here that is as good as called. */
static void act_use(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    bool in_signature = ts_node_start_byte(node) < extract_enclosing(extractor)->signature.end &&
                        !node_is(node_ancestor(extractor, 1), "match") &&
                        extract_enclosing(extractor)->flags & SYMBOL_DECLARATION;
    extractor->skip_children = true;
    if (extract_in_code(extractor) && !in_signature &&
        node_is(node_ancestor(extractor, 1), "apply infix infix_id match exp")) {
        extract_ref(extractor, REF_CALL, node_text(extractor, node), node_line(node));
    }
}

static void act_patterns(Extractor *extractor, TSNode node, const Rule *rule) {
    act_parameter(extractor, node, rule);
    extractor->skip_children = true;
}

static void act_import(Extractor *extractor, TSNode node, const Rule *rule) {
    Str module = node_text(extractor, node_field(node, rule->name));
    Str alias = node_text(extractor, node_field(node, "alias"));
    Str text = node_text(extractor, node);
    NodeList names =
        node_children(extractor, str_contains(text, S(" hiding")) ? (TSNode){0} : node_field(node, "names"), NULL);
    extractor->skip_children = true;
    if (alias.len) extract_import(extractor, module, S(""), alias, node);
    if (str_contains(text, S(" qualified"))) return;
    if (!names.count) extract_import(extractor, module, ALL_MEMBERS, S(""), node);
    for (size_t i = 0; i < names.count; i++) {
        Str name = node_text(extractor, node_child(names.items[i], 0));
        extract_import(extractor, module, name, name, names.items[i]);
    }
}

static const Rule RULES[] = {
    {"signature function bind", act_equation, .name = "name"},
    {"data_type newtype", act_define, SYMBOL_CLASS, .name = "name"},
    {"type_synomym type_family data_family", act_define, SYMBOL_TYPE, .name = "name"},
    {"class", act_define, SYMBOL_INTERFACE, .name = "name"},
    {"instance", act_instance, .name = "name"},
    {"variable qualified", .action = act_use},
    {"patterns", .action = act_patterns},
    {"import", act_import, .name = "module"},
    {"header", act_package, .name = "module"},
    {"comment haddock", .action = act_comment},
    {"name", .action = act_name},
    {0},
};

const Language LANGUAGE_HASKELL = {
    .version = 0,
    .name = "haskell",
    .line_comment = "--",
    .family = "haskell",
    .extensions = "hs",
    .grammar = tree_sitter_haskell,
    .rules = RULES,
    .constructors = "",
    .unresolved = UNRESOLVED_MAY_BE_DEFINITION,
    .instances_apart = true,
    .modules = MODULES_PACKAGE,
};
