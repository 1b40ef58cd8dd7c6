/* A stylesheet's rules, each named by the classes and ids that it styles, and its variables, animations and mixins. */
#include "base/hash/map.h"
#include "code/parse/lexer.h"
#include "code/schemas/sheet.h"

SheetReader read_css, read_scss;

enum { NAMES_OF_RULE_MAX = 32 };

/* An address in url() needs no quotes, and "#{...}" opens no block. */
static size_t measure_opaque(Str before, Str rest) {
    char closer = 0;
    if (str_starts(rest, S("#{")) || str_starts(rest, S("@{"))) closer = '}';
    if (rest.data[0] == '(' && str_ends(before, S("url")) && rest.len > 1 && !strchr("\"'", rest.data[1])) closer = ')';
    if (!closer) return 0;
    size_t end = 1;
    while (end < rest.len && rest.data[end] != closer && rest.data[end] != '\n') end++;
    return MIN(end + 1, rest.len);
}

static const Spelling CSS = {NULL, true, "\"'", "-", .has_escapes = true, .measure_string = measure_opaque};
static const Spelling SCSS = {"//", true, "\"'", "-", .has_escapes = true, .measure_string = measure_opaque};

typedef struct {
    Str sigil;
    Str name;
} StyleName;

/* A block that is open. */
typedef struct {
    uint32_t first_entry; /* its entries are these, in a row */
    uint32_t entry_count;
    StyleName subject; /* what "&" stands for inside it */
    uint32_t line;
} Block;

typedef struct {
    Sheet *sheet;
    Lexer lexer;
    VEC(Lexeme) prelude; /* what has been read since the last brace or semicolon */
    VEC(Block) blocks;
    Map names; /* that have an entry */
} StyleReader;

static bool touches(Lexeme left, Lexeme right) { return left.text.data + left.text.len == right.text.data; }

static uint32_t add_style(StyleReader *reader, StyleName name, uint32_t line) {
    map_add(reader->sheet->arena, &reader->names, name.name, 0);
    return sheet_add(reader->sheet, (Entry){SYMBOL_STYLE, name.name, line, .value = name.sigil});
}

static void add_to_block(StyleReader *reader, Block *block, StyleName name) {
    const Symbol *symbols = reader->sheet->outline->symbols.items;
    if (block->entry_count == NAMES_OF_RULE_MAX) return;
    for (uint32_t i = 0; i < block->entry_count; i++) {
        if (str_equal(symbols[block->first_entry + i].name, name.name)) return;
    }
    if (add_style(reader, name, block->line)) block->entry_count++;
}

/* The class or id that starts at one lexeme of the prelude; "&-title" adds to the name of the rule round it. */
static StyleName name_at(const StyleReader *reader, size_t at, StyleName outer) {
    const Lexeme *mark = &reader->prelude.items[at];
    bool has_word = at + 1 < reader->prelude.count && mark[1].kind == LEXEME_WORD && touches(mark[0], mark[1]);
    if (!has_word || ascii_is_digit(mark[1].text.data[0])) return (StyleName){0};
    if (lexeme_is_mark(*mark, ".#")) return (StyleName){mark->text, mark[1].text};
    if (!lexeme_is_mark(*mark, "&") || !outer.name.len || outer.name.len > UINT8_MAX) return (StyleName){0};
    return (StyleName){outer.sigil,
                       str_format(reader->sheet->arena, "%.*s%.*s", STR_ARG(outer.name), STR_ARG(mark[1].text))};
}

/* `.menu .item` styles `item`. It is an entry for `menu` too, unless the file has one already. */
static void read_selectors(StyleReader *reader, Block *block) {
    StyleName outer = block->subject;
    StyleName last = {0};
    size_t depth = 0;
    for (size_t at = 0; at < reader->prelude.count; at++) {
        Lexeme lexeme = reader->prelude.items[at];
        if (lexeme_is_mark(lexeme, "([")) depth++;
        if (lexeme_is_mark(lexeme, ")]") && depth) depth--;
        if (!depth && lexeme_is_mark(lexeme, ",")) {
            add_to_block(reader, block, last);
            last = (StyleName){0};
        }
        StyleName name = depth ? (StyleName){0} : name_at(reader, at, outer);
        if (!name.name.len) continue;
        bool is_same_element = at > 0 && touches(reader->prelude.items[at - 1], lexeme);
        if (is_same_element || !map_find(&reader->names, last.name)) add_to_block(reader, block, last);
        block->subject = last = name;
    }
    add_to_block(reader, block, last);
}

static void open_block(StyleReader *reader) {
    const Lexeme *prelude = reader->prelude.items;
    size_t count = reader->prelude.count;
    Block block = {(uint32_t)reader->sheet->outline->symbols.count, .line = reader->lexer.current.line};
    if (count) block.line = prelude[0].line;
    if (reader->blocks.count) block.subject = vec_last(&reader->blocks)->subject;
    if (!count || !lexeme_is_mark(prelude[0], "@")) {
        read_selectors(reader, &block);
    } else if (count > 2 && lexeme_is_word(prelude[1], "keyframes -webkit-keyframes mixin function property utility")) {
        add_to_block(reader, &block, (StyleName){S(""), lexeme_unquoted(prelude[2])});
    }
    vec_push(reader->sheet->arena, &reader->blocks, block);
}

static void close_block(StyleReader *reader, uint32_t line) {
    Block block = reader->blocks.items[--reader->blocks.count];
    for (uint32_t i = 0; i < block.entry_count; i++) sheet_extend(reader->sheet, block.first_entry + i, line);
}

/* "--brand: red", "$brand: red" or "@brand: red". */
static void read_declaration(StyleReader *reader) {
    const Lexeme *prelude = reader->prelude.items;
    size_t count = reader->prelude.count;
    size_t at = count && lexeme_is_mark(prelude[0], "$@") ? 1 : 0;
    if (at + 1 >= count || prelude[at].kind != LEXEME_WORD || !lexeme_is_mark(prelude[at + 1], ":")) return;
    if (!at && !str_starts(prelude[0].text, S("--"))) return;
    StyleName name = {at ? prelude[0].text : S(""), prelude[at].text};
    sheet_extend(reader->sheet, add_style(reader, name, prelude[0].line), prelude[count - 1].end_line);
}

static void read_styles(Sheet *sheet, const Spelling *spelling) {
    StyleReader reader = {sheet, .lexer = lexer_new(spelling, sheet->text)};
    for (; !lexer_is_done(&reader.lexer); lexer_advance(&reader.lexer)) {
        Lexeme lexeme = reader.lexer.current;
        if (!lexeme_is_mark(lexeme, "{};")) {
            vec_push(sheet->arena, &reader.prelude, lexeme);
            continue;
        }
        if (lexeme_is_mark(lexeme, "{")) open_block(&reader);
        if (lexeme_is_mark(lexeme, ";}")) read_declaration(&reader);
        if (lexeme_is_mark(lexeme, "}") && !reader.blocks.count) sheet_complain(sheet, lexeme.line);
        if (lexeme_is_mark(lexeme, "}") && reader.blocks.count) close_block(&reader, lexeme.line);
        reader.prelude.count = 0;
    }
    if (reader.blocks.count) sheet_complain(sheet, reader.blocks.items[0].line);
    while (reader.blocks.count) close_block(&reader, reader.lexer.previous.end_line);
}

void read_css(Sheet *sheet) { read_styles(sheet, &CSS); }

void read_scss(Sheet *sheet) { read_styles(sheet, &SCSS); }
