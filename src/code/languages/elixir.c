/* In Elixir's grammar everything is a call. A module is a type, known by the last part of its name. */
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_elixir(void);

/* A project's own Project.Enum must not take their calls. */
static const char STANDARD_MODULES[] =
    "Enum Map MapSet List String Keyword Kernel Atom Integer Float Tuple Stream IO File Path Process "
    "Agent Task GenServer Supervisor Application Module Macro Code System Regex URI Logger Date Time DateTime";
static const char SPECIAL_FORMS[] =
    "if unless case cond with for fn try receive quote unquote raise require defstruct defexception defoverridable";

/* "B:C" for `A.B.C`: one qualifier is enough to tell namesakes apart. */
static Str module_of(Extractor *extractor, Str path) {
    Str name = expression_last_name(path);
    if (name.len == path.len) return name;
    Str qualifier = expression_last_name(str_slice(path, 0, path.len - name.len - 1));
    return str_format(extractor->arena, "%.*s:%.*s", STR_ARG(qualifier), STR_ARG(name));
}

static void define_function(Extractor *extractor, TSNode node, TSNode head, SymbolKind kind) {
    if (node_is(head, "binary_operator")) head = node_field(head, "left");
    TSNode name = node_is(head, "call") ? node_field(head, "target") : head;
    Str text = node_text(extractor, name);
    if (!node_is(name, "identifier") || extract_continue(extractor, text, node)) return;
    /* In a protocol, a function is only its head. */
    bool has_body =
        !ts_node_is_null(node_field(node, ">do_block")) || str_contains(node_text(extractor, node), S("do:"));
    bool is_declared = !has_body && str_starts(node_text(extractor, node), S("def "));
    extract_define(extractor, (Definition){kind, text, .flags = is_declared ? SYMBOL_DECLARATION : 0, .node = node,
                                           .name_node = name});
}

/* The value of `key:` among a call's arguments, or "". */
static Str keyword_of(Extractor *extractor, TSNode call, const char *key) {
    NodeList pairs = node_children(extractor, node_field(node_field(call, ">arguments"), ">keywords"), NULL);
    for (size_t i = 0; i < pairs.count; i++) {
        if (str_is(str_trim(node_text(extractor, node_field(pairs.items[i], "key"))), key))
            return node_text(extractor, node_field(pairs.items[i], "value"));
    }
    return S("");
}

/* `defdelegate size(x), to: Store, as: :count` calls Store.count. */
static void call_delegate(Extractor *extractor, TSNode node, TSNode head) {
    Str module = module_of(extractor, keyword_of(extractor, node, "to:"));
    Str name = str_skip(keyword_of(extractor, node, "as:"), strlen(":"));
    if (!name.len) name = node_text(extractor, node_is(head, "call") ? node_field(head, "target") : head);
    if (!module.len || str_among(module, STANDARD_MODULES)) return;
    Str callee = str_format(extractor->arena, "%.*s.%.*s", STR_ARG(module), STR_ARG(name));
    Ref *call = extract_ref(extractor, REF_CALL, callee, node_line(node));
    if (call) call->arity = 0; /* what was counted is defdelegate's own arguments */
}

/* `defimpl Size, for: Box` is a block of Box's that implements Size. */
static void define_implementation(Extractor *extractor, TSNode node, Str protocol) {
    Str type = keyword_of(extractor, node, "for:");
    if (!type.len && extract_enclosing(extractor)->kind == SYMBOL_CLASS) type = extract_enclosing(extractor)->name;
    if (!type.len) type = S("Any");
    extract_define(extractor, (Definition){SYMBOL_IMPL, expression_last_name(type), .value = module_of(extractor, type),
                                           .node = node});
    extract_ref(extractor, REF_BASE, module_of(extractor, protocol), node_line(node));
}

static void take_alias(Extractor *extractor, TSNode node, TSNode module) {
    Str path = node_text(extractor, module);
    TSNode renamed = node_field(node_child(node_field(node_field(node, ">arguments"), ">keywords"), 0), "value");
    Str name = expression_last_name(path);
    if (!node_is(module, "alias")) return;
    extract_local(extractor, node_is(renamed, "alias") ? node_text(extractor, renamed) : name,
                  module_of(extractor, path), 0);
}

static bool is_definition_head(const Extractor *extractor) {
    size_t levels = node_is(node_ancestor(extractor, 1), "binary_operator") ? 2 : 1;
    return node_is(node_ancestor(extractor, levels), "arguments") &&
           str_starts(node_text(extractor, node_field(node_ancestor(extractor, levels + 1), "target")), S("def"));
}

