/* Ruby's classes and modules are opened in many files, so a constant is looked up by its last name, anywhere. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"
#include "code/parse/syntax.h"
#include "code/web/read/rules.h"

const TSLanguage *tree_sitter_ruby(void);

enum { CHAIN_MAX = 4, NO_ARGUMENTS = 1, BLANKS_WORTH_HOLLOWING = 8 };

/* "B:C" for `A::B::C`: one qualifier is enough to tell namesakes apart. */
static Str constant_of(Extractor *extractor, TSNode node) {
    TSNode scope = node_is(node, "scope_resolution") ? node_field(node, "scope") : (TSNode){0};
    Str name = expression_last_name(node_text(extractor, node));
    if (!node_is(scope, "constant scope_resolution")) return name;
    return str_format(extractor->arena, "%.*s:%.*s", STR_ARG(expression_last_name(node_text(extractor, scope))),
                      STR_ARG(name));
}

static void act_class(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    extract_define(extractor, (Definition){rule->kind, expression_last_name(node_text(extractor, name)), .node = node,
                                           .name_node = name});
    TSNode base = node_child(node_field(node, "superclass"), 0);
    if (node_is(base, "constant scope_resolution"))
        extract_ref(extractor, REF_BASE, constant_of(extractor, base), node_line(node));
}

static void act_method(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode parameters = node_field(node, "parameters");
    Symbol *method = extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_text(extractor, name), .node = node,
                                                            .name_node = name, .parameters = parameters});
    if (method && ts_node_is_null(parameters)) method->takes = (ArityRange){NO_ARGUMENTS, NO_ARGUMENTS};
}

static Str callee_of(Extractor *extractor, TSNode call, size_t depth);

static Str value_of(Extractor *extractor, TSNode node, size_t depth) {
    Str text = node_text(extractor, node);
    if (node_is(node, "constant scope_resolution identifier self")) return constant_of(extractor, node);
    if (node_is(node, "instance_variable")) return str_format(extractor->arena, "self.%.*s", STR_ARG(text));
    if (!node_is(node, "call") || depth == CHAIN_MAX) return EXPRESSION_UNKNOWN;
    return str_format(extractor->arena, "%.*s()", STR_ARG(callee_of(extractor, node, depth + 1)));
}

/* `A.new` is a call of A. */
static Str callee_of(Extractor *extractor, TSNode call, size_t depth) {
    Str method = node_text(extractor, node_field(call, "method"));
    TSNode receiver = node_field(call, "receiver");
    if (ts_node_is_null(receiver)) return str_is(method, "new") ? S("self") : method;
    Str value = value_of(extractor, receiver, depth);
    return str_is(method, "new") ? value : str_format(extractor->arena, "%.*s.%.*s", STR_ARG(value), STR_ARG(method));
}

static void add_bare_call(Extractor *extractor, Str callee, uint32_t line) {
    Ref *call = extract_ref(extractor, REF_CALL, callee, line);
    if (call) call->arity = NO_ARGUMENTS;
}

/* `a.b = 1` calls `b=`, and `a.b += 1` calls `b` as well. */
static void add_call(Extractor *extractor, TSNode call, Str callee) {
    TSNode method = node_field(call, "method");
    uint32_t line = node_line(ts_node_is_null(method) ? call : method);
    TSNode parent = node_ancestor(extractor, 1);
    bool is_assigned =
        node_is(parent, "assignment operator_assignment") && ts_node_eq(call, node_field(parent, "left"));
    if (is_assigned) extract_ref(extractor, REF_CALL, str_format(extractor->arena, "%.*s=", STR_ARG(callee)), line);
    if (is_assigned && node_is(parent, "assignment")) return;
    if (ts_node_is_null(node_field(call, "arguments"))) {
        add_bare_call(extractor, callee, line);
    } else {
        extract_ref(extractor, REF_CALL, callee, line);
    }
}

