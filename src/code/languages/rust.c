#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_rust(void);

enum { TYPE_BYTES_MAX = 60 };

static void act_impl(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node, rule->type);
    TSNode trait = node_field(node, "trait");
    Str path = expression_from_type(extractor->arena, node_text(extractor, type), NULL);
    Str name = expression_is_nameless(path) ? node_text(extractor, type) : expression_last_name(path);
    Definition impl = {
        SYMBOL_IMPL, name, .value = path, .node = node, .name_node = type, .body = node_field(node, rule->body)};
    if (!extract_define(extractor, impl)) return;
    extract_ref(extractor, REF_BASE, extract_type(extractor, trait), node_line(node));
    extract_ref(extractor, REF_USE, path, node_line(type));
}

static void act_trait(Extractor *extractor, TSNode node, const Rule *rule) {
    act_define(extractor, node, rule);
    act_bases(extractor, node_field(node, "bounds"), &(Rule){0});
}

/* `mod name;` brings in the file of that name. */
static void act_module(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!ts_node_is_null(node_field(node, rule->body))) {
        act_define(extractor, node, rule);
        return;
    }
    Str name = node_text(extractor, node_field(node, rule->name));
    extract_claim(extractor, name);
    extract_import(extractor, str_format(extractor->arena, "self::%.*s", STR_ARG(name)), S(""), name, node);
}

static void import_path(Extractor *extractor, Str path, Str alias, TSNode node) {
    if (str_ends(path, S("::self"))) path.len -= strlen("::self");
    Str name = expression_last_name(path);
    if (name.len + 2 >= path.len) {
        extract_import(extractor, path, S(""), alias.len ? alias : name, node);
        return;
    }
    Str module = str_slice(path, 0, path.len - name.len - 2);
    /* Inside `mod tests { }`, super is this file. */
    if (str_is(module, "super") && extract_enclosing(extractor)->kind == SYMBOL_MODULE) return;
    extract_import(extractor, module, name, alias.len || str_is(name, "*") ? alias : name, node);
}

static void take_use_tree(Extractor *extractor, Str prefix, TSNode tree, size_t depth) {
    bool has_path = node_is(tree, "scoped_use_list use_as_clause");
    TSNode named = has_path ? node_field(tree, "path") : tree;
    Str own = node_is(tree, "use_list") ? S("") : node_text(extractor, named);
    Str path =
        str_format(extractor->arena, "%.*s%s%.*s", STR_ARG(prefix), prefix.len && own.len ? "::" : "", STR_ARG(own));
    if (!node_is(tree, "scoped_use_list use_list")) {
        import_path(extractor, path, node_text(extractor, node_field(tree, "alias")), tree);
        return;
    }
    NodeList items = node_children(extractor, has_path ? node_field(tree, "list") : tree, NULL);
    for (size_t i = 0; i < items.count && depth < SCOPES_MAX; i++)
        take_use_tree(extractor, path, items.items[i], depth + 1);
}

static void act_use(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode tree = node_field(node, rule->value);
    if (!ts_node_is_null(tree)) take_use_tree(extractor, S(""), tree, 0);
    extractor->skip_children = true;
}

/* A macro's arguments are not parsed, so a name before a bracket is taken as a call. */
static void act_tokens(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode parent = node_ancestor(extractor, 1);
    uint32_t start = ts_node_start_byte(node);
    if (!node_is(parent, "token_tree") || !str_starts(node_text(extractor, node), S("("))) return;
    Str before = str_slice(extractor->text, ts_node_start_byte(parent), start);
    if (!before.len || !is_name_byte(before.data[before.len - 1])) return;
    size_t chain;
    Str callee = expression_from_code(extractor->arena, before, &chain);
    if (!str_ends(str_slice(before, 0, chain), S("fn "))) extract_ref(extractor, REF_CALL, callee, node_line(node));
}

