#include "code/graph/manifest.h"

#include "base/json/json.h"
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

Str package_json_name(Arena *arena, Str text) {
    const Json *manifest;
    Error ignored;
    return json_parse(arena, S(""), text, &manifest, &ignored) ? json_text(arena, json_get(manifest, "name")) : S("");
}

Str cargo_toml_name(Arena *arena, Str text) {
    Toml manifest = toml_skim(arena, text);
    Str name = toml_text(&manifest, S("lib.name"));
    if (!name.len) name = toml_text(&manifest, S("package.name"));
    return str_replace_char(arena, name, '-', '_');
}
