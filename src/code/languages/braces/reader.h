/* Reads Dart and Groovy, for which no registry has a grammar that keeps up with the language. Both put types and
 * functions in braces, as Java does, so this goes by brackets and by the words before them. It adds to the outline
 * what a table of rules would. */
#ifndef CODE_BRACES_READER_H
#define CODE_BRACES_READER_H

#include "code/parse/extractor.h"
#include "code/parse/lexer.h"

typedef struct BraceReader BraceReader;

/* Lists are separated by spaces. */
typedef struct {
    Spelling spelling;
    const char *keywords;      /* that name nothing */
    const char *modifiers;     /* that may stand before a variable's name, as a type does */
    const char *type_words;    /* that start a class or the like */
    const char *directives;    /* that start an import or the like */
    const char *test_calls;    /* that take a title and then a test */
    bool lines_end_statements; /* and then statements may stand among declarations, and calls need no brackets */
    /* Takes the lexemes from its first word up to its semicolon or its line's end. */
    void (*read_directive)(BraceReader *reader, size_t from, size_t to);
} BraceDialect;

struct BraceReader {
    Extractor *extractor;
    const BraceDialect *dialect;
    VEC(Lexeme) lexemes; /* the last is LEXEME_END */
    size_t *partners;    /* for an opening bracket, the closing one; for anything else, itself */
};

/* Splits the text and pairs its brackets. One that is never closed ends before the next line at the margin. */
BraceReader braces_open(Extractor *extractor, const BraceDialect *dialect);

/* Any position may be asked for, also one before the first. */
static inline Lexeme braces_at(const BraceReader *reader, size_t at) {
    return reader->lexemes.items[MIN(at, reader->lexemes.count - 1)];
}
static inline bool braces_is_mark(const BraceReader *reader, size_t at, const char *marks) {
    return lexeme_is_mark(braces_at(reader, at), marks);
}
static inline bool braces_is_word(const BraceReader *reader, size_t at, const char *words) {
    return lexeme_is_word(braces_at(reader, at), words);
}
/* A word that is no keyword, modifier or number. */
bool braces_is_name(const BraceReader *reader, size_t at);
bool braces_starts_line(const BraceReader *reader, size_t at);
/* The position after one lexeme, or after all that a bracket there holds. */
size_t braces_next(const BraceReader *reader, size_t at);
/* The position after type arguments that open at `at`; `at` itself if none do. */
size_t braces_past_generics(const BraceReader *reader, size_t at);
/* The text of the lexemes `first` to `last`. */
Str braces_text(const BraceReader *reader, size_t first, size_t last);
/* An instance of the type that is written just before the name at `at`; "" when there is none. */
Str braces_type_before(const BraceReader *reader, size_t at);

typedef struct {
    SymbolKind kind;
    Str name;
    Str value;
    unsigned flags;
    /* Positions. */
    size_t first; /* with its annotations */
    size_t head;  /* after them */
    size_t name_at;
    size_t body; /* the first after the signature */
    size_t last;
} BraceDefinition;

/* Adds a symbol and enters it. NULL, and nothing to leave, when they are nested too deeply. */
Symbol *braces_enter(BraceReader *reader, BraceDefinition definition);
void braces_leave(BraceReader *reader);
void braces_import(BraceReader *reader, Str module, Str name, Str alias, size_t at);

/* For a Spelling: the length of a string in any quotes, which may have "${...}" with more strings in it. */
size_t braces_measure_string(Str rest, bool is_raw);

#endif
