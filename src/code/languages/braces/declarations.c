#include "code/languages/braces/declarations.h"

#include "code/languages/braces/statements.h"
#include "code/parse/expression.h"

/* One declaration or statement. Positions are of lexemes. */
typedef struct {
    size_t first;
    size_t head; /* after its annotations */
    size_t stop; /* the first "(", "=", "{" or ";" outside any type, or its end */
    size_t body; /* its "{", or `end` when it has none */
    size_t end;  /* the first that is not its own */
} Piece;

static void read_pieces(BraceReader *reader, size_t from, size_t to);

static size_t past_annotations(const BraceReader *reader, size_t at, size_t to) {
    while (at + 1 < to && braces_is_mark(reader, at, "@") && !braces_is_word(reader, at + 1, "interface")) {
        at += 2;
        while (braces_is_mark(reader, at, ".")) at += 2;
        if (braces_is_mark(reader, at, "(") && !braces_starts_line(reader, at)) at = braces_next(reader, at);
    }
    return MIN(at, to);
}

static bool starts_statement(const BraceReader *reader, size_t at) {
    if (!reader->dialect->lines_end_statements || !braces_starts_line(reader, at)) return false;
    bool is_continued = braces_is_mark(reader, at - 1, ",=+-|&?:(") || braces_is_mark(reader, at, "{.?:|&");
    return !is_continued && !braces_is_word(reader, at, "extends implements throws");
}

/* Brackets that belong to a type: a record's, or those after Dart's `Function`. */
static bool is_bracket_of_type(const BraceReader *reader, size_t head, size_t at) {
    if (reader->dialect->lines_end_statements) return false;
    return at == head || braces_is_word(reader, at - 1, "Function static final late const external typedef");
}

static size_t find_stop(const BraceReader *reader, size_t head, size_t to) {
    size_t at = head;
    while (at < to && (at == head || !starts_statement(reader, at))) {
        if (braces_is_word(reader, at, "operator") && braces_at(reader, at + 1).kind == LEXEME_MARK) {
            while (at < to && !braces_is_mark(reader, at, "(;")) at++;
            return at;
        }
        if (braces_is_mark(reader, at, "={;")) break;
        if (braces_is_mark(reader, at, "(") && !is_bracket_of_type(reader, head, at)) break;
        at = MAX(braces_past_generics(reader, at), braces_next(reader, at));
    }
    return MIN(at, to);
}

static Piece piece_at(const BraceReader *reader, size_t first, size_t to) {
    Piece piece = {first, .head = past_annotations(reader, first, to)};
    piece.stop = find_stop(reader, piece.head, to);
    bool is_value = false;
    bool has_initializers = false;
    size_t at = piece.stop;
    for (; at < to && (at == piece.head || !starts_statement(reader, at)); at = braces_next(reader, at)) {
        if (braces_is_mark(reader, at, ";")) {
            at++;
            break;
        }
        has_initializers |= braces_is_mark(reader, at, ":");
        is_value |= braces_is_mark(reader, at, "=") && !has_initializers;
        bool is_literal =
            has_initializers && (braces_is_mark(reader, at - 1, "=?>") || braces_is_word(reader, at - 1, "const"));
        if (!braces_is_mark(reader, at, "{") || is_value || is_literal) continue;
        piece.body = at;
        piece.end = MIN(braces_next(reader, at), to);
        return piece;
    }
    piece.body = piece.end = MIN(MAX(at, first + 1), to);
    return piece;
}

static BraceDefinition definition_of(const BraceReader *reader, const Piece *piece, SymbolKind kind, size_t name_at) {
    return (BraceDefinition){kind,
                             lexeme_unquoted(braces_at(reader, name_at)),
                             .first = piece->first,
                             .head = piece->head,
                             .name_at = name_at,
                             .body = piece->body,
                             .last = piece->end - 1};
}

static void read_bases(BraceReader *reader, size_t from, size_t to) {
    for (size_t at = from; at < to; at = MAX(braces_past_generics(reader, at), braces_next(reader, at))) {
        bool is_listed =
            braces_is_mark(reader, at - 1, ",=") || braces_is_word(reader, at - 1, "extends implements with on");
        if (!is_listed || !braces_is_name(reader, at)) continue;
        size_t first = at;
        while (braces_is_mark(reader, at + 1, ".") && at + 2 < to) at += 2;
        size_t start;
        Str base = expression_from_code(reader->extractor->arena, braces_text(reader, first, at), &start);
        extract_ref(reader->extractor, REF_BASE, base, braces_at(reader, at).line);
    }
}

