/* The actions that most languages' tables use. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

void act_define(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    TSNode body = node_field(node, rule->body);
    TSNode type = node_field(node, rule->type);
    bool callable = symbol_is_callable(rule->kind);
    extract_define(extractor,
                   (Definition){
                       .kind = rule->kind,
                       .name = node_unquoted(extractor, name),
                       .value = callable ? extract_instance(extractor, type) : extract_type(extractor, type),
                       .flags = rule->kind == SYMBOL_FUNCTION && ts_node_is_null(body) ? SYMBOL_DECLARATION : 0,
                       .node = node,
                       .name_node = name,
                       .body = body,
                       .parameters = node_field(node, "parameters"),
                   });
}

void act_call(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (node_is(name, "generic_function")) name = node_field(name, "function");
    if (ts_node_is_null(name)) return;
    TSNode receiver = node_field(node, rule->value);
    uint32_t start = ts_node_start_byte(ts_node_is_null(receiver) ? name : receiver);
    extract_call(extractor, str_slice(extractor->text, start, ts_node_end_byte(name)), node_last_line(name));
}

void act_bases(Extractor *extractor, TSNode node, const Rule *rule) {
    NodeList bases = node_children(extractor, node, rule->name);
    for (size_t i = 0; i < bases.count; i++) {
        TSNode base = bases.items[i];
        if (node_is(base, "access_specifier keyword_argument type_arguments lifetime argument_list")) continue;
        extract_ref(extractor, REF_BASE, expression_from_type(extractor->arena, node_text(extractor, base), NULL),
                    node_line(base));
    }
}

static const char NAMES[] = "identifier simple_identifier variable_name variable shorthand_property_identifier_pattern "
                            "field_identifier shorthand_field_identifier "
                            "property_identifier private_property_identifier constant";

static void bind_pattern(Extractor *extractor, TSNode pattern, Str value, size_t depth) {
    if (node_is(pattern, NAMES)) {
        extract_local(extractor, node_text(extractor, pattern), value, 0);
        return;
    }
    /* These hold names that they read, not names that they bind. */
    if (depth > SCOPES_MAX || node_is(pattern, "attribute subscript scoped_identifier member_access_expression "
                                               "subscript_expression call element_reference"))
        return;
    if (node_is(
            pattern,
            "assignment_pattern object_assignment_pattern default_parameter optional_parameter keyword_parameter")) {
        bind_pattern(extractor, node_child(pattern, 0), EXPRESSION_UNKNOWN, depth + 1);
        return;
    }
    NodeList parts = node_children(extractor, pattern, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        TSNode part = parts.items[i];
        bool names_a_type = ts_node_eq(part, node_field(pattern, "type"));
        if (!names_a_type) bind_pattern(extractor, part, EXPRESSION_UNKNOWN, depth + 1);
    }
}

void extract_pattern(Extractor *extractor, TSNode pattern, Str value) { bind_pattern(extractor, pattern, value, 0); }

void act_variable(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode name = node_field(node, rule->name);
    if (node_is(name, NAMES)) {
        Str value = extract_value(extractor, node_field(node, rule->type), node_field(node, rule->value));
        extract_variable(extractor, node, name, value);
    } else if (extract_in_code(extractor)) {
        bind_pattern(extractor, name, EXPRESSION_UNKNOWN, 0);
    }
}

void act_parameter(Extractor *extractor, TSNode node, const Rule *rule) {
    if (!extract_in_code(extractor)) return;
    Str value = extract_instance(extractor, node_field(node, rule->type));
    if (str_is(value, "var()")) value = EXPRESSION_UNKNOWN;
    NodeList names = node_children(extractor, node, rule->name);
    for (size_t i = 0; i < names.count; i++) {
        if (rule->name ||
            !node_is(names.items[i],
                     "type typed_parameter typed_default_parameter required_parameter optional_parameter parameter")) {
            bind_pattern(extractor, names.items[i], value, 0);
        }
    }
}

void act_typed_field(Extractor *extractor, TSNode node, const Rule *rule) {
    extract_field(extractor, node_text(extractor, node_field(node, rule->name)),
                  extract_instance(extractor, node_field(node, rule->type)));
}

void act_closure(Extractor *extractor, TSNode node, const Rule *rule) {
    if (extractor->scopes.count >= SCOPES_MAX) return;
    Scope scope = {vec_last(&extractor->scopes)->symbol, ts_node_end_byte(node), extractor->locals.count, true};
    vec_push(extractor->arena, &extractor->scopes, scope);
    TSNode parameter = node_field(node, rule->name);
    if (node_is(parameter, "identifier"))
        extract_local(extractor, node_text(extractor, parameter), EXPRESSION_UNKNOWN, 0);
}

void act_package(Extractor *extractor, TSNode node, const Rule *rule) {
    Symbol *file = extractor->outline->symbols.items;
    extract_claim(extractor, node_text(extractor, node_field(node, rule->name)));
    Str name = str_replace_char(extractor->arena, node_text(extractor, node_field(node, rule->name)), '\\', '.');
    file->value =
        file->value.len ? str_format(extractor->arena, "%.*s.%.*s", STR_ARG(file->value), STR_ARG(name)) : name;
}

/* Joins a node to the lead, or starts a new lead with it. False for one that trails other code on its line. */
static bool extend_lead(Extractor *extractor, TSNode node, bool may_trail) {
    uint32_t start = ts_node_start_byte(node);
    Str before = str_slice(extractor->text, start - MIN(start, ts_node_start_point(node).column), start);
    if (!may_trail && str_trim_end(before).len) return false;
    Lead *lead = &extractor->lead;
    if (!lead->first_line || lead->last_line + 1 < node_line(node)) *lead = (Lead){.first_line = node_line(node)};
    lead->last_line = MAX(lead->last_line, node_last_line(node));
    return true;
}

void act_comment(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    extractor->skip_children = true;
    if (!extend_lead(extractor, node, false)) return;
    Span *comment = &extractor->lead.comment;
    if (!comment->end) comment->start = ts_node_start_byte(node);
    comment->end = ts_node_end_byte(node);
}

void act_attribute(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    /* One that is inside the definition already is no lead for the next. */
    if (ts_node_start_byte(node) < extract_enclosing(extractor)->signature.end) return;
    extend_lead(extractor, node, true);
    if (!extractor->lead.attribute_line) extractor->lead.attribute_line = node_line(node);
}

void act_decorator(Extractor *extractor, TSNode node, const Rule *rule) {
    act_attribute(extractor, node, rule);
    TSNode inner = node_child(node, 0);
    if (!node_is(inner, "call call_expression")) extract_call(extractor, node_text(extractor, inner), node_line(node));
}
