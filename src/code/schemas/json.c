/* The keys of JSON, also with comments or bare keys. base/json gives nothing for a file that is being edited, so this
 * goes by the colons and brackets. */
#include "code/parse/lexer.h"
#include "code/schemas/keys.h"

SheetReader read_json;

static const Spelling SPELLING = {"//", true, "\"'", "$", .has_escapes = true};

void read_json(Sheet *sheet) {
    Lexer lexer = lexer_new(&SPELLING, sheet->text);
    /* A list at the top is data. */
    if (sheet->text.len > CONFIG_BYTES_MAX || !lexeme_is_mark(lexer.current, "{")) return;
    Config config = {.sheet = sheet};
    VEC(uint32_t) holders = {0}; /* for each open bracket, the key whose value it is or lies in */
    uint32_t key = 0;            /* the innermost whose value is being read */
    while (!lexer_is_done(&lexer)) {
        bool follows_value = !lexeme_is_mark(lexer.previous, "{,");
        Lexeme lexeme = lexer_advance(&lexer);
        if (lexeme_is_mark(lexeme, "{[")) {
            vec_push(sheet->arena, &holders, key);
        } else if (!holders.count) {
            sheet_complain(sheet, lexeme.line);
            continue;
        } else if (lexeme_is_mark(lexeme, "}]")) {
            key = holders.items[--holders.count];
        } else if (lexeme.kind != LEXEME_MARK && lexer_take_mark(&lexer, ":")) {
            if (follows_value) sheet_complain(sheet, lexeme.line);
            key = config_add(&config,
                             (ConfigKey){lexeme_unquoted(lexeme), .parent = *vec_last(&holders), .line = lexeme.line});
        }
        config_extend(&config, key, lexeme.end_line);
    }
    if (holders.count) sheet_complain(sheet, sheet->line_count);
    config_finish(&config);
}