/* Returns the position after them. */
static size_t read_enum_values(BraceReader *reader, size_t at, size_t to) {
    for (bool has_more = true; has_more;) {
        Piece value = {at, .head = past_annotations(reader, at, to)};
        if (value.head >= to || !braces_is_name(reader, value.head)) break;
        value.body = value.end = value.head + 1;
        while (value.end < to && braces_is_mark(reader, value.end, "({")) value.end = braces_next(reader, value.end);
        if (braces_enter(reader, definition_of(reader, &value, SYMBOL_VARIABLE, value.head))) {
            braces_read_code(reader, value.head + 1, value.end);
            braces_leave(reader);
        }
        has_more = braces_is_mark(reader, value.end, ",");
        at = value.end + has_more;
    }
    return at;
}

/* `extension Short on String` adds to String. */
static BraceDefinition type_definition(const BraceReader *reader, const Piece *piece, size_t keyword) {
    size_t name_at = keyword + 1;
    bool is_extension = braces_is_word(reader, keyword, "extension") && !braces_is_word(reader, name_at, "type");
    while (name_at < piece->stop && braces_is_word(reader, name_at, "type const class")) name_at++;
    if (!is_extension) {
        SymbolKind kind = braces_is_word(reader, keyword, "interface trait mixin") ? SYMBOL_INTERFACE : SYMBOL_CLASS;
        return definition_of(reader, piece, braces_is_word(reader, name_at - 1, "class") ? SYMBOL_CLASS : kind,
                             name_at);
    }
    while (name_at + 1 < piece->stop && !braces_is_word(reader, name_at - 1, "on")) name_at++;
    BraceDefinition definition = definition_of(reader, piece, SYMBOL_IMPL, name_at);
    definition.value = definition.name;
    return definition;
}

static bool read_type(BraceReader *reader, const Piece *piece) {
    size_t keyword = piece->head;
    while (keyword < piece->stop && !braces_is_word(reader, keyword, reader->dialect->type_words)) keyword++;
    bool is_named = keyword + 1 < piece->stop && braces_at(reader, keyword + 1).kind == LEXEME_WORD;
    if (!is_named || braces_is_mark(reader, keyword - 1, ".")) return false;
    BraceDefinition definition = type_definition(reader, piece, keyword);
    if (definition.name_at >= piece->stop || !braces_enter(reader, definition)) return true;
    braces_read_code(reader, piece->first, piece->head);
    read_bases(reader, definition.name_at + 1, piece->body);
    if (piece->body < piece->end) {
        size_t from = piece->body + 1;
        size_t to = piece->end - braces_is_mark(reader, piece->end - 1, "}");
        read_pieces(reader, braces_is_word(reader, keyword, "enum") ? read_enum_values(reader, from, to) : from, to);
    }
    braces_leave(reader);
    return true;
}

/* The last name before the piece's stop, past any type parameters. SIZE_MAX when there is none. */
static size_t find_name(const BraceReader *reader, const Piece *piece) {
    size_t name_at = SIZE_MAX;
    for (size_t at = piece->head; at < piece->stop;
         at = MAX(braces_past_generics(reader, at), braces_next(reader, at))) {
        if (braces_is_word(reader, at, "operator") && braces_at(reader, at + 1).kind == LEXEME_MARK) return at;
        bool is_title = braces_at(reader, at).kind == LEXEME_STRING && braces_is_word(reader, at - 1, "def void");
        if (braces_is_name(reader, at) || is_title) name_at = at;
        if (braces_is_mark(reader, at, ",")) break;
    }
    return name_at;
}

static bool is_constructor(const BraceReader *reader, size_t name_at) {
    const Symbol *around = extract_enclosing(reader->extractor);
    size_t type_at = braces_is_mark(reader, name_at - 1, ".") ? name_at - 2 : name_at;
    return symbol_has_members(around->kind) && str_equal(braces_at(reader, type_at).text, around->name);
}