static bool is_in_class_body(Extractor *extractor) {
    return extract_enclosing(extractor)->kind != SYMBOL_FILE && !extract_in_code(extractor);
}

static void act_send(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str callee = callee_of(extractor, node, 0);
    extract_claim(extractor, node_text(extractor, node_field(node, "method")));
    TSNode first = node_child(node_field(node, "arguments"), 0);
    Str argument = node_unquoted(extractor, first);
    if (str_among(callee, "require require_relative") && node_is(first, "string")) {
        extract_import(extractor, str_format(extractor->arena, "%.*s.rb", STR_ARG(argument)), S(""), S(""), node);
    } else if (str_among(callee, "include extend prepend") && node_is(first, "constant scope_resolution")) {
        extract_ref(extractor, REF_BASE, constant_of(extractor, first), node_line(node));
    } else if (str_among(callee, "it test describe context") && node_is(first, "string")) {
        extract_define(extractor, (Definition){SYMBOL_TEST, argument, .node = node, .name_node = first});
    } else if (str_is(callee, "scope") && node_is(first, "simple_symbol") && is_in_class_body(extractor)) {
        /* A model's `scope :active, -> { }` defines a method. */
        extract_define(extractor,
                       (Definition){SYMBOL_FUNCTION, str_skip(argument, 1), .node = node, .name_node = first});
    } else {
        add_call(extractor, node, callee);
    }
}

/* A name that is no variable is a call with no arguments. */
static void act_bare_name(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (!extract_is_claimed(extractor, node)) add_bare_call(extractor, node_text(extractor, node), node_line(node));
}

/* `f(name:)` is `f(name: name)`. */
static void act_pair(Extractor *extractor, TSNode node, const Rule *rule) {
    if (ts_node_is_null(node_field(node, rule->value))) act_bare_name(extractor, node_field(node, rule->name), rule);
}

static void act_constant(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (extract_is_claimed(extractor, node)) return;
    TSNode parent = node_ancestor(extractor, 1);
    bool is_qualified = node_is(parent, "scope_resolution") && ts_node_eq(node, node_field(parent, "name"));
    extract_ref(extractor, REF_USE, constant_of(extractor, is_qualified ? parent : node), node_line(node));
}

static bool takes_own_method(Str word) {
    static const char WORDS[] = "validate helper_method alias_method if unless with method send __send__ public_send "
                                "try respond_to?";
    Str first = str_slice(word, 0, str_find_char(word, '_'));
    return str_among(word, WORDS) || (first.len < word.len && str_among(first, "before after around skip prepend"));
}

/* `before_action :load`, `if: :ready?`, `x.send(:save)` and `&:name` name a method. */
static void act_symbol(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode parent = node_ancestor(extractor, 1);
    TSNode call = node_is(parent, "argument_list") ? node_ancestor(extractor, 2) : (TSNode){0};
    Str taker = node_text(extractor, node_is(parent, "pair") ? node_field(parent, "key") : node_field(call, "method"));
    Str receiver = EXPRESSION_UNKNOWN;
    if (takes_own_method(taker)) {
        TSNode written = node_field(call, "receiver");
        receiver = ts_node_is_null(written) ? S("self") : value_of(extractor, written, 0);
    } else if (!node_is(parent, "block_argument") && !str_is(taker, "delegate")) {
        return;
    }
    Str name = str_skip(node_text(extractor, node), 1);
    extract_ref(extractor, REF_USE, str_format(extractor->arena, "%.*s.%.*s", STR_ARG(receiver), STR_ARG(name)),
                node_line(node));
}

static void act_super(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    const Symbol *method = extract_enclosing(extractor);
    if (method->kind != SYMBOL_METHOD) return;
    Str callee = str_format(extractor->arena, "%s.%.*s", EXPRESSION_SUPER.data, STR_ARG(method->name));
    extract_ref(extractor, REF_CALL, callee, node_line(node));
}

/* Loops, rescues and patterns bind names too, also outside a method. */
static void act_binder(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_pattern(extractor, rule->name ? node_field(node, rule->name) : node, EXPRESSION_UNKNOWN);
}

