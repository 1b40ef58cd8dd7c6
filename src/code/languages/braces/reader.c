#include "code/languages/braces/reader.h"

#include "base/text/utf8.h"
#include "code/parse/expression.h"

enum { GENERICS_LEXEMES_MAX = 60, NAME_BYTES_MAX = 200, NESTED_STRINGS_MAX = 8, TRIPLE = 3 };

static size_t string_length(Str rest, bool is_raw, size_t depth);

/* From "${" to its "}", or to the end of the line unless the string has many. */
static size_t insertion_length(Str rest, bool is_triple, size_t depth) {
    size_t open = 0;
    for (size_t at = 1; at < rest.len; at++) {
        char c = rest.data[at];
        if (c == '\n' && !is_triple && !open) return at;
        if (c == '{') open++;
        if (c == '}' && --open == 0) return at + 1;
        if ((c == '"' || c == '\'') && depth < NESTED_STRINGS_MAX)
            at += string_length(str_skip(rest, at), false, depth + 1) - 1;
    }
    return rest.len;
}

static size_t string_length(Str rest, bool is_raw, size_t depth) {
    char quote = rest.data[0];
    bool is_triple = str_count(str_slice(rest, 0, TRIPLE), quote) == TRIPLE;
    Str closer = str_slice(rest, 0, is_triple ? TRIPLE : 1);
    for (size_t at = closer.len; at < rest.len; at++) {
        char c = rest.data[at];
        if (c == '\n' && !is_triple) return at;
        if (c == quote && str_starts(str_skip(rest, at), closer)) return at + closer.len;
        if (c == '\\' && !is_raw) at++;
        if (c == '$' && !is_raw && str_starts(str_skip(rest, at), S("${")))
            at += insertion_length(str_skip(rest, at), is_triple, depth) - 1;
    }
    return rest.len;
}

size_t braces_measure_string(Str rest, bool is_raw) {
    return rest.data[0] == '"' || rest.data[0] == '\'' ? string_length(rest, is_raw, 0) : 0;
}

static void complain(BraceReader *reader, size_t at) {
    Outline *outline = reader->extractor->outline;
    if (!outline->error_line) outline->error_line = braces_at(reader, at).line;
}

static bool is_at_margin(const BraceReader *reader, size_t at) {
    const char *start = braces_at(reader, at).text.data;
    return start > reader->extractor->text.data && start[-1] == '\n';
}

typedef VEC(size_t) Positions;

static void close_all(BraceReader *reader, Positions *open, size_t kept, size_t last) {
    for (; open->count > kept; open->count--) {
        complain(reader, *vec_last(open));
        reader->partners[*vec_last(open)] = last;
    }
}

static bool are_pair(Lexeme opening, Lexeme closing) {
    static const char PAIRS[] = "()[]{}";
    return strchr(PAIRS, opening.text.data[0])[1] == closing.text.data[0];
}

/* False if they do not all pair. With `trusts_margin`, a word at the margin closes whatever is open. */
static bool pair_brackets(BraceReader *reader, bool trusts_margin) {
    Positions open = {0};
    bool is_sound = true;
    size_t end = reader->lexemes.count - 1;
    for (size_t at = 0; at <= end; at++) {
        Lexeme lexeme = braces_at(reader, at);
        reader->partners[at] = at;
        if (trusts_margin && lexeme.kind == LEXEME_WORD && is_at_margin(reader, at))
            close_all(reader, &open, 0, at - 1);
        if (lexeme_is_mark(lexeme, "([{")) vec_push(reader->extractor->arena, &open, at);
        if (!lexeme_is_mark(lexeme, ")]}")) continue;
        /* A brace also ends what was left open inside it. */
        while (open.count && lexeme_is_mark(lexeme, "}") && !braces_is_mark(reader, *vec_last(&open), "{")) {
            close_all(reader, &open, open.count - 1, at - 1);
            is_sound = false;
        }
        if (open.count && are_pair(braces_at(reader, *vec_last(&open)), lexeme)) {
            reader->partners[open.items[--open.count]] = at;
        } else {
            complain(reader, at);
            is_sound = false;
        }
    }
    is_sound &= !open.count;
    close_all(reader, &open, 0, end - 1);
    return is_sound;
}

