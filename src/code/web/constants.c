#include "code/web/constants.h"

#include "code/parse/expression.h"

enum { LINES_READ_MAX = 400, NAMESAKE_FILES_MAX = 8 };

Node web_bind(Binder *binder, Node scope, Str expression) {
    if (!expression.len || !node_language(scope)) return NO_NODE;
    Binding binding = bind_ref(binder, scope.file, &(Ref){expression, REF_HANDLER, .from = scope.index});
    return binding.kind == BOUND ? binding.target : NO_NODE;
}

Node web_only_definition(Node scope, Str name) {
    if (corpus_count_files(scope.corpus, clue_definition(name)) > NAMESAKE_FILES_MAX) return NO_NODE;
    Nodes nodes = nodes_named(scope.corpus, S(""), name);
    Node only = NO_NODE;
    for (size_t i = 0; i < nodes.count; i++) {
        const Symbol *symbol = node_symbol(nodes.items[i]);
        bool fits = symbol_is_definition(symbol->kind) && !(symbol->flags & SYMBOL_DECLARATION) &&
                    str_equal(symbol->name, name) &&
                    languages_are_kin(node_language(nodes.items[i]), node_language(scope));
        if (fits && node_exists(only)) return NO_NODE;
        if (fits) only = nodes.items[i];
    }
    return only;
}

/* The string in `name = "x"`, `name: str = "x"` or `name: "x",`; NULL data when the line has none such. */
static Str string_given(Str line, Str name) {
    size_t at = str_find(line, name);
    if (at == STR_NONE || (at && is_name_byte(line.data[at - 1]))) return (Str){0};
    Str rest = str_skip(line, at + name.len);
    if (!rest.len || is_name_byte(rest.data[0])) return (Str){0};
    size_t quote = 0;
    while (quote < rest.len && !strchr("\"'`", rest.data[quote])) quote++;
    Str between = str_trim(str_slice(rest, 0, quote));
    if (quote == rest.len || !(str_ends(between, S("=")) || str_is(between, ":"))) return (Str){0};
    Str inside = str_skip(rest, quote + 1);
    size_t end = str_find_char(inside, rest.data[quote]);
    if (end == STR_NONE) return (Str){0};
    bool is_computed = str_starts(str_trim(str_skip(inside, end + 1)), S("+")) || str_contains(inside, S("${"));
    return is_computed ? (Str){0} : str_slice(inside, 0, end);
}

static Str string_in(Node node, Str name) {
    if (!node_exists(node) || symbol_is_callable(node_symbol(node)->kind)) return (Str){0};
    const Symbol *symbol = node_symbol(node);
    for (uint32_t line = symbol->name_line; line <= MIN(symbol->end_line, symbol->name_line + LINES_READ_MAX); line++) {
        Str text = string_given(corpus_line(node.corpus, node.file, line), name);
        if (text.data) return text;
    }
    return (Str){0};
}

/* The members of enums and objects are no symbols, so they are looked for in the lines of their owner. */
static Str value_of_constant(Binder *binder, Node scope, Str written) {
    size_t start;
    Str expression = expression_from_code(binder->corpus->arena, written, &start);
    Str name = expression_last_name(expression);
    if (!name.len) return (Str){0};
    Str text = string_in(web_bind(binder, scope, expression), name);
    if (text.data || name.len == expression.len) return text;
    text = string_in(web_bind(binder, scope, str_slice(expression, 0, expression.len - name.len - 1)), name);
    return text.data ? text : string_in(web_only_definition(scope, name), name);
}

WebPath constants_fill(Binder *binder, FileIndex file, const WebFact *fact) {
    Corpus *corpus = binder->corpus;
    WebPath filled = {fact->path, S("")};
    if (!str_contains(fact->path, S("{=")) && !str_starts(fact->path, S("{}"))) return filled;
    Buf out = {0};
    for (Str rest = fact->path; rest.len;) {
        if (!str_starts(rest, S("{=")) && !str_starts(rest, S("{}"))) {
            buf_add_char(&out, rest.data[0]);
            rest = str_skip(rest, 1);
            continue;
        }
        size_t end = MIN(str_find_char(rest, '}'), rest.len);
        Str name = str_slice(rest, strlen("{="), end);
        Str text = value_of_constant(binder, (Node){corpus, file, fact->symbol}, name);
        rest = str_skip(rest, end + 1);
        buf_add(&out, str_slice(text, 0, WEB_PATH_BYTES_MAX));
        if (text.data) continue;
        if (out.len || (fact->kind == WEB_ROUTE && !rest.len)) buf_format(&out, "{%.*s}", STR_ARG(name));
        if (!name.len) name = S("a part of the path");
        filled.trouble = str_format(corpus->arena, "Could not follow %.*s at %.*s:%u: it is computed.", STR_ARG(name),
                                    STR_ARG(corpus_path(corpus, file)), fact->line);
    }
    filled.path = buf_finish(&out, corpus->arena);
    return filled;
}
