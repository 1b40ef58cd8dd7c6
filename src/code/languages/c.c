/* C, and C++, whose grammar extends it. Namespaces are passed through: what is in them belongs to the file. */
#include "code/languages/c_bodies.h"
#include "code/languages/c_macros.h"
#include "code/languages/c_text.h"
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_c(void);
const TSLanguage *tree_sitter_cpp(void);

typedef struct {
    TSNode name;
    Str owner;
    TSNode parameters;
    bool is_function;
} Declared;

/* Digs the name out of `*(*name[3])(int)` and `A::B::name(int)`. */
static Declared read_declarator(Extractor *extractor, TSNode declarator) {
    Declared found = {0};
    for (TSNode at = declarator; !ts_node_is_null(at);) {
        found.name = at;
        if (node_is(at, "function_declarator")) {
            found.is_function = true;
            found.parameters = node_field(at, "parameters");
        }
        if (node_is(at, "pointer_declarator")) found.is_function = false;
        if (node_is(at, "qualified_identifier") && found.owner.len < EXPRESSION_BYTES_MAX) {
            Str scope = expression_from_type(extractor->arena, node_text(extractor, node_field(at, "scope")), NULL);
            found.owner = found.owner.len
                              ? str_format(extractor->arena, "%.*s:%.*s", STR_ARG(found.owner), STR_ARG(scope))
                              : scope;
        }
        if (node_is(at, "qualified_identifier template_function template_type")) {
            at = node_field(at, "name");
        } else if (node_is(at, "parenthesized_declarator reference_declarator attributed_declarator")) {
            at = node_child(at, 0);
        } else {
            at = node_field(at, "declarator");
        }
    }
    if (!node_is(found.name,
                 "identifier field_identifier type_identifier primitive_type destructor_name operator_name")) {
        found.name = (TSNode){0};
    }
    return found;
}

static unsigned storage_flags(const Extractor *extractor, TSNode node) {
    bool is_static = str_starts(node_text(extractor, node), S("static"));
    return is_static && extract_enclosing(extractor)->kind == SYMBOL_FILE ? SYMBOL_FILE_LOCAL : 0;
}

/* Braces that differ between #if branches, or a macro, can leave a definition open to the end of the file. Something
 * that starts at the margin inside a broken one is really after it. */
static void recover_at_margin(Extractor *extractor, TSNode node) {
    if (extract_enclosing(extractor)->kind == SYMBOL_FILE || ts_node_start_point(node).column) return;
    bool in_class = extractor->language->implicit_self && extract_enclosing(extractor)->kind == SYMBOL_CLASS;
    if (!in_class && ts_node_has_error(node_ancestor(extractor, extractor->ancestors.count - 1)))
        extract_close_scopes(extractor, node);
}

static void define_function(Extractor *extractor, TSNode node, Declared declared, TSNode body) {
    Symbol *function =
        extract_define(extractor, (Definition){.kind = SYMBOL_FUNCTION,
                                               .name = node_text(extractor, declared.name),
                                               .owner = declared.owner,
                                               .value = extract_instance(extractor, node_field(node, "type")),
                                               .flags = storage_flags(extractor, node) |
                                                        (ts_node_is_null(body) ? SYMBOL_DECLARATION : 0),
                                               .node = node,
                                               .name_node = declared.name,
                                               .body = body,
                                               .parameters = declared.parameters});
    /* Defaults are written only where it is declared, and C's `f()` takes anything. */
    if (function && !ts_node_is_null(body)) function->takes.least = 1;
    if (function && !extractor->language->overloads) function->takes = (ArityRange){0};
}

/* `TEST(Suite, Name) { }` and its kin: a macro that opens a function, named by its arguments. */
static bool define_macro_function(Extractor *extractor, TSNode node, TSNode declarator, TSNode body) {
    Str text = node_text(extractor, node);
    Str macro = expression_first_name(text);
    if (!macro.len || str_find_char(macro, ' ') != STR_NONE || !str_starts(str_skip(text, macro.len), S("(")))
        return false;
    for (size_t i = 0; i < macro.len; i++) {
        if (ascii_is_lower(macro.data[i])) return false;
    }
    Str arguments = str_skip(text, macro.len + 1);
    Str name = str_slice(arguments, 0, str_find_char(arguments, ')'));
    SymbolKind kind = str_contains(macro, S("TEST")) ? SYMBOL_TEST : SYMBOL_FUNCTION;
    if (kind == SYMBOL_FUNCTION) name = str_slice(name, 0, str_find_char(name, ','));
    extract_define(extractor, (Definition){kind, name, .node = node, .name_node = declarator, .body = body});
    return true;
}

static void act_function(Extractor *extractor, TSNode node, const Rule *rule) {
    recover_at_margin(extractor, node);
    /* Inside a function, this is a loop macro that the grammar misread. */
    if (extract_in_code(extractor)) return;
    TSNode declarator = node_field(node, "declarator");
    TSNode body = node_field(node, rule->body);
    if (extract_enclosing(extractor)->kind == SYMBOL_FILE && define_macro_function(extractor, node, declarator, body))
        return;
    define_function(extractor, node, read_declarator(extractor, declarator), body);
}