static void act_assignment(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode right = node_field(node, rule->value);
    bool builds = str_is(node_text(extractor, node_field(right, "method")), "new") &&
                  node_is(node_field(right, "receiver"), "constant scope_resolution");
    Str value = builds ? value_of(extractor, right, 0) : EXPRESSION_UNKNOWN;
    if (node_is(name, "instance_variable")) extract_field(extractor, node_text(extractor, name), value);
    if (node_is(name, "identifier"))
        extract_local(extractor, node_text(extractor, name), value, ts_node_end_byte(node));
    if (node_is(name, "constant"))
        extract_define(extractor,
                       (Definition){SYMBOL_VARIABLE, node_text(extractor, name), .value = value, .node = node});
}

static const Rule RULES[] = {
    {"class", act_class, SYMBOL_CLASS, .name = "name"},
    {"module", act_class, SYMBOL_INTERFACE, .name = "name"},
    {"method singleton_method", act_method, .name = "name"},
    {"call", .action = act_send},
    {"identifier", .action = act_bare_name},
    {"assignment operator_assignment", act_assignment, .name = "left", .value = "right"},
    {"method_parameters block_parameters lambda_parameters", .action = act_parameter},
    {"block do_block lambda", .action = act_closure},
    {"comment", .action = act_comment},
    {"for in_clause", act_binder, .name = "pattern"},
    {"left_assignment_list exception_variable", .action = act_binder},
    {"pair", act_pair, .name = "key", .value = "value"},
    {"constant", .action = act_constant},
    {"simple_symbol", .action = act_symbol},
    {"super", .action = act_super},
    {"alias", act_label, .name = "name"},
    {0},
};

#define RUBY_FAMILY                                                                                             \
    .line_comment = "#", .family = "ruby", .grammar = tree_sitter_ruby, .rules = RULES, .self_names = "self",   \
    .constructors = "initialize", .implicit_self = true, .nested_types_visible = true, .qualifies_names = true, \
    .reach = NAMES_FROM_ANYWHERE, .unresolved = UNRESOLVED_MAY_BE_MEMBER, .modules = MODULES_INCLUDE

const Language LANGUAGE_RUBY = {
    .version = 0,
    .name = "ruby",
    .extensions = "rb rake gemspec ru jbuilder builder",
    .interpreters = "ruby",
    .web_rules = WEB_RULES_RUBY,
    .routes_take_formats = true,
    RUBY_FAMILY,
};

/* Blanks all of a template but the code between its marks, and ends each piece with a semicolon. */
static void keep_code(char *bytes, size_t len) {
    bool in_code = false;
    for (size_t at = 0; at < len; at++) {
        Str rest = {bytes + at, len - at};
        if (!in_code && str_starts(rest, S("<%")) && rest.len > 2) {
            in_code = bytes[at + 2] != '#' && bytes[at + 2] != '%';
            for (; at < len && bytes[at] && strchr("<%=-", bytes[at]); at++) bytes[at] = ' ';
            at--;
        } else if (in_code && (str_starts(rest, S("%>")) || str_starts(rest, S("-%>")))) {
            in_code = false;
            bytes[at] = ';';
        } else if (!in_code && bytes[at] != '\n') {
            bytes[at] = ' ';
        }
    }
}

/* Most of a template has become blanks, which the grammar would otherwise read one at a time, and several times. */
static void hollow_blanks(char *bytes, size_t len) {
    for (size_t at = 0; at < len; at++) {
        size_t end = at;
        while (end < len && bytes[end] == ' ') end++;
        if (end - at >= BLANKS_WORTH_HOLLOWING) syntax_hollow(bytes, at, end);
        at = end;
    }
}

const Language LANGUAGE_ERB = {
    .version = 0,
    .name = "erb",
    .extensions = "erb",
    .mask = keep_code,
    .hollow = hollow_blanks,
    RUBY_FAMILY,
};
