/* Counts parameters and arguments. Where in doubt it allows more, so that no real call is ruled out. */
#include "base/hash/hash.h"
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

/* Some grammars put a parameter's default or its modifiers beside it, and some have no node for the list. */
static NodeList parameters_in(Extractor *extractor, TSNode list) {
    NodeList all = node_children(extractor, list, NULL);
    bool is_mixed = node_is(list, "function_value_parameters function_declaration protocol_function_declaration");
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        TSNode child = all.items[i];
        bool is_void = all.count == 1 && str_is(node_text(extractor, child), "void");
        bool is_other = is_void || node_is(child, "attribute_item block_parameter positional_separator");
        if (is_mixed ? node_is(child, "parameter") : !is_other) all.items[kept++] = child;
    }
    all.count = kept;
    return all;
}

static bool is_receiver(const Extractor *extractor, TSNode parameter) {
    Str text = node_text(extractor, parameter);
    Str name = str_trim_end(str_slice(text, 0, str_find_char(text, ':')));
    if (node_is(parameter, "self_parameter receiver_parameter")) return true;
    return symbol_has_members(extract_enclosing(extractor)->kind) && str_among(name, extractor->language->self_names);
}

static bool takes_any_number(Str parameter) {
    return str_contains(parameter, S("...")) || str_starts(parameter, S("*")) || str_ends(parameter, S("*")) ||
           str_contains(parameter, S("params ")) || str_contains(parameter, S("vararg "));
}

/* Also an extension's receiver, which a call may write before the dot. */
static bool may_be_left_out(TSNode parameter, Str text) {
    return str_find_char(text, '=') != STR_NONE || str_starts(text, S("this")) ||
           node_is(parameter, "optional_parameter keyword_parameter");
}

/* As in Go's `a, b int`. */
static size_t count_names(Extractor *extractor, TSNode parameter) {
    if (!node_is(parameter, "parameter_declaration")) return 1;
    size_t names = node_children(extractor, parameter, "name").count;
    return MAX(names, 1);
}

ArityRange extract_arity_range(Extractor *extractor, TSNode parameters) {
    if (ts_node_is_null(parameters) || extractor->language->loose_arguments) return (ArityRange){0};
    NodeList list = parameters_in(extractor, parameters);
    TSNode body = node_field(parameters, "body");
    uint32_t list_end = ts_node_is_null(body) ? ts_node_end_byte(parameters) : ts_node_start_byte(body);
    uint32_t first_start = list.count ? ts_node_start_byte(list.items[0]) : list_end;
    bool is_open = takes_any_number(str_slice(extractor->text, ts_node_start_byte(parameters), first_start));
    size_t least = 1;
    size_t most = 1;
    for (size_t i = 0; i < list.count && !is_open; i++) {
        TSNode parameter = list.items[i];
        if (!i && is_receiver(extractor, parameter)) continue;
        uint32_t next = i + 1 < list.count ? ts_node_start_byte(list.items[i + 1]) : list_end;
        Str up_to_next = str_slice(extractor->text, ts_node_start_byte(parameter), next);
        is_open = takes_any_number(up_to_next) || node_is(node_field(parameter, "type"), "repeated_parameter_type");
        size_t names = count_names(extractor, parameter);
        most += names;
        if (!is_open && !may_be_left_out(parameter, up_to_next)) least += names;
    }

    return (ArityRange){(uint8_t)MIN(least, ARITY_MAX), (uint8_t)(is_open ? ARITY_MAX : MIN(most, ARITY_MAX))};
}

static TSNode arguments_of(const Extractor *extractor, TSNode call) {
    TSNode arguments = node_field(call, "arguments");
    if (!ts_node_is_null(arguments) || !node_is(call, "call_expression")) return arguments;
    /* Kotlin and Swift, unless a closure follows the brackets. */
    bool is_followed =
        str_starts(str_trim(str_slice(extractor->text, ts_node_end_byte(call), ts_node_end_byte(call) + 2)), S("{"));
    if (is_followed || !str_ends(node_text(extractor, call), S(")"))) return arguments;
    TSNode suffix = node_field(call, ">call_suffix");
    return node_field(ts_node_is_null(suffix) ? call : suffix, ">value_arguments");
}

static bool may_be_several(const Extractor *extractor, TSNode argument) {
    Str text = node_text(extractor, argument);
    bool is_spread = str_starts(text, S("...")) || str_ends(text, S("..."));
    if (str_starts(text, S("*")))
        is_spread = node_is(argument, "list_splat dictionary_splat splat_argument hash_splat_argument value_argument");
    return is_spread;
}

uint32_t extract_arity(Extractor *extractor, TSNode call) {
    TSNode list = arguments_of(extractor, call);
    if (!node_is(list, "argument_list arguments value_arguments")) return 0;
    uint32_t count = ts_node_named_child_count(list);
    if (count >= ARITY_MAX) return ARITY_MAX;
    uint32_t arity = 1;
    for (uint32_t i = 0; i < count; i++) {
        TSNode argument = ts_node_named_child(list, i);
        /* Ruby's pairs may be one hash, and one call in Go may give several values. */
        bool is_sole_call = count == 1 && extractor->language->only_structural && node_is(argument, "call_expression");
        if (is_sole_call || node_is(argument, "pair") || may_be_several(extractor, argument)) return 0;
        arity += !ts_node_is_extra(argument) && !node_is(argument, "block_argument");
    }
    return arity;
}

uint16_t extract_shape(Extractor *extractor, TSNode parameters, uint16_t shape) {
    if (ts_node_is_null(parameters)) return shape;
    NodeList list = node_children(extractor, parameters, NULL);
    bool is_one_type = !str_starts(node_text(extractor, parameters), S("("));
    if (is_one_type) list = (NodeList){&parameters, 1, 1};
    for (size_t i = 0; i < list.count; i++) {
        TSNode type = node_field(list.items[i], "type");
        Str text = node_text(extractor, ts_node_is_null(type) ? list.items[i] : type);
        Str name = expression_last_name(expression_from_type(extractor->arena, text, "any interface"));
        for (size_t names = count_names(extractor, list.items[i]); names > 0; names--)
            shape = (uint16_t)(hash64_seeded(name, shape) | 1U);
    }
    return (uint16_t)(shape | 1U);
}
