/* Splits text into words, strings and marks, for the readers that have no grammar. It passes over comments, never
 * fails, and allocates nothing. To look further ahead, advance a copy. */
#ifndef CODE_LEXER_H
#define CODE_LEXER_H

#include "base/str.h"

/* How one format is spelled. */
typedef struct {
    const char *line_comments; /* what starts one, separated by spaces */
    bool has_block_comments;   /* C's */
    const char *quotes;        /* each opens and closes a string */
    const char *word_marks;    /* what a word may hold beside letters, digits and "_" */
    bool has_escapes;          /* a backslash takes the next character with it */
    bool has_triple_quotes;    /* a string in these may have many lines; any other ends with its line */
    /* For strings with rules of their own: the length of the one that starts `rest`, or 0. Or NULL. */
    size_t (*measure_string)(Str before, Str rest);
} Spelling;

typedef enum { LEXEME_END, LEXEME_WORD, LEXEME_STRING, LEXEME_MARK } LexemeKind;

typedef struct {
    LexemeKind kind;
    Str text; /* a string's has its quotes; a mark is one character */
    uint32_t line;
    uint32_t end_line;
} Lexeme;

typedef struct {
    const Spelling *spelling;
    Str text;
    Lexeme current;
    Lexeme previous;
} Lexer;

/* Stands on the first lexeme. */
Lexer lexer_new(const Spelling *spelling, Str text);
/* Returns the lexeme that it leaves. At the end it stays there. */
Lexeme lexer_advance(Lexer *lexer);
/* The lexeme after the current one. */
Lexeme lexer_peek(const Lexer *lexer);
/* Makes the current lexeme a string that ends at `offset`, which is not before its own end. */
void lexer_stretch(Lexer *lexer, size_t offset);

static inline bool lexeme_is_mark(Lexeme lexeme, const char *marks) {
    return lexeme.kind == LEXEME_MARK && lexeme.text.data[0] && strchr(marks, lexeme.text.data[0]);
}
/* `words` are separated by spaces. */
static inline bool lexeme_is_word(Lexeme lexeme, const char *words) {
    return lexeme.kind == LEXEME_WORD && str_among(lexeme.text, words);
}
/* A string's text without its quotes, or a word as it is. */
Str lexeme_unquoted(Lexeme lexeme);

static inline bool lexer_is_done(const Lexer *lexer) { return lexer->current.kind == LEXEME_END; }
static inline size_t lexer_offset(const Lexer *lexer, Lexeme lexeme) {
    return (size_t)(lexeme.text.data - lexer->text.data);
}
/* Whether the current lexeme is the first of its line, and whether it is also in the first column. */
static inline bool lexer_starts_line(const Lexer *lexer) { return lexer->current.line > lexer->previous.end_line; }
static inline bool lexer_is_at_margin(const Lexer *lexer) {
    size_t offset = lexer_offset(lexer, lexer->current);
    return offset == 0 || lexer->text.data[offset - 1] == '\n';
}
/* Advances if the current lexeme is one of `marks`. */
bool lexer_take_mark(Lexer *lexer, const char *marks);

#endif
