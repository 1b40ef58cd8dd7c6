#include "code/web/read/calls.h"

#include "code/parse/expression.h"

enum { ARGUMENTS_MAX = 24, TYPE_ARGUMENT_BYTES_MAX = 200 };

static const char CALLS[] = "call_expression call invocation_expression method_invocation new_expression "
                            "member_call_expression scoped_call_expression function_call_expression";
static const char MEMBERS[] = "member_expression selector_expression attribute member_access_expression "
                              "field_expression scoped_identifier navigation_expression";
static const char OPTIONS[] = "pair keyword_argument element_value_pair array_element_initializer argument "
                              "attribute_argument value_argument";

static Str without_type_arguments(Str text) {
    size_t depth = 0;
    for (size_t at = text.len; at-- > 0 && text.len - at < TYPE_ARGUMENT_BYTES_MAX;) {
        depth += text.data[at] == '>';
        if (text.data[at] == '<' && --depth == 0) return str_slice(text, 0, at);
    }
    return text;
}

Str web_name_before(const Extractor *extractor, TSNode arguments) {
    Str before = str_trim_end(str_slice(extractor->text, 0, ts_node_start_byte(arguments)));
    if (str_ends(before, S(">"))) before = without_type_arguments(before);
    size_t start = before.len;
    while (start && is_name_byte(before.data[start - 1])) start--;
    return str_skip(before, start);
}

static TSNode receiver_of(TSNode call) {
    if (node_is(call, "member_call_expression method_invocation")) return node_field(call, "object");
    if (node_is(call, "scoped_call_expression")) return node_field(call, "scope");
    TSNode callee = node_child(call, 0);
    /* TypeScript's grammar reads `await a.b<T>(c)` as a call of `await a.b`. */
    if (node_is(callee, "await_expression")) callee = node_child(callee, 0);
    return node_is(callee, MEMBERS) ? node_child(callee, 0) : node_field(call, "receiver");
}

WebCall web_call(const Extractor *extractor, TSNode node) {
    if (!node_is(node, CALLS)) return (WebCall){0};
    TSNode arguments = node_field(node, "arguments");
    if (ts_node_is_null(arguments)) arguments = node_field(node, ">value_arguments");
    if (ts_node_is_null(arguments)) return (WebCall){0};
    return (WebCall){web_name_before(extractor, arguments), node, arguments, receiver_of(node)};
}

/* Some grammars put a node around each argument. */
static TSNode unwrapped(TSNode argument) {
    bool is_wrapper = node_is(argument, OPTIONS) && ts_node_named_child_count(argument) == 1;
    return is_wrapper ? node_child(argument, 0) : argument;
}

static uint32_t count_children(TSNode list) {
    return ts_node_is_null(list) ? 0 : MIN(ts_node_named_child_count(list), ARGUMENTS_MAX);
}

TSNode web_argument(const WebCall *call, size_t position) {
    for (uint32_t i = 0; i < count_children(call->arguments); i++) {
        TSNode child = node_child(call->arguments, i);
        if (!ts_node_is_extra(child) && position-- == 0) return unwrapped(child);
    }
    return (TSNode){0};
}

TSNode web_last_argument(const WebCall *call) {
    for (uint32_t i = count_children(call->arguments); i-- > 0;) {
        TSNode child = node_child(call->arguments, i);
        if (!ts_node_is_extra(child)) return unwrapped(child);
    }
    return (TSNode){0};
}

bool web_is_option(TSNode node) { return node_is(node, OPTIONS) && ts_node_named_child_count(node) > 1; }

static Str key_of(const Extractor *extractor, TSNode option) {
    Str key = node_unquoted(extractor, node_child(option, 0));
    return str_skip(key, str_starts(key, S(":")));
}

static TSNode find_option(const Extractor *extractor, TSNode list, const char *keys, bool may_descend) {
    for (uint32_t i = 0; i < count_children(list); i++) {
        TSNode child = unwrapped(node_child(list, i));
        if (web_is_option(child) && str_among(key_of(extractor, child), keys))
            return node_child(child, ts_node_named_child_count(child) - 1);
        if (!may_descend || !node_is(child, "object hash array_creation_expression")) continue;
        TSNode inner = find_option(extractor, child, keys, false);
        if (!ts_node_is_null(inner)) return inner;
    }
    return (TSNode){0};
}

TSNode web_option(const Extractor *extractor, TSNode list, const char *keys) {
    return find_option(extractor, list, keys, true);
}
