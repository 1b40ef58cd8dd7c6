/* The actions that record uses. An action on an outer node runs first, and claims the names that it explains. */
#include "code/parse/expression.h"
#include "code/parse/extractor.h"

/* A chain is read backwards from its last name, and no farther than this. */
enum { CHAIN_BYTES_MAX = 2000 };

static void use_chain(Extractor *extractor, Str code, uint32_t line) {
    size_t start;
    Str last_part = str_skip(code, code.len - MIN(code.len, CHAIN_BYTES_MAX));
    extract_ref(extractor, REF_USE, expression_from_code(extractor->arena, last_part, &start), line);
}

void act_name(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (extract_is_claimed(extractor, node)) return;
    uint32_t start = ts_node_start_byte(node);
    Str before = str_slice(extractor->text, 0, start);
    bool is_member = str_ends(before, S(".")) && !str_ends(before, S(".."));
    if (is_member || (extractor->language->arrow_is_member && str_ends(before, S("->")))) return;
    if (str_ends(before, S("::"))) {
        uint32_t line_start = start - MIN(start, ts_node_start_point(node).column);
        use_chain(extractor, str_slice(extractor->text, line_start, ts_node_end_byte(node)), node_line(node));
    } else {
        extract_ref(extractor, REF_USE, node_text(extractor, node), node_line(node));
    }
}

void act_member(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    if (extract_is_claimed(extractor, node)) return;
    Str code = node_text(extractor, node);
    use_chain(extractor, code, node_last_line(node));
    extract_claim(extractor, str_skip(code, code.len - 1));
}

void act_label(Extractor *extractor, TSNode node, const Rule *rule) {
    if (rule->name) {
        extract_claim(extractor, node_text(extractor, node_field(node, rule->name)));
    } else {
        extractor->skip_children = true;
    }
}

static void bind_small_names(Extractor *extractor, TSNode pattern, uint32_t from_byte, size_t depth) {
    if (depth > SCOPES_MAX) return;
    Str text = node_text(extractor, pattern);
    if (node_is(pattern, "identifier shorthand_field_identifier") && text.len && !ascii_is_upper(text.data[0]))
        extract_local(extractor, text, EXPRESSION_UNKNOWN, from_byte);
    if (node_is(pattern, "scoped_identifier scoped_type_identifier stable_identifier stable_type_identifier")) return;
    NodeList parts = node_children(extractor, pattern, NULL);
    for (size_t i = 0; i < parts.count; i++) bind_small_names(extractor, parts.items[i], from_byte, depth + 1);
}

void extract_case_pattern(Extractor *extractor, TSNode pattern, uint32_t from_byte) {
    bind_small_names(extractor, pattern, from_byte, 0);
}

void act_type_parameter(Extractor *extractor, TSNode node, const Rule *rule) {
    Str name = node_text(extractor, node_field(node, rule->name));
    extract_claim(extractor, name);
    if (extractor->scopes.count == 1) return;
    Str bound = extract_type(extractor, node_child(node_field(node, rule->type), 0));
    vec_push(extractor->arena, &extractor->locals,
             (Local){name, bound.len ? bound : EXPRESSION_UNKNOWN, .is_type = true});
}