/* In a macro's arguments, `|dir: Dir, n: usize|` are a closure's parameters. `after` follows the name. */
static bool take_typed_name(Extractor *extractor, TSNode node, Str after) {
    Str before = str_trim_end(
        str_slice(extractor->text, ts_node_start_byte(node_ancestor(extractor, 1)), ts_node_start_byte(node)));
    if (!str_starts(after, S(": "))) return false;
    Str type = str_slice(after, 1, TYPE_BYTES_MAX);
    type = str_slice(type, 0, MIN(str_find_char(type, ','), str_find_char(type, '|')));
    if (str_starts(before, S("(")) || str_ends(before, S("|")) || str_ends(before, S("let")) ||
        str_ends(before, S("mut")))
        extract_local(extractor, node_text(extractor, node), extract_instance_of(extractor, type), 0);
    return true;
}

/* Among a macro's arguments, a name before a bracket is a call, and one before a colon is being declared. */
static void act_identifier(Extractor *extractor, TSNode node, const Rule *rule) {
    Str after = str_skip(extractor->text, ts_node_end_byte(node));
    bool is_token = node_is(node_ancestor(extractor, 1), "token_tree");
    if (!is_token || !(str_starts(after, S("(")) || take_typed_name(extractor, node, after)))
        act_name(extractor, node, rule);
}

static void act_macro_call(Extractor *extractor, TSNode node, const Rule *rule) {
    act_call(extractor, node, rule);
    act_closure(extractor, node, &(Rule){0});
}

/* In `Some(x)` and `Ok(x)`, x is the item of `whole`. False for any other pattern. */
static bool bind_item(Extractor *extractor, TSNode pattern, TSNode whole, uint32_t from_byte) {
    TSNode name = node_child(pattern, 1);
    if (node_is(name, "ref_pattern mut_pattern")) name = node_child(name, ts_node_named_child_count(name) - 1);
    if (!str_among(node_text(extractor, node_field(pattern, "type")), "Some Ok") || !node_is(name, "identifier"))
        return false;
    Str item = expression_then(extractor->arena, extract_value(extractor, (TSNode){0}, whole), STEP_ITEM_OF);
    extract_local(extractor, node_text(extractor, name), item, from_byte);
    return true;
}

static void act_let(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode pattern = node_field(node, rule->name);
    if (bind_item(extractor, pattern, node_field(node, rule->value), ts_node_end_byte(node))) return;
    if (node_is(pattern, "identifier")) {
        act_variable(extractor, node, rule);
    } else {
        extract_case_pattern(extractor, pattern, ts_node_end_byte(node));
    }
}

static void act_arm(Extractor *extractor, TSNode node, const Rule *rule) {
    act_closure(extractor, node, &(Rule){0});
    TSNode pattern = node_child(node_field(node, rule->name), 0);
    uint32_t start = ts_node_start_byte(node);
    if (!bind_item(extractor, pattern, node_field(node_ancestor(extractor, 2), "value"), start))
        extract_case_pattern(extractor, pattern, start);
}

static void act_for(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode pattern = node_field(node, rule->name);
    TSNode items = node_field(node, rule->value);
    if (ts_node_is_null(items)) return;
    Str item = expression_then(extractor->arena, extract_value(extractor, (TSNode){0}, items), STEP_ITEM_OF);
    act_closure(extractor, node, &(Rule){0});
    if (node_is(pattern, "identifier")) {
        extract_local(extractor, node_text(extractor, pattern), item, ts_node_end_byte(items));
    } else {
        extract_case_pattern(extractor, pattern, ts_node_end_byte(items));
    }
}

/* `where T: Bound` comes after the parameters that it is about. */
static void act_type_parameters(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList parameters = node_children(extractor, node, NULL);
    for (size_t i = 0; i < parameters.count; i++) {
        if (node_is(parameters.items[i], "type_parameter")) act_type_parameter(extractor, parameters.items[i], rule);
    }
    NodeList bounds = node_children(extractor, node_field(node_ancestor(extractor, 1), ">where_clause"), NULL);
    for (size_t i = 0; i < bounds.count; i++) {
        if (node_is(node_field(bounds.items[i], "left"), "type_identifier"))
            act_type_parameter(extractor, bounds.items[i], &(Rule){.name = "left", .type = rule->type});
    }
}

/* It is an item also in a function's body. */
static void act_constant(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    Str value = extract_instance(extractor, node_field(node, rule->type));
    if (!extract_in_code(extractor)) {
        act_variable(extractor, node, rule);
    } else if (!str_is(node_text(extractor, name), "_")) {
        extract_define(extractor, (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value,
                                               .node = node, .name_node = name});
    }
}