static void take_call(Extractor *extractor, TSNode target) {
    Str name = node_text(extractor, node_is(target, "dot") ? node_field(target, "right") : target);
    TSNode module = node_field(target, "left");
    Str module_name = node_text(extractor, module);
    if (node_is(target, "identifier") && !str_among(name, SPECIAL_FORMS) && !is_definition_head(extractor)) {
        extract_ref(extractor, REF_CALL, name, node_line(target));
    } else if (node_is(module, "alias") && !str_among(module_name, STANDARD_MODULES)) {
        extract_ref(
            extractor, REF_CALL,
            str_format(extractor->arena, "%.*s.%.*s", STR_ARG(module_of(extractor, module_name)), STR_ARG(name)),
            node_last_line(target));
    }
}

static void act_form(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode target = node_field(node, rule->name);
    TSNode first = node_child(node_field(node, ">arguments"), 0);
    Str word = node_text(extractor, target);
    Str argument = node_unquoted(extractor, first);
    if (str_among(word, "defmodule defprotocol")) {
        extract_define(extractor, (Definition){SYMBOL_CLASS, expression_last_name(argument), .node = node});
    } else if (str_is(word, "defimpl")) {
        define_implementation(extractor, node, argument);
    } else if (str_among(word, "def defp defdelegate defguard defguardp defmacro defmacrop")) {
        define_function(extractor, node, first, SYMBOL_FUNCTION);
        if (str_is(word, "defdelegate")) call_delegate(extractor, node, first);
    } else if (str_among(word, "test describe") && node_is(first, "string")) {
        extract_define(extractor, (Definition){SYMBOL_TEST, argument, .node = node});
    } else if (str_is(word, "alias")) {
        take_alias(extractor, node, first);
    } else if (str_among(word, "import use")) {
        if (node_is(first, "alias")) extract_ref(extractor, REF_BASE, module_of(extractor, argument), node_line(node));
    } else {
        take_call(extractor, target);
    }
}

static void declare_callback(Extractor *extractor, TSNode node, TSNode head) {
    while (node_is(head, "binary_operator")) head = node_field(head, "left");
    TSNode name = node_field(head, "target");
    extract_define(extractor, (Definition){SYMBOL_FUNCTION, node_text(extractor, name), .flags = SYMBOL_DECLARATION,
                                           .node = node, .name_node = name});
}

/* `&save/1` passes a function, and `x |> save` calls one. */
static void act_operator(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    TSNode right = node_field(node, "right");
    Str symbol = node_text(extractor, node_field(node, "operator"));
    bool is_captured = str_is(symbol, "/") && str_starts(node_text(extractor, node_ancestor(extractor, 1)), S("&"));
    if (is_captured && node_is(node_field(node, "left"), "identifier"))
        extract_ref(extractor, REF_USE, node_text(extractor, node_field(node, "left")), node_line(node));
    if (str_is(symbol, "|>") && node_is(right, "identifier"))
        extract_ref(extractor, REF_CALL, node_text(extractor, right), node_line(right));
}

static void act_module_name(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    Str name = node_text(extractor, node);
    if (!extract_is_claimed(extractor, node) && !str_among(name, STANDARD_MODULES))
        extract_ref(extractor, REF_USE, module_of(extractor, name), node_line(node));
}

/* `@moduledoc` describes what it is in; `@doc`, `@spec` and `@impl` belong to what follows. */
static void act_module_attribute(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!str_starts(node_text(extractor, node), S("@"))) return;
    Str name = node_text(extractor, node_field(node_field(node, rule->name), "target"));
    if (str_is(name, "moduledoc"))
        extract_enclosing(extractor)->doc = (Span){ts_node_start_byte(node), ts_node_end_byte(node)};
    TSNode argument = node_child(node_field(node_field(node, rule->name), ">arguments"), 0);
    if (str_is(name, "behaviour") && node_is(argument, "alias"))
        extract_ref(extractor, REF_BASE, module_of(extractor, node_text(extractor, argument)), node_line(node));
    if (str_is(name, "callback")) declare_callback(extractor, node, argument);
    if (str_among(name, "doc spec impl")) act_comment(extractor, node, rule);
    extractor->skip_children = true;
}

static const Rule RULES[] = {
    {"call", act_form, .name = "target"}, {"unary_operator", act_module_attribute, .name = "operand"},
    {"comment", .action = act_comment},   {"binary_operator", .action = act_operator},
    {"alias", .action = act_module_name}, {0},
};

const Language LANGUAGE_ELIXIR = {
    .version = 0,
    .name = "elixir",
    .line_comment = "#",
    .family = "elixir",
    .extensions = "ex exs",
    .interpreters = "elixir",
    .grammar = tree_sitter_elixir,
    .rules = RULES,
    .constructors = "",
    .implicit_self = true,
    .nested_types_visible = true,
    .qualifies_names = true,
    .reach = NAMES_FROM_ANYWHERE,
    .embeds = true,
    .modules = MODULES_INCLUDE,
};
