#include "code/parse/lexer.h"

enum { TRIPLE = 3 };

#define NO_BREAK_SPACE S("\xC2\xA0")

static bool is_among(char c, const char *characters) { return c && characters && strchr(characters, c); }

static bool is_word_byte(const Spelling *spelling, char c) {
    return ascii_is_alnum(c) || c == '_' || (uint8_t)c >= 0x80 || is_among(c, spelling->word_marks);
}

/* Text that is pasted from a page has no-break spaces. 0 when `rest` starts with no space. */
static size_t space_length(Str rest) {
    if (ascii_is_space(rest.data[0])) return 1;
    return str_starts(rest, NO_BREAK_SPACE) ? NO_BREAK_SPACE.len : 0;
}

/* 0 when `rest` starts with none. */
static size_t comment_length(const Spelling *spelling, Str rest) {
    if (spelling->has_block_comments && str_starts(rest, S("/*"))) {
        size_t end = str_find(str_skip(rest, strlen("/*")), S("*/"));
        return end == STR_NONE ? rest.len : end + strlen("/**/");
    }
    if (!is_among(rest.data[0], spelling->line_comments)) return 0;
    Str openers = str_from(spelling->line_comments);
    for (Str opener; str_next(&openers, ' ', &opener);) {
        if (str_starts(rest, opener)) return MIN(str_find_char(rest, '\n'), rest.len);
    }
    return 0;
}

static size_t blank_length(const Spelling *spelling, Str rest) {
    size_t at = 0;
    while (at < rest.len) {
        size_t step = space_length(str_skip(rest, at));
        if (!step) step = comment_length(spelling, str_skip(rest, at));
        if (!step) break;
        at += step;
    }
    return at;
}

static size_t string_length(const Spelling *spelling, Str rest) {
    char quote = rest.data[0];
    bool is_triple = spelling->has_triple_quotes && str_count(str_slice(rest, 0, TRIPLE), quote) == TRIPLE;
    Str closer = str_slice(rest, 0, is_triple ? TRIPLE : 1);
    for (size_t at = closer.len; at < rest.len; at++) {
        char c = rest.data[at];
        if (c == '\n' && !is_triple) return at;
        if (c == quote && str_starts(str_skip(rest, at), closer)) return at + closer.len;
        if (c == '\\' && spelling->has_escapes) at++;
    }
    return rest.len;
}

/* The lexeme that starts at `start`, without its lines. */
static Lexeme lexeme_at(const Lexer *lexer, size_t start) {
    const Spelling *spelling = lexer->spelling;
    Str rest = str_skip(lexer->text, start);
    if (!rest.len) return (Lexeme){LEXEME_END, .text = rest};
    size_t len = 0;
    if (spelling->measure_string) len = spelling->measure_string(str_slice(lexer->text, 0, start), rest);
    if (!len && is_among(rest.data[0], spelling->quotes)) len = string_length(spelling, rest);
    if (len) return (Lexeme){LEXEME_STRING, .text = str_slice(rest, 0, len)};
    while (len < rest.len && is_word_byte(spelling, rest.data[len]) && !space_length(str_skip(rest, len))) len++;
    if (len) return (Lexeme){LEXEME_WORD, .text = str_slice(rest, 0, len)};
    return (Lexeme){LEXEME_MARK, .text = str_slice(rest, 0, 1)};
}

static uint32_t last_line_of(Lexeme lexeme) {
    if (lexeme.kind != LEXEME_STRING) return lexeme.line;
    return lexeme.line + (uint32_t)str_count(str_trim_end(lexeme.text), '\n');
}

static Lexeme lexeme_from(const Lexer *lexer, size_t offset, uint32_t line) {
    size_t start = offset + blank_length(lexer->spelling, str_skip(lexer->text, offset));
    Lexeme lexeme = lexeme_at(lexer, start);
    lexeme.line = line + (uint32_t)str_count(str_slice(lexer->text, offset, start), '\n');
    lexeme.end_line = last_line_of(lexeme);
    return lexeme;
}

Lexer lexer_new(const Spelling *spelling, Str text) {
    Lexer lexer = {spelling, text, .previous.text = str_slice(text, 0, 0)};
    lexer.current = lexeme_from(&lexer, 0, 1);
    return lexer;
}

Lexeme lexer_peek(const Lexer *lexer) {
    Lexeme current = lexer->current;
    if (current.kind == LEXEME_END) return current;
    return lexeme_from(lexer, lexer_offset(lexer, current) + str_trim_end(current.text).len, current.end_line);
}

Lexeme lexer_advance(Lexer *lexer) {
    if (lexer_is_done(lexer)) return lexer->current;
    Lexeme next = lexer_peek(lexer);
    lexer->previous = lexer->current;
    lexer->current = next;
    return lexer->previous;
}

void lexer_stretch(Lexer *lexer, size_t offset) {
    Lexeme *current = &lexer->current;
    current->kind = LEXEME_STRING;
    current->text = str_slice(lexer->text, lexer_offset(lexer, *current), offset);
    current->end_line = last_line_of(*current);
}

Str lexeme_unquoted(Lexeme lexeme) {
    if (lexeme.kind != LEXEME_STRING) return lexeme.text;
    return str_slice(lexeme.text, 1, lexeme.text.len - 1);
}

bool lexer_take_mark(Lexer *lexer, const char *marks) {
    if (!lexeme_is_mark(lexer->current, marks)) return false;
    lexer_advance(lexer);
    return true;
}