BraceReader braces_open(Extractor *extractor, const BraceDialect *dialect) {
    BraceReader reader = {.extractor = extractor, .dialect = dialect};
    Lexer lexer = lexer_new(&dialect->spelling, extractor->text);
    while (!lexer_is_done(&lexer)) {
        Lexeme lexeme = lexer_advance(&lexer);
        vec_push(extractor->arena, &reader.lexemes, lexeme);
    }
    vec_push(extractor->arena, &reader.lexemes, lexer.current);
    reader.partners = ARENA_NEW(extractor->arena, size_t, reader.lexemes.count);
    if (!pair_brackets(&reader, false)) pair_brackets(&reader, true);
    return reader;
}

bool braces_is_name(const BraceReader *reader, size_t at) {
    Lexeme lexeme = braces_at(reader, at);
    if (lexeme.kind != LEXEME_WORD || ascii_is_digit(lexeme.text.data[0])) return false;
    if (!ascii_is_lower(lexeme.text.data[0])) return true;
    return !str_among(lexeme.text, reader->dialect->keywords) && !str_among(lexeme.text, reader->dialect->modifiers);
}

bool braces_starts_line(const BraceReader *reader, size_t at) {
    return at == 0 || braces_at(reader, at).line > braces_at(reader, at - 1).end_line;
}

size_t braces_next(const BraceReader *reader, size_t at) {
    return at < reader->lexemes.count ? reader->partners[at] + 1 : at + 1;
}

static bool may_be_in_type(const BraceReader *reader, size_t at) {
    return braces_at(reader, at).kind == LEXEME_WORD || braces_is_mark(reader, at, "<>,.?[]()");
}

size_t braces_past_generics(const BraceReader *reader, size_t at) {
    if (!braces_is_mark(reader, at, "<")) return at;
    size_t depth = 0;
    size_t end = at;
    for (size_t steps = 0; steps < GENERICS_LEXEMES_MAX; steps++, end = braces_next(reader, end)) {
        if (!may_be_in_type(reader, end) || braces_is_mark(reader, end, ")]")) break;
        depth += braces_is_mark(reader, end, "<");
        if (braces_is_mark(reader, end, ">") && --depth == 0) return end + 1;
    }
    return at;
}

Str braces_text(const BraceReader *reader, size_t first, size_t last) {
    const char *start = braces_at(reader, first).text.data;
    Str end = braces_at(reader, MAX(first, last)).text;
    return (Str){start, (size_t)(end.data + end.len - start)};
}

/* The "<" for the ">" at `at`; SIZE_MAX when it is a comparison or an arrow. */
static size_t start_of_generics(const BraceReader *reader, size_t at) {
    size_t depth = 0;
    for (size_t start = at; at - start < GENERICS_LEXEMES_MAX && may_be_in_type(reader, start); start--) {
        depth += braces_is_mark(reader, start, ">");
        if (braces_is_mark(reader, start, "<") && --depth == 0) return start;
    }
    return SIZE_MAX;
}

Str braces_type_before(const BraceReader *reader, size_t at) {
    if (at == 0 || (reader->dialect->lines_end_statements && braces_starts_line(reader, at))) return S("");
    size_t type = at - 1;
    /* `A? b`, and not `a ? b`. */
    Str before_mark = braces_at(reader, type - 1).text;
    if (braces_is_mark(reader, type, "?") && before_mark.data + before_mark.len == braces_at(reader, type).text.data)
        type--;
    if (braces_is_mark(reader, type, "]") && braces_is_mark(reader, type - 1, "[")) return EXPRESSION_BUILTIN;
    if (braces_is_mark(reader, type, ">")) {
        type = start_of_generics(reader, type);
        if (type == SIZE_MAX) return S("");
        type--;
    }
    if (braces_is_word(reader, type, reader->dialect->modifiers)) return EXPRESSION_UNKNOWN;
    Str name = braces_at(reader, type).text;
    if (!braces_is_name(reader, type) || (ascii_is_lower(name.data[0]) && reader->dialect->lines_end_statements))
        return S("");
    if (str_among(name, reader->extractor->language->wrapper_types)) return EXPRESSION_UNKNOWN;
    if (braces_is_mark(reader, type - 1, ".") && braces_is_name(reader, type - 2))
        name = braces_text(reader, type - 2, type);
    return expression_then(reader->extractor->arena, name, STEP_CALL);
}

