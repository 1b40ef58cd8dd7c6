/* Objective-C adds classes and messages to C's rules. A method is named by the first part of its selector, and those
 * that share it are overloads. */
#include "code/languages/c_macros.h"
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_objc(void);
extern const Rule C_SHARED_RULES[];

enum { LINKS_MAX = 8, MACRO_BYTES_MAX = 400 };

static void add_base(Extractor *extractor, TSNode name) {
    extract_ref(extractor, REF_BASE, node_text(extractor, name), node_line(name));
    extract_claim(extractor, node_text(extractor, name));
}

/* An implementation or a category adds to the class that an interface declares. */
static void act_class(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name_node = node_field(node, rule->name);
    if (ts_node_is_null(name_node)) return;
    Str name = node_text(extractor, name_node);
    Str after_name = str_trim(str_slice(extractor->text, ts_node_end_byte(name_node), ts_node_end_byte(name_node) + 2));
    SymbolKind kind = str_starts(after_name, S("(")) ? SYMBOL_IMPL : rule->kind;
    extract_define(extractor, (Definition){kind, name, .value = kind == SYMBOL_IMPL ? name : S(""), .node = node,
                                           .name_node = name_node});
    TSNode base = node_field(node, "superclass");
    if (!ts_node_is_null(base)) add_base(extractor, base);
    NodeList protocols =
        node_children(extractor, node_field(node, ">parameterized_arguments protocol_reference_list"), NULL);
    for (size_t i = 0; i < protocols.count; i++) add_base(extractor, protocols.items[i]);
}

static Str instance_of(Extractor *extractor, TSNode node) {
    TSNode type = node_child(node_field(node, ">method_type"), 0);
    Str text = node_text(extractor, type);
    if (str_contains(text, S("instancetype"))) return EXPRESSION_SELF;
    return extract_instance(extractor, node_field(type, ">type_identifier"));
}

static void act_method(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode body = node_field(node, rule->body);
    Symbol *symbol = extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_text(extractor, name),
                                                            .value = instance_of(extractor, node),
                                                            .flags = ts_node_is_null(body) ? SYMBOL_DECLARATION : 0,
                                                            .node = node, .name_node = name, .body = body});
    if (!symbol) return;
    NodeList parts = node_children(extractor, node, NULL);
    size_t count = 1;
    for (size_t i = 0; i < parts.count; i++) {
        TSNode part = parts.items[i];
        if (node_is(part, "identifier")) extract_claim(extractor, node_text(extractor, part));
        if (!node_is(part, "method_parameter")) continue;
        count++;
        extract_local(extractor, node_text(extractor, node_field(part, ">identifier")), instance_of(extractor, part),
                      0);
    }
    uint8_t arity = (uint8_t)MIN(count, ARITY_MAX);
    symbol->arity = arity;
    symbol->takes = (ArityRange){arity, arity};
}

/* A property or an instance variable. */
static void act_member_declaration(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_child(node_field(node, rule->name), 0);
    for (size_t i = 0; i < LINKS_MAX && node_is(name, "pointer_declarator"); i++) name = node_field(name, "declarator");
    if (!node_is(name, "identifier")) return;
    Str value = extract_instance(extractor, node_field(node, rule->type));
    if (!node_is(node_ancestor(extractor, 1), "property_declaration")) {
        extract_field(extractor, node_text(extractor, name), value);
        extract_claim(extractor, node_text(extractor, name));
        return;
    }
    extract_define(extractor,
                   (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value,
                                .flags = SYMBOL_DECLARATION, .node = node_ancestor(extractor, 1), .name_node = name});
}

static Str message_of(Extractor *extractor, TSNode message, size_t depth);

static Str receiver_of(Extractor *extractor, TSNode receiver, size_t depth) {
    if (depth == LINKS_MAX) return EXPRESSION_UNKNOWN;
    if (node_is(receiver, "message_expression"))
        return expression_then(extractor->arena, message_of(extractor, receiver, depth + 1), STEP_CALL);
    size_t start;
    Str chain = expression_from_code(extractor->arena, node_text(extractor, receiver), &start);
    return chain.len && !start ? chain : EXPRESSION_UNKNOWN;
}

/* `[Cache alloc]` and `[Cache new]` make one, as a call of the type does elsewhere. */
static Str message_of(Extractor *extractor, TSNode message, size_t depth) {
    Str receiver = receiver_of(extractor, node_field(message, "receiver"), depth);
    Str name = node_text(extractor, node_field(message, "method"));
    if (str_among(name, "alloc new") && ascii_is_upper(receiver.data[0])) return receiver;
    return str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(name));
}

static void act_message(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList parts = node_children(extractor, node, rule->name);
    if (!parts.count) return;
    for (size_t i = 0; i < parts.count; i++) extract_claim(extractor, node_text(extractor, parts.items[i]));
    Ref *ref = extract_ref(extractor, REF_CALL, message_of(extractor, node, 0), node_line(parts.items[0]));
    bool has_arguments = !ts_node_is_null(node_child(node, 2));
    if (ref) ref->arity = has_arguments ? (uint32_t)MIN(parts.count + 1, ARITY_MAX) : 1;
}

