#include "code/parse/language.h"

#include "base/text/path.h"

// clang-format off
#define EACH_LANGUAGE(X) \
    X(PYTHON) X(JAVASCRIPT) X(TYPESCRIPT) X(TSX) X(COMPONENT) X(GO) X(RUST) X(OBJC) X(CPP) X(C) X(JAVA) X(CSHARP) \
    X(RUBY) X(ERB) X(PHP) X(KOTLIN) X(SWIFT) X(SCALA) X(BASH) X(LUA) X(ELIXIR) X(HASKELL) X(ZIG) \
    X(DART) X(R) X(SOLIDITY) X(POWERSHELL) X(GROOVY)
// clang-format on
#define DECLARE(name) extern const Language LANGUAGE_##name;
#define ROW(name) &LANGUAGE_##name,

EACH_LANGUAGE(DECLARE)
const Language *const LANGUAGES[] = {EACH_LANGUAGE(ROW) NULL};

static bool has_extension(const Language *language, Str extension) {
    Str rest = str_from(language->extensions);
    for (Str known; str_next(&rest, ' ', &known);) {
        if (str_equal_caseless(known, extension)) return true;
    }
    return false;
}

/* "python" for "#!/usr/bin/env python3.12". */
static Str interpreter_of(Str text) {
    Str line;
    if (!str_starts(text, S("#!")) || !str_next_line(&text, &line)) return S("");
    line = str_skip(line, strlen("#!"));
    for (Str word; str_next(&line, ' ', &word);) {
        Str name = path_name(word);
        while (name.len && !ascii_is_alpha(name.data[name.len - 1])) name.len--;
        if (name.len && !str_is(name, "env") && name.data[0] != '-') return name;
    }
    return S("");
}

const Language *language_of(Str path, Str text) {
    Str extension = path_extension(path);
    Str interpreter = extension.len ? S("") : interpreter_of(text);
    for (const Language *const *language = LANGUAGES; *language; language++) {
        if (str_among(interpreter, (*language)->interpreters)) return *language;
        if (has_extension(*language, extension) && (!(*language)->claims || (*language)->claims(extension, text)))
            return *language;
    }
    return NULL;
}

bool language_may_parse(Str path) { return language_of(path, S("")) != NULL; }

bool languages_are_kin(const Language *one, const Language *other) {
    return one && other && strcmp(one->family, other->family) == 0;
}

const Language *language_named(Str name) {
    for (const Language *const *language = LANGUAGES; name.len && *language; language++) {
        /* This runs for each file of an index, so the first letter is tried first. */
        if (name.data[0] == (*language)->name[0] && str_is(name, (*language)->name)) return *language;
    }
    return NULL;
}

uint32_t language_version(Str name) {
    const Language *language = language_named(name);
    return language ? language->version : 0;
}