static void act_declaration(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node, rule->type);
    NodeList declarators = node_children(extractor, node, "declarator");
    recover_at_margin(extractor, node);
    for (size_t i = 0; i < declarators.count; i++) {
        Declared declared = read_declarator(extractor, declarators.items[i]);
        if (ts_node_is_null(declared.name)) continue;
        if (declared.is_function && !extract_in_code(extractor)) {
            define_function(extractor, node, declared, (TSNode){0});
            return;
        }
        size_t before = extractor->outline->symbols.count;
        unsigned flags = storage_flags(extractor, node) |
                         (str_starts(node_text(extractor, node), S("extern")) ? SYMBOL_DECLARATION : 0);
        extract_variable(extractor, node, declared.name,
                         extract_value(extractor, type, node_field(declarators.items[i], rule->value)));
        if (extractor->outline->symbols.count > before) vec_last(&extractor->outline->symbols)->flags |= flags;
    }
}

static void act_c_parameter(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = read_declarator(extractor, node_field(node, "declarator")).name;
    if (!extract_in_code(extractor) || ts_node_is_null(name)) return;
    extract_local(extractor, node_text(extractor, name),
                  extract_value(extractor, node_field(node, rule->type), (TSNode){0}), 0);
}

/* `struct a { }` defines a; `struct a *p` does not. */
static void act_record(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode body = node_field(node, rule->body);
    if (ts_node_is_null(body)) {
        TSNode tag = node_field(node, rule->name);
        if (node_is(tag, "type_identifier")) c_use_hidden_tag(extractor, node_text(extractor, tag), node_line(tag));
        return;
    }
    recover_at_margin(extractor, node);
    Declared declared = read_declarator(extractor, node_field(node, rule->name));
    TSNode name = declared.name;
    const Symbol *around = extract_enclosing(extractor);
    bool named_by_typedef =
        node_is(node_ancestor(extractor, 1), "type_definition") && str_equal(around->name, node_text(extractor, name));
    if (!named_by_typedef) {
        extract_define(extractor, (Definition){rule->kind, node_text(extractor, name), declared.owner, .node = node,
                                               .name_node = name, .body = body});
    }
}

static void act_typedef(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode type = node_field(node, rule->type);
    TSNode body = node_field(type, "body");
    bool has_body = !ts_node_is_null(body);
    recover_at_margin(extractor, node);
    extract_define(
        extractor,
        (Definition){.kind = has_body && !node_is(type, "enum_specifier") ? SYMBOL_CLASS : SYMBOL_TYPE,
                     .name = node_text(extractor, read_declarator(extractor, node_field(node, "declarator")).name),
                     .value = has_body ? S("") : extract_type(extractor, type),
                     .node = node,
                     .body = body});
}

/* NULL when it defines nothing. */
static Symbol *define_macro(Extractor *extractor, TSNode node, const Rule *rule) {
    size_t before = extractor->outline->symbols.count;
    SymbolKind around = extract_enclosing(extractor)->kind;
    bool is_in_type = symbol_is_type(around) || around == SYMBOL_VARIABLE;
    act_define(extractor, node, rule);
    if (extractor->outline->symbols.count == before) return NULL;
    Symbol *macro = extract_enclosing(extractor);
    if (is_in_type) macro->flags |= SYMBOL_UNSCOPED;
    return macro;
}

static void act_function_macro(Extractor *extractor, TSNode node, const Rule *rule) {
    define_macro(extractor, node, rule);
}

/* An include guard or a bare switch has no value, and is no constant. */
static void act_constant_macro(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode value = node_field(node, rule->value);
    if (ts_node_is_null(value)) return;
    Symbol *macro = define_macro(extractor, node, rule);
    if (!macro) return;
    Str text = str_trim(node_text(extractor, value));
    bool is_renaming = ascii_is_lower(macro->name.data[0]) && name_at(text, 0).len == text.len;
    if (is_renaming && text.len && !ascii_is_digit(text.data[0])) macro->flags |= SYMBOL_STAND_IN;
}

static void act_include(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_import(extractor, node_unquoted(extractor, node_field(node, rule->value)), S(""), S(""), node);
}

/* Its parameters end with it. */
static void act_template(Extractor *extractor, TSNode node, const Rule *rule) {
    recover_at_margin(extractor, node);
    size_t depth = extractor->scopes.count;
    act_closure(extractor, node, rule);
    if (extractor->scopes.count > depth) vec_last(&extractor->scopes)->is_code = false;
}

/* `::f()` passes over the class's own f, as a call through any namespace does. */
static void act_cpp_call(Extractor *extractor, TSNode node, const Rule *rule) {
    Str callee = node_text(extractor, node_field(node, rule->name));
    if (!str_starts(callee, S("::"))) {
        act_call(extractor, node, rule);
        return;
    }
    extract_call(extractor, str_splice(extractor->arena, callee, 0, 0, S("global")), node_line(node));
    extract_claim(extractor, callee);
}

