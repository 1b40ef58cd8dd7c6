/* An import brings in every name of a library and of those that it exports, so a plain name is looked for anywhere. */
#include "code/languages/braces/declarations.h"
#include "code/parse/expression.h"

static size_t measure_string(Str before, Str rest) {
    bool is_raw = rest.data[0] == 'r' && rest.len > 1;
    (void)before;
    if (!is_raw) return braces_measure_string(rest, false);
    size_t len = braces_measure_string(str_skip(rest, 1), true);
    return len ? len + 1 : 0;
}

static void read_directive(BraceReader *reader, size_t from, size_t to) {
    size_t path = braces_is_word(reader, from + 1, "of") ? from + 2 : from + 1;
    if (path >= to || braces_at(reader, path).kind != LEXEME_STRING) return;
    Str module = lexeme_unquoted(braces_at(reader, path));
    for (size_t at = path + 1; at + 1 < to; at++) {
        if (braces_is_word(reader, at, "as")) {
            braces_import(reader, module, S(""), braces_at(reader, at + 1).text, from);
            return;
        }
        if (!braces_is_word(reader, at, "show")) continue;
        for (at++; at < to; at += 2)
            braces_import(reader, module, braces_at(reader, at).text, braces_at(reader, at).text, from);
        return;
    }
    bool passes_names_on = braces_is_word(reader, from, "export part") && path == from + 1;
    braces_import(reader, module, passes_names_on ? ALL_MEMBERS : S(""), S(""), from);
}

static const BraceDialect DIALECT = {
    .spelling = {"// #!", true, .word_marks = "$", .measure_string = measure_string},
    .keywords = "as assert async await break case catch class continue default do else enum extends false finally for "
                "if implements in is new null on rethrow return super switch sync this throw true try typedef when "
                "while with yield",
    .modifiers = "var final const late void dynamic int double num bool static required covariant external abstract "
                 "factory",
    .type_words = "class mixin enum extension",
    .directives = "import export part library",
    .test_calls = "test testWidgets group blocTest",
    .read_directive = read_directive,
};

static void read_file(Extractor *extractor) { braces_read_file(extractor, &DIALECT); }

const Language LANGUAGE_DART = {
    .version = 0,
    .name = "dart",
    .family = "dart",
    .extensions = "dart",
    .read_rest = read_file,
    .self_names = "this",
    .base_names = "super",
    .wrapper_types = "Object Future FutureOr Function",
    .implicit_self = true,
    .has_impl_blocks = true,
    .reads_are_calls = true,
    .reach = NAMES_FROM_ANYWHERE,
    .modules = MODULES_PUB,
};