/* `@selector(save:)` may be sent to anything. */
static void act_selector(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str text = node_text(extractor, node);
    Str inside = str_trim(str_slice(text, str_find_char(text, '(') + 1, text.len - 1));
    Str name = str_slice(inside, 0, str_find_char(inside, ':'));
    extract_ref(extractor, REF_USE, str_format(extractor->arena, "%s.%.*s", EXPRESSION_UNKNOWN.data, STR_ARG(name)),
                node_line(node));
    extractor->skip_children = true;
}

static void act_module_import(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_import(extractor, node_text(extractor, node_field(node, rule->value)), S(""), S(""), node);
    extractor->skip_children = true;
}

static const Rule RULES[] = {
    {"class_interface", act_class, SYMBOL_CLASS, .name = ">identifier"},
    {"class_implementation", act_class, SYMBOL_IMPL, .name = ">identifier"},
    {"protocol_declaration", act_class, SYMBOL_INTERFACE, .name = ">identifier"},
    {"method_declaration method_definition", act_method, .name = ">identifier", .body = ">compound_statement"},
    {"struct_declaration", act_member_declaration, .name = ">struct_declarator", .type = ">type_identifier"},
    {"message_expression", act_message, .name = "method"},
    {"selector_expression", .action = act_selector},
    {"block_literal", .action = act_closure},
    {"module_import", act_module_import, .value = "path"},
    {"field_expression", .action = act_member},
    {"property_attributes_declaration", .action = act_label},
    {0},
};

static void blank(char *bytes, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        if (bytes[at] != '\n') bytes[at] = ' ';
    }
}

/* Past a bracket that opens at the start of `rest`; 0 when there is none. */
static size_t arguments_length(Str rest) {
    size_t depth = 0;
    for (size_t at = 0; str_starts(rest, S("(")) && at < MIN(rest.len, MACRO_BYTES_MAX); at++) {
        depth += rest.data[at] == '(';
        if (rest.data[at] == ')' && --depth == 0) return at + 1;
    }
    return 0;
}

static bool is_sdk_annotation(Str word) {
    static const char *const STARTS[] = {"NS_", "CF_", "API_", "UI_APPEARANCE", "FOUNDATION_EX", "UIKIT_EXTERN"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        if (str_starts(word, str_from(STARTS[i]))) return true;
    }
    return false;
}

/* `typedef NS_ENUM(NSInteger, State) {` becomes `enum State {`. */
static void spell_enum(char *bytes, size_t start, size_t end) {
    size_t name = start + str_find_last((Str){bytes + start, end - start}, ',') + 1;
    if (name <= start) return;
    blank(bytes, start, name);
    bytes[end - 1] = ' ';
    Str keyword = S("enum");
    memcpy(bytes + start, keyword.data, keyword.len);
    if (str_ends((Str){bytes, start}, S("typedef "))) blank(bytes, start - strlen("typedef "), start);
}

/* Apple's headers are full of macros that only annotate. */
static void mask_macros(char *bytes, size_t len) {
    Str text = {bytes, len};
    for (size_t at = 0; at < len; at++) {
        size_t start = at;
        while (at < len && is_name_byte(bytes[at])) at++;
        Str word = str_slice(text, start, at);
        if (!is_sdk_annotation(word) || str_ends(str_slice(text, 0, start), S("define "))) continue;
        size_t end = at + arguments_length(str_skip(text, at));
        if (end > at && str_among(word, "NS_ENUM NS_OPTIONS NS_CLOSED_ENUM NS_ERROR_ENUM CF_ENUM CF_OPTIONS")) {
            spell_enum(bytes, start, end);
        } else {
            blank(bytes, start, end);
        }
    }
    c_mask_macros(bytes, len);
}

/* A .h file may be C, and a .m file MATLAB. */
static bool is_objc(Str extension, Str text) {
    bool is_header = str_equal_caseless(extension, S("h"));
    if (!is_header && !text.len) return true;
    for (Str line; str_next_line(&text, &line);) {
        if (!line.len || (line.data[0] != '@' && line.data[0] != '#')) continue;
        Str word = str_slice(line, 0, str_find_char(line, ' '));
        if (str_among(word, "@interface @implementation @protocol @import #import")) return true;
        if (!is_header && str_is(word, "#include")) return true;
    }
    return false;
}

const Language LANGUAGE_OBJC = {
    .version = 0,
    .name = "objc",
    .family = "c",
    .extensions = "m mm h",
    .grammar = tree_sitter_objc,
    .rules = RULES,
    .more_rules = C_SHARED_RULES,
    .claims = is_objc,
    .mask = mask_macros,
    .self_names = "self",
    .base_names = "super",
    .wrapper_types = "id Class typeof __typeof __typeof__",
    .constructors = "init",
    .overloads = true,
    .has_impl_blocks = true,
    .arrow_is_member = true,
    .reads_are_calls = true,
    .reach = NAMES_FROM_ANYWHERE,
    .header_extensions = "h hh hpp hxx h++",
    .modules = MODULES_INCLUDE,
};
