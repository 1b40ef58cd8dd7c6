#include "hosts/toml.h"

#include "base/json/json.h"
#include "base/limits.h"
#include "base/text/text.h"

typedef struct {
    Arena *arena;
    Str text;
    size_t at;
    const char *problem;
} Scanner;

static bool fail(Scanner *scanner, const char *problem) {
    scanner->problem = problem;
    return false;
}

static char peek(const Scanner *scanner) {
    return (char)(scanner->at < scanner->text.len ? scanner->text.data[scanner->at] : 0);
}

static bool take(Scanner *scanner, Str token) {
    bool there = str_starts(str_skip(scanner->text, scanner->at), token);
    if (there) scanner->at += token.len;
    return there;
}

static void skip_blanks(Scanner *scanner) {
    while (peek(scanner) == ' ' || peek(scanner) == '\t') scanner->at++;
}

/* Takes blanks, a comment and a line end. False when there is no line end. */
static bool take_line_end(Scanner *scanner) {
    skip_blanks(scanner);
    if (peek(scanner) == '#') {
        while (peek(scanner) && !strchr("\r\n", peek(scanner))) scanner->at++;
    }
    return take(scanner, S("\n")) || take(scanner, S("\r\n"));
}

static void skip_lines(Scanner *scanner) {
    while (take_line_end(scanner)) continue;
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

static bool scan_string(Scanner *scanner) {
    size_t start = scanner->at;
    char quote = peek(scanner);
    Str triple = quote == '"' ? S("\"\"\"") : S("'''");
    bool is_long = take(scanner, triple);
    if (!is_long) scanner->at++;
    while (!take(scanner, is_long ? triple : str_slice(triple, 0, 1))) {
        if (!peek(scanner) || (!is_long && peek(scanner) == '\n')) {
            scanner->at = start;
            return fail(scanner, "this string never ends");
        }
        scanner->at += quote == '"' && peek(scanner) == '\\' ? 2 : 1;
    }
    while (is_long && peek(scanner) == quote) scanner->at++;
    return true;
}

/* Adds a dotted key to `*name`. */
static bool scan_key(Scanner *scanner, Str *name) {
    do {
        skip_blanks(scanner);
        size_t start = scanner->at;
        bool quoted = is_quote(peek(scanner));
        if (quoted && !scan_string(scanner)) return false;
        while (!quoted && (ascii_is_alnum(peek(scanner)) || peek(scanner) == '_' || peek(scanner) == '-'))
            scanner->at++;
        if (scanner->at == start) return fail(scanner, "expected a key");
        Str part = str_slice(scanner->text, start, scanner->at);
        if (quoted) part = toml_text(scanner->arena, part);
        *name = str_format(scanner->arena, "%.*s%s%.*s", STR_ARG(*name), name->len ? "." : "", STR_ARG(part));
        skip_blanks(scanner);
    } while (take(scanner, S(".")));
    return true;
}

static bool scan_assignment(Scanner *scanner, Str *name) {
    if (!scan_key(scanner, name)) return false;
    if (!take(scanner, S("="))) return fail(scanner, "expected '='");
    skip_blanks(scanner);
    return true;
}

/* A number, a date or a flag. */
static bool scan_bare(Scanner *scanner) {
    size_t start = scanner->at;
    while (ascii_is_alnum(peek(scanner)) || (peek(scanner) && strchr("+-_.: ", peek(scanner)))) scanner->at++;
    Str word = str_trim_end(str_slice(scanner->text, start, scanner->at));
    bool ok = word.len && (!ascii_is_alpha(word.data[0]) || str_among(word, "true false inf nan"));
    scanner->at = start + (ok ? word.len : 0);
    return ok || fail(scanner, "expected a value");
}

static bool scan_value(Scanner *scanner, size_t depth) {
    if (is_quote(peek(scanner))) return scan_string(scanner);
    bool is_table = take(scanner, S("{"));
    if (!is_table && !take(scanner, S("["))) return scan_bare(scanner);
    if (depth == LIMIT_CONFIG_DEPTH) return fail(scanner, "nested too deeply");
    Str closer = is_table ? S("}") : S("]");
    do {
        Str key = S("");
        skip_lines(scanner);
        if (take(scanner, closer)) return true;
        if ((is_table && !scan_assignment(scanner, &key)) || !scan_value(scanner, depth + 1)) return false;
        skip_lines(scanner);
    } while (take(scanner, S(",")));
    return take(scanner, closer) || fail(scanner, "expected a comma or a closing bracket");
}

static bool scan_line(Scanner *scanner, Str *table, TomlLine *line) {
    *line = (TomlLine){.name = *table, .start = scanner->at};
    if (take(scanner, S("["))) {
        Str closer = take(scanner, S("[")) ? S("]]") : S("]");
        *table = S("");
        if (!scan_key(scanner, table)) return false;
        if (!take(scanner, closer)) return fail(scanner, "expected ']'");
        line->name = *table;
    } else {
        if (!scan_assignment(scanner, &line->name)) return false;
        size_t start = scanner->at;
        if (!scan_value(scanner, 0)) return false;
        line->value = str_slice(scanner->text, start, scanner->at);
    }
    bool ends = take_line_end(scanner) || scanner->at >= scanner->text.len;
    line->table = *table;
    line->end = scanner->at;
    return ends || fail(scanner, "expected the end of the line");
}

bool toml_scan(Arena *arena, Str name, Str text, TomlLines *out, Error *err) {
    Scanner scanner = {.arena = arena, .text = text};
    Str table = S("");
    *out = (TomlLines){0};
    take(&scanner, S("\uFEFF"));
    for (skip_lines(&scanner); scanner.at < text.len; skip_lines(&scanner)) {
        TomlLine line;
        if (!scan_line(&scanner, &table, &line)) {
            size_t row, column;
            if (peek(&scanner) == '\r') scanner.problem = "a line ends in a bare CR";
            text_position(text, scanner.at, &row, &column);
            return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: %s", STR_ARG(name), row, column, scanner.problem);
        }
        vec_push(arena, out, line);
    }
    return true;
}

const TomlLine *toml_find(const TomlLines *lines, Str name) {
    for (size_t i = 0; i < lines->count; i++) {
        if (str_equal(lines->items[i].name, name)) return &lines->items[i];
    }
    return NULL;
}

/* Looks for `name` in `value`, which is that of `key`. It recurses no deeper than toml_scan did. */
static Str find_inside(Arena *arena, Str key, Str value, Str name) {
    if (str_equal(key, name)) return value;
    Scanner scanner = {.arena = arena, .text = value};
    if (!str_starts(name, key) || !take(&scanner, S("{"))) return S("");
    do {
        Str inner = key;
        skip_lines(&scanner);
        if (!scan_assignment(&scanner, &inner)) break;
        size_t start = scanner.at;
        if (!scan_value(&scanner, 0)) break;
        Str found = find_inside(arena, inner, str_slice(value, start, scanner.at), name);
        if (found.len) return found;
        skip_lines(&scanner);
    } while (take(&scanner, S(",")));
    return S("");
}

Str toml_value(Arena *arena, const TomlLines *lines, Str name) {
    Str found = S("");
    for (size_t i = 0; i < lines->count && !found.len; i++)
        found = find_inside(arena, lines->items[i].name, lines->items[i].value, name);
    return found;
}

Str toml_first(Arena *arena, Str list) {
    Scanner scanner = {.arena = arena, .text = list};
    if (!take(&scanner, S("["))) return S("");
    skip_lines(&scanner);
    size_t start = scanner.at;
    return scan_value(&scanner, 0) ? str_slice(list, start, scanner.at) : S("");
}

Str toml_text(Arena *arena, Str value) {
    const Json *string;
    Error ignored;
    if (str_starts(value, S("'"))) return str_slice(value, 1, value.len - 1);
    return json_parse(arena, S(""), value, &string, &ignored) ? json_text(arena, string) : S("");
}
