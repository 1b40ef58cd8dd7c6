#include "code/parse/titles.h"

#include "base/text/path.h"
#include "code/parse/expression.h"
#include "code/parse/language.h"

Str title_of_module(Str module) {
    while (str_ends(module, S("/"))) module.len--;
    bool is_file = str_find_char(module, '/') != STR_NONE || str_among(path_extension(module), "h hh hpp hxx");
    Str name = path_name(module);
    if (!is_file) return expression_last_name(name);
    return language_may_parse(name) ? path_without_extension(name) : name;
}

Str title_of_file(Str path) {
    Str stem = path_without_extension(path_name(path));
    Str directory = path_name(path_parent(path));
    return directory.len && str_among(stem, "__init__ index mod init") ? directory : stem;
}

Str title_of_component(Arena *arena, Str name) {
    char *title = arena_bytes(arena, name.len);
    size_t len = 0;
    bool starts_word = true;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.data[i];
        bool is_gap = c == '-' || c == '_' || c == '/';
        if (!is_gap) title[len++] = (char)(starts_word && ascii_is_lower(c) ? c - 'a' + 'A' : c);
        starts_word = is_gap;
    }
    return (Str){title, len};
}
