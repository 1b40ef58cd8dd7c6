#include "code/languages/braces/statements.h"

#include "code/parse/expression.h"

/* A chain is read backwards from its last name, and no farther than this. */
enum { CHAIN_BYTES_MAX = 600 };

ArityRange braces_count_list(const BraceReader *reader, size_t at) {
    size_t end = reader->partners[at];
    size_t items = 0;
    size_t optional = 0;
    bool is_open = false;
    for (size_t i = at + 1; i < end; i = braces_next(reader, i)) {
        bool starts_item = i == at + 1 || braces_is_mark(reader, i - 1, ",");
        items += starts_item;
        optional += braces_is_mark(reader, i, "=");
        /* Named, optional and spread ones. */
        is_open |= starts_item && (braces_is_mark(reader, i, "{[*") || braces_is_mark(reader, i + 1, ":"));
        is_open |= braces_is_mark(reader, i, ".") && braces_is_mark(reader, i + 1, ".");
        i = MAX(braces_past_generics(reader, i), i + 1) - 1;
    }
    if (is_open) return (ArityRange){1, ARITY_MAX};
    return (ArityRange){(uint8_t)MIN(items - MIN(optional, items) + 1, ARITY_MAX), (uint8_t)MIN(items + 1, ARITY_MAX)};
}

static bool ends_statement(const BraceReader *reader, size_t at) {
    if (braces_is_mark(reader, at, ";,)]}")) return true;
    bool is_continued = braces_is_mark(reader, at, ".?");
    return reader->dialect->lines_end_statements && braces_starts_line(reader, at) && !is_continued;
}

/* `Cache()` for `= new Cache(1);`, and likewise for one call of a plain name, or of a type's member. */
static Str initial_value(BraceReader *reader, size_t at) {
    if (braces_is_word(reader, at, "new const")) at++;
    if (!braces_is_name(reader, at)) return EXPRESSION_UNKNOWN;
    bool is_of_type = ascii_is_upper(braces_at(reader, at).text.data[0]) && braces_is_mark(reader, at + 1, ".");
    size_t last = is_of_type ? at + 2 : at;
    size_t call = braces_past_generics(reader, last + 1);
    if (!braces_is_mark(reader, call, "(")) return EXPRESSION_UNKNOWN;
    if (!ends_statement(reader, braces_next(reader, call))) return EXPRESSION_UNKNOWN;
    size_t start;
    Str callee = expression_from_code(reader->extractor->arena, braces_text(reader, at, last), &start);
    return callee.len ? expression_then(reader->extractor->arena, callee, STEP_CALL) : EXPRESSION_UNKNOWN;
}

Str braces_declared_value(BraceReader *reader, size_t at) {
    bool is_assigned = braces_is_mark(reader, at + 1, "=") && !braces_is_mark(reader, at + 2, "=");
    bool is_looped = braces_is_word(reader, at + 1, "in") || braces_is_mark(reader, at + 1, ":-");
    if (!is_assigned && !is_looped && !ends_statement(reader, at + 1)) return S("");
    Str type = braces_type_before(reader, at);
    return is_assigned && str_equal(type, EXPRESSION_UNKNOWN) ? initial_value(reader, at + 2) : type;
}

static Str chain_ending_at(const BraceReader *reader, size_t at) {
    Extractor *extractor = reader->extractor;
    Str name = braces_at(reader, at).text;
    /* A cascade, a method pointer or a spread has a receiver that is not next to it. */
    bool has_dot = braces_is_mark(reader, at - 1, ".");
    bool is_pointer = braces_is_mark(reader, at - 1, "&") && braces_is_mark(reader, at - 2, ".");
    if (has_dot && braces_is_mark(reader, at - 2, ".") && braces_is_mark(reader, at - 3, ".")) return name;
    if (is_pointer || (has_dot && braces_is_mark(reader, at - 2, ".*")))
        return str_format(extractor->arena, "%s.%.*s", EXPRESSION_UNKNOWN.data, STR_ARG(name));
    if (!has_dot) return name;
    size_t end = (size_t)(name.data + name.len - extractor->text.data);
    size_t start;
    return expression_from_code(extractor->arena, str_slice(extractor->text, end - MIN(end, CHAIN_BYTES_MAX), end),
                                &start);
}

