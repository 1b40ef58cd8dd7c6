/* GraphQL's types with their fields and values, their extensions, and named operations and fragments. */
#include "code/parse/lexer.h"
#include "code/schemas/changes.h"
#include "code/schemas/sheet.h"

SheetReader read_graphql;

static const Spelling SPELLING = {"#", .quotes = "\"", .has_escapes = true, .has_triple_quotes = true};

#define WITH_FIELDS "type interface input enum"
#define KEYWORDS WITH_FIELDS " union scalar directive query mutation subscription fragment extend schema"

/* A field may be named `type`, but no name follows it. So a definition is known even inside one that is left open. */
static bool starts_definition(const Lexer *lexer, size_t depth) {
    if (!lexeme_is_word(lexer->current, KEYWORDS)) return false;
    if (!depth) return true;
    Lexeme next = lexer_peek(lexer);
    return lexer_is_at_margin(lexer) && next.kind == LEXEME_WORD && next.line == lexer->current.line;
}

/* In an enum, any word but a directive's; elsewhere one that its arguments or its type follow. */
static bool starts_field(const Lexer *lexer, bool is_enum) {
    if (lexer->current.kind != LEXEME_WORD || lexeme_is_mark(lexer->previous, "@")) return false;
    return is_enum || lexeme_is_mark(lexer_peek(lexer), ":(");
}

/* Adds the entry that the current lexeme starts, with the description before it. */
static uint32_t add_described(Sheet *sheet, Lexeme before, Entry entry) {
    uint32_t added = sheet_add(sheet, entry);
    if (!added || before.kind != LEXEME_STRING) return added;
    Symbol *symbol = &sheet->outline->symbols.items[added];
    uint32_t start = (uint32_t)(before.text.data - sheet->text.data);
    symbol->first_line = MIN(before.line, symbol->start_line);
    symbol->doc = (Span){start, start + (uint32_t)before.text.len};
    return added;
}

static void read_body(Sheet *sheet, Lexer *lexer, Lexeme keyword, uint32_t type) {
    bool has_fields = type && lexeme_is_word(keyword, WITH_FIELDS);
    uint32_t field = 0;
    size_t depth = 0;
    bool is_in_braces = false;
    while (!lexer_is_done(lexer) && !starts_definition(lexer, depth)) {
        Lexeme lexeme = lexer->current;
        if (lexeme_is_mark(lexeme, "{") && !depth) is_in_braces = true;
        if (lexeme_is_mark(lexeme, "{(")) depth++;
        if (lexeme_is_mark(lexeme, "})") && depth) depth--;
        bool is_among_fields = has_fields && is_in_braces && depth == 1;
        if (is_among_fields && starts_field(lexer, lexeme_is_word(keyword, "enum")))
            field =
                add_described(sheet, lexer->previous, (Entry){SYMBOL_FIELD, lexeme.text, lexeme.line, .parent = type});
        lexer_advance(lexer);
        /* A description belongs to what follows it. */
        if (lexeme.kind == LEXEME_STRING) continue;
        if (depth) sheet_extend(sheet, field, lexeme.end_line);
        sheet_extend(sheet, type, lexeme.end_line);
        if (is_in_braces && !depth) return;
    }
    if (depth) sheet_complain(sheet, keyword.line);
}

static void read_definition(Sheet *sheet, Lexer *lexer) {
    Lexeme before = lexer->previous;
    Entry entry = {SYMBOL_SCHEMA, .line = lexer->current.line};
    Lexeme keyword = lexer_advance(lexer);
    if (lexeme_is_word(keyword, "extend")) {
        entry.value = CHANGE_EXTENDED;
        keyword = lexer_advance(lexer);
    }
    if (lexeme_is_word(keyword, "directive")) lexer_take_mark(lexer, "@");
    if (lexer->current.kind == LEXEME_WORD) entry.name = lexer_advance(lexer).text;
    read_body(sheet, lexer, keyword, add_described(sheet, before, entry));
}

void read_graphql(Sheet *sheet) {
    Lexer lexer = lexer_new(&SPELLING, sheet->text);
    while (!lexer_is_done(&lexer)) {
        if (starts_definition(&lexer, 0)) {
            read_definition(sheet, &lexer);
        } else if (lexeme_is_mark(lexer.current, "{")) {
            read_body(sheet, &lexer, lexer.current, 0);
        } else {
            lexer_advance(&lexer);
        }
    }
}
