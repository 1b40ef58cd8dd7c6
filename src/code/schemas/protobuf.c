/* Protocol Buffers: messages and enums with their fields and values, and services with their RPCs. Each RPC is a route
 * under its gRPC path, and so is each path of its google.api.http option. */
#include "code/parse/lexer.h"
#include "code/schemas/sheet.h"
#include "code/web/url.h"

SheetReader read_protobuf;

enum { DEPTH_MAX = 64 };

static const Spelling SPELLING = {"//", .has_block_comments = true, .quotes = "\"'", .word_marks = ".",
                                  .has_escapes = true};

typedef enum { IN_FILE, IN_FIELDS, IN_SERVICE, IN_RPC, IN_OPTION } Inside;

/* What a pair of braces holds. */
typedef struct {
    Inside inside;
    uint32_t entry; /* that has what is in them */
    WebFact rpc;
} Braces;

typedef struct {
    Sheet *sheet;
    Lexer lexer;
    Str package;
    Braces open[DEPTH_MAX];
    size_t depth;
    Braces next; /* what the statement in hand would open */
} ProtoReader;

static Braces *innermost(ProtoReader *reader) { return &reader->open[MIN(reader->depth, DEPTH_MAX - 1)]; }

static uint32_t add_entry(ProtoReader *reader, SymbolKind kind, Lexeme name) {
    return sheet_add(reader->sheet, (Entry){kind, name.text, name.line, .parent = innermost(reader)->entry});
}

static void add_fact(ProtoReader *reader, WebFact fact) {
    Sheet *sheet = reader->sheet;
    if (!fact.symbol || fact.path.len > WEB_PATH_BYTES_MAX) return;
    fact.line = sheet->outline->symbols.items[fact.symbol].name_line;
    vec_push(sheet->arena, &sheet->outline->web, fact);
}

/* `rpc Name(stream Request)`, from after its keyword. */
static void read_rpc(ProtoReader *reader) {
    Lexer *lexer = &reader->lexer;
    Arena *arena = reader->sheet->arena;
    Lexeme name = lexer_advance(lexer);
    lexer_take_mark(lexer, "(");
    if (lexeme_is_word(lexer->current, "stream")) lexer_advance(lexer);
    Str request = expression_last_name(lexer->current.text);
    Str service = reader->sheet->outline->symbols.items[innermost(reader)->entry].name;
    Str path = str_format(arena, "/%.*s%s%.*s/%.*s", STR_ARG(reader->package), reader->package.len ? "." : "",
                          STR_ARG(service), STR_ARG(name.text));
    WebFact fact = {WEB_ROUTE,
                    WEB_HANDLED_AS_RPC,
                    S("POST"),
                    path,
                    request,
                    .target = str_format(arena, "%.*s#%.*s", STR_ARG(service), STR_ARG(name.text)),
                    .symbol = add_entry(reader, SYMBOL_SCHEMA, name)};
    add_fact(reader, fact);
    reader->next = (Braces){IN_RPC, fact.symbol, fact};
}

/* `post: "/v1/x"` at any depth of an option, or `option (google.api.http).post = "/v1/x"`. */
static void read_binding(ProtoReader *reader, Lexeme key) {
    Lexeme value = lexer_peek(&reader->lexer);
    WebFact fact = innermost(reader)->rpc;
    fact.verb = url_verb(expression_last_name(key.text));
    fact.path = lexeme_unquoted(value);
    if (!fact.symbol || !fact.verb.len || value.kind != LEXEME_STRING || !str_starts(fact.path, S("/"))) return;
    Str name = str_format(reader->sheet->arena, "%.*s %.*s", STR_ARG(fact.verb), STR_ARG(fact.path));
    fact.symbol = sheet_add(reader->sheet, (Entry){SYMBOL_ROUTE, name, value.line, .parent = fact.symbol});
    add_fact(reader, fact);
}

static void close_braces(ProtoReader *reader, uint32_t line) {
    sheet_extend(reader->sheet, innermost(reader)->entry, line);
    if (reader->depth) reader->depth--;
}

/* One at the margin is at the top of the file, though a brace before it was left open. */
static void read_definition(ProtoReader *reader, Lexeme keyword, bool is_at_margin) {
    if (is_at_margin && reader->depth) {
        sheet_complain(reader->sheet, keyword.line);
        while (reader->depth) close_braces(reader, keyword.line - 1);
    }
    Lexeme name = lexer_advance(&reader->lexer);
    bool is_service = lexeme_is_word(keyword, "service");
    reader->next = (Braces){is_service ? IN_SERVICE : IN_FIELDS, .entry = add_entry(reader, SYMBOL_SCHEMA, name)};
}

/* A field or a value is a name before "=" and a number. */
static bool is_field(const Lexer *lexer) {
    Str number = lexer_peek(lexer).text;
    return lexeme_is_mark(lexer->current, "=") && number.len &&
           (ascii_is_digit(number.data[0]) || number.data[0] == '-');
}

static void read_word(ProtoReader *reader) {
    Lexer *lexer = &reader->lexer;
    bool is_at_margin = lexer_is_at_margin(lexer);
    Lexeme word = lexer_advance(lexer);
    const Braces *around = innermost(reader);
    bool is_before_name = lexer->current.kind == LEXEME_WORD;
    if (is_before_name && lexeme_is_word(word, "message enum service") && lexeme_is_mark(lexer_peek(lexer), "{")) {
        read_definition(reader, word, is_at_margin);
    } else if (is_before_name && around->inside == IN_FILE && lexeme_is_word(word, "package")) {
        reader->package = lexer->current.text;
    } else if (is_before_name && around->inside == IN_SERVICE && lexeme_is_word(word, "rpc")) {
        read_rpc(reader);
    } else if (is_before_name && around->inside == IN_FIELDS && lexeme_is_word(word, "oneof")) {
        reader->next = *around;
    } else if (around->inside == IN_FIELDS && is_field(lexer)) {
        add_entry(reader, SYMBOL_FIELD, word);
    } else if (lexeme_is_mark(lexer->current, ":=")) {
        read_binding(reader, word);
    }
}

static void read_mark(ProtoReader *reader) {
    Lexeme mark = lexer_advance(&reader->lexer);
    if (lexeme_is_mark(mark, "{[")) {
        Braces opened = reader->next;
        if (opened.inside == IN_FILE) opened = (Braces){IN_OPTION, .rpc = innermost(reader)->rpc};
        reader->depth++;
        *innermost(reader) = opened;
    }
    if (lexeme_is_mark(mark, "}]")) close_braces(reader, mark.line);
    if (lexeme_is_mark(mark, ";") && reader->next.inside == IN_RPC)
        sheet_extend(reader->sheet, reader->next.entry, mark.line);
    if (lexeme_is_mark(mark, "{[}];")) reader->next = (Braces){0};
}

void read_protobuf(Sheet *sheet) {
    ProtoReader *reader = ARENA_NEW(sheet->arena, ProtoReader, 1);
    reader->sheet = sheet;
    reader->lexer = lexer_new(&SPELLING, sheet->text);
    while (!lexer_is_done(&reader->lexer)) {
        if (reader->lexer.current.kind == LEXEME_WORD) {
            read_word(reader);
        } else {
            read_mark(reader);
        }
    }
    if (reader->depth) sheet_complain(sheet, sheet->line_count);
    while (reader->depth) close_braces(reader, sheet->line_count);
}