/* `run { }`, or `echo 'a'` as a statement. */
static bool is_called_without_brackets(const BraceReader *reader, size_t at) {
    if (!reader->dialect->lines_end_statements || braces_starts_line(reader, at + 1)) return false;
    if (braces_is_mark(reader, at + 1, "{") || braces_at(reader, at + 1).kind == LEXEME_STRING) return true;
    return ascii_is_lower(braces_at(reader, at).text.data[0]) && braces_is_name(reader, at + 1);
}

static void add_call(BraceReader *reader, size_t at, size_t bracket) {
    Ref *ref = extract_ref(reader->extractor, REF_CALL, chain_ending_at(reader, at), braces_at(reader, at).line);
    bool has_closure =
        reader->dialect->lines_end_statements && braces_is_mark(reader, braces_next(reader, bracket), "{");
    if (!ref || !braces_is_mark(reader, bracket, "(") || has_closure) return;
    ArityRange count = braces_count_list(reader, bracket);
    if (count.least == count.most) ref->arity = count.most;
}

/* Returns the position of its last lexeme, or `at` when it is no test. */
static size_t read_test(BraceReader *reader, size_t at) {
    Lexeme title = braces_at(reader, at + 2);
    bool is_test = braces_is_word(reader, at, reader->dialect->test_calls) && braces_is_mark(reader, at + 1, "(");
    if (!is_test || title.kind != LEXEME_STRING || title.end_line > title.line) return at;
    size_t last = reader->partners[at + 1];
    BraceDefinition test = {SYMBOL_TEST, lexeme_unquoted(title), .first = at,
                            .head = at,  .name_at = at + 2,      .last = last};
    if (!braces_enter(reader, test)) return at;
    braces_read_code(reader, at + 3, last);
    braces_leave(reader);
    return last;
}

static void read_name(BraceReader *reader, size_t at) {
    Extractor *extractor = reader->extractor;
    Lexeme name = braces_at(reader, at);
    size_t bracket = braces_past_generics(reader, at + 1);
    bool is_member = braces_is_mark(reader, at - 1, ".");
    if (braces_is_mark(reader, bracket, "(") &&
        !(reader->dialect->lines_end_statements && braces_starts_line(reader, bracket))) {
        bool is_local_function = !is_member && braces_type_before(reader, at).len;
        if (is_local_function) extract_local(extractor, name.text, EXPRESSION_UNKNOWN, 0);
        if (!is_local_function) add_call(reader, at, bracket);
        return;
    }
    Str value = is_member ? S("") : braces_declared_value(reader, at);
    bool is_label = braces_is_mark(reader, at + 1, ":") &&
                    (braces_is_mark(reader, at - 1, "(,{[") || braces_starts_line(reader, at));
    if (value.len) {
        extract_local(extractor, name.text, value, 0);
    } else if (is_called_without_brackets(reader, at)) {
        add_call(reader, at, at + 1);
    } else if (!is_label) {
        extract_ref(extractor, REF_USE, chain_ending_at(reader, at), name.line);
    }
}

void braces_read_code(BraceReader *reader, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        bool is_member = braces_at(reader, at).kind == LEXEME_WORD && braces_is_mark(reader, at - 1, ".") &&
                         !ascii_is_digit(braces_at(reader, at).text.data[0]);
        if (!is_member && !braces_is_name(reader, at)) continue;
        size_t test_end = is_member ? at : read_test(reader, at);
        if (test_end == at) read_name(reader, at);
        at = test_end;
    }
}
