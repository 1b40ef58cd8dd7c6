/* Groovy is of Java's family, so each can call the other. */
#include "code/languages/braces/declarations.h"
#include "code/parse/expression.h"

enum { SLASHY_BYTES_MAX = 500 };

/* A slash starts a string where no value comes before it. */
static size_t measure_slashy(Str before, Str rest) {
    before = str_trim_end(before);
    if (!before.len || !strchr("(=,~:[", before.data[before.len - 1])) return 0;
    for (size_t at = 1; at < MIN(rest.len, SLASHY_BYTES_MAX) && rest.data[at] != '\n'; at++) {
        if (rest.data[at] == '/' && rest.data[at - 1] != '\\') return at + 1;
    }
    return 0;
}

/* Only double quotes take "${...}", so single ones are left to the lexer. */
static size_t measure_string(Str before, Str rest) {
    if (rest.data[0] == '/') return measure_slashy(before, rest);
    return rest.data[0] == '"' ? braces_measure_string(rest, false) : 0;
}

static void read_directive(BraceReader *reader, size_t from, size_t to) {
    size_t first = braces_is_word(reader, from + 1, "static") ? from + 2 : from + 1;
    if (first >= to) return;
    size_t last = first;
    while (last + 2 < to && braces_is_mark(reader, last + 1, ".")) last += 2;
    if (braces_is_word(reader, from, "package")) {
        reader->extractor->outline->symbols.items[0].value = braces_text(reader, first, last);
        return;
    }
    Str package = last > first ? braces_text(reader, first, last - 2) : ROOT_PACKAGE;
    Str name = braces_at(reader, last).text;
    Str alias = braces_is_word(reader, last + 1, "as") ? braces_at(reader, last + 2).text : name;
    braces_import(reader, package, name, str_equal(name, ALL_MEMBERS) ? S("") : alias, from);
}

static const BraceDialect DIALECT = {
    .spelling = {"// #!", true, "'", "$", .has_escapes = true, .has_triple_quotes = true,
                 .measure_string = measure_string},
    .keywords = "as assert break case catch class continue default do else enum extends false finally for if "
                "implements in instanceof interface new null return super switch this throw throws true try while",
    .modifiers = "def var final void boolean byte char short int long float double static public protected private "
                 "abstract synchronized",
    .type_words = "class interface trait enum",
    .directives = "import package",
    .lines_end_statements = true,
    .read_directive = read_directive,
};

static void read_file(Extractor *extractor) { braces_read_file(extractor, &DIALECT); }

const Language LANGUAGE_GROOVY = {
    .version = 0,
    .name = "groovy",
    .family = "java",
    .extensions = "groovy gvy",
    .interpreters = "groovy",
    .read_rest = read_file,
    .self_names = "this",
    .base_names = "super",
    .wrapper_types = "Object Closure Script",
    .global_objects = "java groovy",
    .implicit_self = true,
    .overloads = true,
    /* A closure's calls may go to its delegate. */
    .unresolved = UNRESOLVED_MAY_BE_MEMBER,
    .modules = MODULES_PACKAGE,
};