static uint32_t offset_of(const BraceReader *reader, const char *byte) {
    return (uint32_t)(byte - reader->extractor->text.data);
}

/* All that lies between two lexemes is space and comments. Those with no blank line after them are the symbol's. */
static void take_comment(const BraceReader *reader, size_t first, Symbol *symbol) {
    Str text = reader->extractor->text;
    Str previous = first ? braces_at(reader, first - 1).text : str_slice(text, 0, 0);
    Str gap = str_slice(text, offset_of(reader, previous.data + previous.len),
                        offset_of(reader, braces_at(reader, first).text.data));
    size_t end = str_find_last(gap, '\n');
    if (end == STR_NONE) return;
    for (Str above = str_slice(gap, 0, end); symbol->first_line > 1;) {
        size_t line_break = str_find_last(above, '\n');
        if (line_break == STR_NONE && first) return;
        Str line = str_trim(line_break == STR_NONE ? above : str_skip(above, line_break + 1));
        if (!line.len) return;
        symbol->first_line--;
        symbol->doc = (Span){offset_of(reader, line.data), offset_of(reader, gap.data + end)};
        if (line_break == STR_NONE) return;
        above.len = line_break;
    }
}

Symbol *braces_enter(BraceReader *reader, BraceDefinition definition) {
    Extractor *extractor = reader->extractor;
    Outline *outline = extractor->outline;
    if (!definition.name.len || extractor->scopes.count >= SCOPES_MAX) return NULL;
    size_t signature_end = MAX(definition.body, definition.name_at + 1) - 1;
    Str signature = braces_text(reader, definition.head, signature_end);
    uint32_t start = offset_of(reader, signature.data);
    uint32_t file_end = outline->symbols.items[0].end_line;
    bool is_member = symbol_has_members(extract_enclosing(extractor)->kind) && !extract_in_code(extractor);
    Symbol symbol = {.name = utf8_truncate(definition.name, NAME_BYTES_MAX),
                     .value = definition.value,
                     .kind = definition.kind == SYMBOL_FUNCTION && is_member ? SYMBOL_METHOD : definition.kind,
                     .flags = definition.flags,
                     .parent = vec_last(&extractor->scopes)->symbol,
                     .start_line = braces_at(reader, definition.first).line,
                     .name_line = braces_at(reader, definition.name_at).line,
                     .body_line = MIN(braces_at(reader, signature_end).end_line, file_end),
                     .signature = {start, start + (uint32_t)signature.len}};
    symbol.first_line = symbol.start_line;
    symbol.end_line = MAX(MIN(braces_at(reader, definition.last).end_line, file_end), symbol.body_line);
    take_comment(reader, definition.first, &symbol);
    Scope scope = {(uint32_t)outline->symbols.count, UINT32_MAX, extractor->locals.count,
                   .is_code = !symbol_has_members(symbol.kind)};
    vec_push(extractor->arena, &outline->symbols, symbol);
    vec_push(extractor->arena, &extractor->scopes, scope);
    return vec_last(&outline->symbols);
}

void braces_leave(BraceReader *reader) {
    Extractor *extractor = reader->extractor;
    extractor->locals.count = vec_last(&extractor->scopes)->first_local;
    extractor->scopes.count--;
}

void braces_import(BraceReader *reader, Str module, Str name, Str alias, size_t at) {
    Import import = {module, name, alias, braces_at(reader, at).line};
    if (module.len) vec_push(reader->extractor->arena, &reader->extractor->outline->imports, import);
}