static void act_extern_crate(Extractor *extractor, TSNode node, const Rule *rule) {
    import_path(extractor, node_text(extractor, node_field(node, rule->name)),
                node_text(extractor, node_field(node, "alias")), node);
    extractor->skip_children = true;
}

static void act_outer_attribute(Extractor *extractor, TSNode node, const Rule *rule) {
    act_attribute(extractor, node, rule);
    extractor->skip_children = true;
}

/* An inner doc comment describes what it is in, not what follows it. */
static void act_rust_comment(Extractor *extractor, TSNode node, const Rule *rule) {
    if (ts_node_is_null(node_field(node, "inner"))) {
        act_comment(extractor, node, rule);
        return;
    }
    Span *doc = &extract_enclosing(extractor)->doc;
    if (!doc->end) doc->start = ts_node_start_byte(node);
    doc->end = ts_node_end_byte(node);
}

static const Rule RULES[] = {
    {"struct_item union_item", act_define, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"enum_item", act_define, SYMBOL_TYPE, .name = "name", .body = "body"},
    {"trait_item", act_trait, SYMBOL_INTERFACE, .name = "name", .body = "body"},
    {"impl_item", act_impl, .body = "body", .type = "type"},
    {"type_item associated_type", act_define, SYMBOL_TYPE, .name = "name", .type = "type"},
    {"mod_item", act_module, SYMBOL_MODULE, .name = "name", .body = "body"},
    {"function_item function_signature_item", act_define, SYMBOL_FUNCTION, .name = "name", .body = "body",
     .type = "return_type"},
    {"macro_definition", act_define, SYMBOL_MACRO, .name = "name"},
    {"const_item static_item", act_constant, .name = "name", .type = "type"},
    {"field_declaration", act_variable, .name = "name", .type = "type"},
    {"let_declaration let_condition", act_let, .name = "pattern", .type = "type", .value = "value"},
    {"parameter", act_parameter, .name = "pattern", .type = "type"},
    {"for_expression", act_for, .name = "pattern", .value = "value"},
    {"closure_parameters", .action = act_parameter},
    {"closure_expression block if_expression while_expression", .action = act_closure},
    {"call_expression", act_call, .name = "function"},
    {"macro_invocation", act_macro_call, .name = "macro"},
    {"struct_expression", act_call, .name = "name"},
    {"token_tree", .action = act_tokens},
    {"use_declaration", act_use, .value = "argument"},
    {"attribute_item inner_attribute_item", .action = act_outer_attribute},
    {"line_comment block_comment", .action = act_rust_comment},
    {"match_arm", act_arm, .name = "pattern"},
    {"extern_crate_declaration", act_extern_crate, .name = "name"},
    {"type_parameters", act_type_parameters, .name = "name", .type = "bounds"},
    {"identifier type_identifier", .action = act_identifier},
    {"enum_variant", act_label, .name = "name"},
    {"lifetime label", .action = act_label},
    {0},
};

const Language LANGUAGE_RUST = {
    .version = 0,
    .name = "rust",
    .family = "rust",
    .extensions = "rs",
    .grammar = tree_sitter_rust,
    .rules = RULES,
    .web_rules = WEB_RULES_RUST,
    .self_names = "self Self",
    .wrapper_types = "Box Arc Rc Pin Cow Option Result Ref RefMut MutexGuard",
    .transparent_types = "Box Arc Rc Pin Cow Ref RefMut MutexGuard",
    .container_types = "Option Result Vec VecDeque",
    .keeping_methods = "clone to_owned default await as_ref as_mut as_deref iter iter_mut into_iter take map_err ok "
                       "ok_or ok_or_else context with_context",
    .unwrapping_methods = "unwrap expect unwrap_or unwrap_or_else unwrap_or_default",
    .typed_variables = true,
    .global_macros = true,
    .constructors = "",
    .package_files = "mod lib main",
    .has_impl_blocks = true,
    .builtin_types = "str",
    .paths_need_no_import = true,
    .instances_apart = true,
    .modules = MODULES_CARGO,
};
