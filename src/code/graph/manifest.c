#include "code/graph/manifest.h"

#include "base/text/path.h"
#include "base/toml.h"

/* Takes the next word off a line such as `module "x/y"`. */
static Str take_word(Str *line) {
    static const char BETWEEN[] = " \t\"";
    while (line->len && strchr(BETWEEN, line->data[0])) *line = str_skip(*line, 1);
    size_t end = 0;
    while (end < line->len && !strchr(BETWEEN, line->data[end])) end++;
    Str word = str_slice(*line, 0, end);
    *line = str_skip(*line, end);
    return word;
}

Str go_mod_name(Arena *arena, Str text) {
    (void)arena;
    for (Str line; str_next_line(&text, &line);) {
        if (str_is(take_word(&line), "module")) return take_word(&line);
    }
    return S("");
}

Str cargo_toml_name(Arena *arena, Str text) {
    Toml manifest = toml_skim(arena, text);
    Str name = toml_text(&manifest, S("lib.name"));
    if (!name.len) name = toml_text(&manifest, S("package.name"));
    return str_replace_char(arena, name, '-', '_');
}

Renamings go_mod_renamings(Arena *arena, Str text) {
    Renamings renamings = {0};
    for (Str line; str_next_line(&text, &line);) {
        Str target = str_skip(line, str_find(line, S("=>")));
        take_word(&target);
        Renaming renaming = {take_word(&line), take_word(&target)};
        if (str_is(renaming.name, "replace")) renaming.name = take_word(&line);
        if (str_starts(renaming.path, S(".")) && !str_starts(renaming.name, S("//")))
            vec_push(arena, &renamings, renaming);
    }
    return renamings;
}

Renamings cargo_toml_renamings(Arena *arena, Str text) {
    Renamings renamings = {0};
    if (!str_contains(text, S("package =")) && !str_contains(text, S("package="))) return renamings;
    Toml manifest = toml_skim(arena, text);
    for (size_t i = 0; i < manifest.count; i++) {
        Str name = manifest.items[i].name;
        if (!str_is(path_extension(name), "package") || !str_contains(name, S("dependencies."))) continue;
        Str dependency = path_without_extension(name);
        Str path = toml_text(&manifest, str_format(arena, "%.*s.path", STR_ARG(dependency)));
        if (path.len)
            vec_push(arena, &renamings,
                     (Renaming){str_replace_char(arena, path_extension(dependency), '-', '_'), path});
    }
    return renamings;
}
