#include "code/parse/language.h"

#include "base/path.h"

extern const Language LANGUAGE_PYTHON, LANGUAGE_JAVASCRIPT, LANGUAGE_TYPESCRIPT, LANGUAGE_TSX, LANGUAGE_GO,
    LANGUAGE_RUST, LANGUAGE_CPP, LANGUAGE_C, LANGUAGE_JAVA;

const Language *const LANGUAGES[] = {
    &LANGUAGE_PYTHON, &LANGUAGE_JAVASCRIPT, &LANGUAGE_TYPESCRIPT, &LANGUAGE_TSX,  &LANGUAGE_GO,
    &LANGUAGE_RUST,   &LANGUAGE_CPP,        &LANGUAGE_C,          &LANGUAGE_JAVA, NULL,
};

static bool has_extension(const Language *language, Str extension) {
    Str rest = str_from(language->extensions);
    for (Str known; str_next(&rest, ' ', &known);) {
        if (str_equal_caseless(known, extension)) return true;
    }
    return false;
}

/* A script with no extension is known by its "#!" line. */
static Str script_extension(Str text) {
    Str line;
    if (!str_starts(text, S("#!")) || !str_next_line(&text, &line)) return S("");
    if (str_contains(line, S("python"))) return S("py");
    return str_contains(line, S("node")) ? S("js") : S("");
}

const Language *language_of(Str path, Str text) {
    Str extension = path_extension(path);
    if (!extension.len) extension = script_extension(text);
    for (const Language *const *language = LANGUAGES; *language; language++) {
        if (has_extension(*language, extension) && (!(*language)->claims || (*language)->claims(extension, text))) {
            return *language;
        }
    }
    return NULL;
}

bool language_may_parse(Str path) { return language_of(path, S("")) != NULL; }

const Language *language_named(Str name) {
    for (const Language *const *language = LANGUAGES; *language; language++) {
        if (str_is(name, (*language)->name)) return *language;
    }
    return NULL;
}