static bool is_function(const BraceReader *reader, const Piece *piece, size_t name_at) {
    if (braces_is_word(reader, name_at - 1, "get") && !reader->dialect->lines_end_statements) return true;
    if (!braces_is_mark(reader, piece->stop, "(") || piece->stop >= piece->end) return false;
    if (!reader->dialect->lines_end_statements || is_constructor(reader, name_at)) return true;
    /* Among statements, it is a call unless a type or `def` comes before it. */
    return braces_type_before(reader, name_at).len > 0;
}

static void read_function(BraceReader *reader, const Piece *piece, size_t name_at) {
    bool has_title = braces_at(reader, name_at).kind == LEXEME_STRING;
    BraceDefinition definition = definition_of(reader, piece, has_title ? SYMBOL_TEST : SYMBOL_FUNCTION, name_at);
    bool has_parameters = braces_is_mark(reader, piece->stop, "(");
    bool is_getter = !has_parameters;
    if (braces_is_word(reader, name_at, "operator")) definition.name = braces_text(reader, name_at, piece->stop - 1);
    definition.body = MIN(has_parameters ? braces_next(reader, piece->stop) : name_at + 1, piece->end);
    definition.value = braces_type_before(reader, is_getter ? name_at - 1 : name_at);
    if (is_constructor(reader, name_at)) {
        definition.value = EXPRESSION_SELF;
    } else if (piece->body == piece->end && !braces_is_mark(reader, definition.body, "=") &&
               !braces_is_word(reader, definition.body, "async sync")) {
        definition.flags = SYMBOL_DECLARATION;
    }
    Symbol *symbol = braces_enter(reader, definition);
    if (!symbol) return;
    if (has_parameters) symbol->takes = braces_count_list(reader, piece->stop);
    if (has_parameters && reader->extractor->language->overloads) symbol->arity = symbol->takes.most;
    braces_read_code(reader, piece->first, is_constructor(reader, name_at) ? piece->head : name_at - is_getter);
    braces_read_code(reader, name_at + 1, piece->end);
    braces_leave(reader);
}

/* False for a statement. */
static bool read_variable(BraceReader *reader, const Piece *piece, size_t name_at) {
    bool is_alias = braces_is_word(reader, piece->head, "typedef");
    Str value = is_alias ? S("") : braces_declared_value(reader, name_at);
    if (!is_alias && !value.len && reader->dialect->lines_end_statements) return false;
    BraceDefinition definition = definition_of(reader, piece, is_alias ? SYMBOL_TYPE : SYMBOL_VARIABLE, name_at);
    definition.value = value;
    definition.body = name_at + 1;
    if (!braces_enter(reader, definition)) return true;
    braces_read_code(reader, piece->first, name_at);
    braces_read_code(reader, name_at + 1, piece->end);
    braces_leave(reader);
    return true;
}

static void read_piece(BraceReader *reader, const Piece *piece) {
    if (piece->head >= piece->end) return;
    bool is_at_top = reader->extractor->scopes.count == 1;
    if (is_at_top && braces_is_word(reader, piece->head, reader->dialect->directives) &&
        !braces_is_mark(reader, piece->head + 1, "(")) {
        reader->dialect->read_directive(reader, piece->head, piece->end - braces_is_mark(reader, piece->end - 1, ";"));
        return;
    }
    if (read_type(reader, piece)) return;
    size_t name_at = find_name(reader, piece);
    bool is_alias = braces_is_word(reader, piece->head, "typedef");
    if (name_at != SIZE_MAX && !is_alias && is_function(reader, piece, name_at)) {
        read_function(reader, piece, name_at);
    } else if (name_at == SIZE_MAX || !read_variable(reader, piece, name_at)) {
        braces_read_code(reader, piece->first, piece->end);
    }
}

static void read_pieces(BraceReader *reader, size_t from, size_t to) {
    while (from < to) {
        Piece piece = piece_at(reader, from, to);
        read_piece(reader, &piece);
        from = piece.end;
    }
}

void braces_read_file(Extractor *extractor, const BraceDialect *dialect) {
    BraceReader reader = braces_open(extractor, dialect);
    read_pieces(&reader, 0, reader.lexemes.count - 1);
}
