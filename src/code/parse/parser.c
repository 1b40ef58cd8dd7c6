#include "code/parse/parser.h"

#include <limits.h>
#include <stdlib.h>

#include "base/text/path.h"
#include "code/parse/extractor.h"
#include "code/parse/sections.h"
#include "code/parse/syntax.h"
#include "code/parse/windows.h"
#include "code/schemas/formats.h"

/* A language that has been met: its grammar, and its rules by the grammar's node numbers. */
typedef struct {
    const Language *language;
    const TSLanguage *grammar;
    const Rule **by_symbol;
    const Rule **web_by_symbol;
    uint32_t symbol_count;
} RuleIndex;

struct Parser {
    Arena arena;
    VEC(RuleIndex) indexes;
};

Parser *parser_new(void) { return memory_zeroed(1, sizeof(Parser)); }

void parser_free(Parser *parser) {
    if (!parser) return;
    arena_free(&parser->arena);
    free(parser);
}

static const Rule *find_rule(const Rule *rules, Str node) {
    for (const Rule *rule = rules; rule && rule->nodes; rule++) {
        if (str_among(node, rule->nodes)) return rule;
    }
    return NULL;
}

static RuleIndex *rule_index(Parser *parser, const Language *language) {
    for (size_t i = 0; i < parser->indexes.count; i++) {
        if (parser->indexes.items[i].language == language) return &parser->indexes.items[i];
    }
    const TSLanguage *grammar = language->grammar();
    RuleIndex index = {language, grammar, .symbol_count = ts_language_symbol_count(grammar)};
    index.by_symbol = ARENA_NEW(&parser->arena, const Rule *, index.symbol_count);
    index.web_by_symbol = ARENA_NEW(&parser->arena, const Rule *, index.symbol_count);
    for (uint32_t symbol = 0; symbol < index.symbol_count; symbol++) {
        if (ts_language_symbol_type(grammar, (TSSymbol)symbol) != TSSymbolTypeRegular) continue;
        Str node = str_from(ts_language_symbol_name(grammar, (TSSymbol)symbol));
        const Rule *own = find_rule(language->rules, node);
        index.by_symbol[symbol] = own ? own : find_rule(language->more_rules, node);
        index.web_by_symbol[symbol] = find_rule(language->web_rules, node);
    }
    vec_push(&parser->arena, &parser->indexes, index);
    return vec_last(&parser->indexes);
}

static void leave_ended_scopes(Extractor *extractor, uint32_t byte) {
    while (extractor->scopes.count > 1 && vec_last(&extractor->scopes)->end_byte <= byte) {
        extractor->locals.count = vec_last(&extractor->scopes)->first_local;
        extractor->scopes.count--;
    }
}

typedef struct {
    Extractor *extractor;
    const RuleIndex *rules;
} Walk;

static bool visit(void *context, TSNode node, size_t depth) {
    const Walk *walk = context;
    Extractor *extractor = walk->extractor;
    extractor->ancestors.count = depth;
    vec_push(extractor->arena, &extractor->ancestors, node);
    TSSymbol symbol = ts_node_symbol(node);
    if (symbol >= walk->rules->symbol_count) return true;
    const Rule *rule = walk->rules->by_symbol[symbol];
    const Rule *web_rule = walk->rules->web_by_symbol[symbol];
    if (!rule && !web_rule) return true;
    extractor->skip_children = false;
    leave_ended_scopes(extractor, ts_node_start_byte(node));
    if (rule) rule->action(extractor, node, rule);
    if (web_rule) web_rule->action(extractor, node, web_rule);
    return !extractor->skip_children;
}

static uint32_t first_error_line(TSNode root) {
    if (!ts_node_has_error(root)) return 0;
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    TSNode deepest = root;
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool broken = ts_node_has_error(node);
        if (broken) deepest = node;
        more = broken ? ts_tree_cursor_goto_first_child(&cursor) : ts_tree_cursor_goto_next_sibling(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
    return node_line(deepest);
}

static Str blanked(Arena *arena, Str text, void (*blank)(char *, size_t)) {
    if (!blank) return text;
    char *copy = memcpy(arena_bytes(arena, text.len), text.data, text.len);
    blank(copy, text.len);
    return (Str){copy, text.len};
}

static void extract(Parser *parser, Arena *arena, const Language *language, Str text, Outline *outline) {
    Extractor extractor = {.arena = arena,
                           .language = language,
                           .text = blanked(arena, text, language->mask),
                           .source = text,
                           .outline = outline};
    extractor.claimed = ARENA_NEW(arena, uint8_t, text.len / CHAR_BIT + 1);
    vec_push(arena, &extractor.scopes, (Scope){.end_byte = UINT32_MAX});
    if (!language->grammar) {
        language->read_rest(&extractor);
        return;
    }
    RuleIndex *rules = rule_index(parser, language);
    TSTree *tree = syntax_parse(rules->grammar, blanked(arena, extractor.text, language->hollow));
    if (tree) {
        syntax_walk(arena, tree, visit, &(Walk){&extractor, rules});
        leave_ended_scopes(&extractor, UINT32_MAX);
        extractor.ancestors.count = 0;
        if (language->read_rest) language->read_rest(&extractor);
        outline->error_line = first_error_line(ts_tree_root_node(tree));
    }
    syntax_release(tree);
}

const char *parser_format_of(Str path, Str text) {
    const Language *language = language_of(path, text);
    if (language) return language->name;
    const char *schema_format = schema_format_of(path);
    if (schema_format) return schema_format;
    Arena scratch = {0};
    Str extension = str_lower(&scratch, path_extension(path));
    const char *format = "text";
    if (str_among(extension, "md markdown mdx mdc")) format = "markdown";
    if (str_is(extension, "rst")) format = "rst";
    arena_free(&scratch);
    return format;
}

static Symbol file_symbol(Str text) {
    uint32_t lines = (uint32_t)str_count(text, '\n') + !str_ends(text, S("\n"));
    return (Symbol){
        .kind = SYMBOL_FILE, .first_line = 1, .start_line = 1, .name_line = 1, .body_line = 1, .end_line = lines};
}

Outline parser_outline(Parser *parser, Arena *arena, Str format, Str text) {
    Outline outline = {0};
    vec_push(arena, &outline.symbols, file_symbol(text));
    const Language *language = language_named(format);
    if (language && text.len) extract(parser, arena, language, text, &outline);
    if (str_is(format, "markdown")) sections_from_markdown(arena, text, &outline);
    if (str_is(format, "rst")) sections_from_rst(arena, text, &outline);
    windows_add(arena, text, &outline);
    schema_add_entries(arena, format, text, &outline);
    return outline;
}