/* `: Base(x)` calls a constructor, and `: count(x)` nothing. */
static void act_initializer(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = node_text(extractor, node_child(node, 0));
    if (name.len && ascii_is_upper(name.data[0])) extract_call(extractor, name, node_line(node));
}

const Rule C_SHARED_RULES[] = {
    {"function_definition", act_function, .body = "body"},
    {"declaration field_declaration", act_declaration, .type = "type", .value = "value"},
    {"parameter_declaration optional_parameter_declaration for_range_loop", act_c_parameter, .type = "type"},
    {"struct_specifier union_specifier class_specifier", act_record, SYMBOL_CLASS, .name = "name", .body = "body"},
    {"enum_specifier", act_record, SYMBOL_TYPE, .name = "name", .body = "body"},
    {"enumerator", act_define, SYMBOL_VARIABLE, .name = "name"},
    {"type_definition", act_typedef, .type = "type"},
    {"preproc_function_def", act_function_macro, SYMBOL_MACRO, .name = "name", .body = "value"},
    {"preproc_def", act_constant_macro, SYMBOL_VARIABLE, .name = "name", .value = "value"},
    {"preproc_include", act_include, .value = "path"},
    {"call_expression", act_call, .name = "function"},
    {"comment", .action = act_comment},
    {"identifier type_identifier namespace_identifier", .action = act_name},
    {"preproc_params", .action = act_parameter},
    {"preproc_arg", .action = act_c_body},
    {0},
};

static const Rule C_RULES[] = {
    {"compound_statement initializer_list", .action = act_c_body},
    {0},
};

static const Rule CPP_RULES[] = {
    {"alias_declaration", act_define, SYMBOL_TYPE, .name = "name", .type = "type"},
    {"concept_definition", act_define, SYMBOL_TYPE, .name = "name"},
    {"base_class_clause", .action = act_bases},
    {"new_expression", act_call, .name = "type"},
    {"lambda_expression compound_statement for_statement", .action = act_closure},
    {"template_parameter_list", .action = act_attribute},
    {"structured_binding_declarator", .action = act_parameter},
    {"template_declaration", .action = act_template},
    {"type_parameter_declaration optional_type_parameter_declaration variadic_type_parameter_declaration",
     act_type_parameter, .name = "#0"},
    {"namespace_definition", act_label, .name = "name"},
    {"field_initializer", .action = act_initializer},
    {"call_expression", act_cpp_call, .name = "function"},
    {0},
};

/* Only the headers of C++'s own library have no extension. */
static bool includes_cpp_header(Str line) {
    return str_starts(line, S("#include <")) && str_ends(line, S(">")) && str_find_char(line, '.') == STR_NONE;
}

/* A .h file is C++ when a line starts as only C++ can. */
static bool is_cpp(Str extension, Str text) {
    if (!str_equal_caseless(extension, S("h"))) return true;
    for (Str line; str_next_line(&text, &line);) {
        line = str_trim(line);
        Str word = str_slice(line, 0, MIN(str_find_char(line, ' '), str_find_char(line, '<')));
        if (word.len < line.len && str_among(word, "class namespace template using virtual explicit friend"))
            return true;
        if (str_is(word, "enum") && (str_contains(line, S(" : ")) || str_starts(line, S("enum class ")))) return true;
        if (str_among(line, "public: private: protected:") || includes_cpp_header(line)) return true;
    }
    return false;
}

const Language LANGUAGE_C = {
    .version = 0,
    .name = "c",
    .family = "c",
    .extensions = "c h",
    .grammar = tree_sitter_c,
    .rules = C_RULES,
    .more_rules = C_SHARED_RULES,
    .mask = c_mask_macros,
    .read_rest = c_use_masked_macros,
    .hollow = c_hollow_bodies,
    .open_namespaces = true,
    .arrow_is_member = true,
    .reach = NAMES_FROM_ANYWHERE,
    .library_namespaces = "std",
    .header_extensions = "h hh hpp hxx h++ ipp inl tpp",
    .modules = MODULES_INCLUDE,
};

const Language LANGUAGE_CPP = {
    .version = 0,
    .name = "cpp",
    .family = "c",
    .extensions = "cc cpp cxx c++ hh hpp hxx h++ ipp inl tpp h",
    .grammar = tree_sitter_cpp,
    .rules = CPP_RULES,
    .more_rules = C_SHARED_RULES,
    .claims = is_cpp,
    .mask = c_mask_macros,
    .read_rest = c_use_masked_macros,
    .self_names = "this",
    .wrapper_types = "unique_ptr shared_ptr weak_ptr optional reference_wrapper iterator const_iterator decltype",
    .builtin_types = "list set tuple string vector map",
    .implicit_self = true,
    .open_namespaces = true,
    .arrow_is_member = true,
    .overloads = true,
    .typed_variables = true,
    .transparent_types = "unique_ptr shared_ptr",
    .virtual_words = "virtual override final",
    .reach = NAMES_FROM_ANYWHERE,
    .library_namespaces = "std",
    .header_extensions = "h hh hpp hxx h++ ipp inl tpp",
    .modules = MODULES_INCLUDE,
};
