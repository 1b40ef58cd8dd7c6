#include "code/overview/manifests.h"

#include "base/json/json.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/toml.h"
#include "code/graph/manifest.h"

static const char PACKAGE_NAMES[] =
    "package.json deno.json go.mod Cargo.toml pyproject.toml setup.py Gemfile composer.json pom.xml build.gradle "
    "build.gradle.kts build.sbt mix.exs Package.swift pubspec.yaml build.zig package.yaml deps.edn project.clj";
static const char PACKAGE_EXTENSIONS[] = "gemspec csproj fsproj cabal rockspec podspec";
static const char BUILD_NAMES[] =
    "Makefile GNUmakefile CMakeLists.txt meson.build configure.ac MODULE.bazel WORKSPACE justfile Taskfile.yml "
    "Rakefile Procfile requirements.txt Pipfile go.work pnpm-workspace.yaml settings.gradle settings.gradle.kts "
    "stack.yaml flake.nix Chart.yaml compose.yml compose.yaml docker-compose.yml docker-compose.yaml";

static bool is_dockerfile(Str name) {
    return str_among(name, "Dockerfile Containerfile") || str_is(path_without_extension(name), "Dockerfile");
}

ManifestKind manifest_kind(Str path) {
    Str name = path_name(path);
    if (str_among(name, PACKAGE_NAMES) || str_among(path_extension(name), PACKAGE_EXTENSIONS)) return MANIFEST_PACKAGE;
    if (str_among(name, BUILD_NAMES) || is_dockerfile(name) || str_is(path_extension(name), "sln"))
        return MANIFEST_BUILD;
    return MANIFEST_NONE;
}

static void declare(Arena *arena, ManifestFacts *facts, const Json *path, Str command) {
    if (json_is(path, JSON_STRING))
        vec_push(arena, &facts->entries, (DeclaredEntry){.path = json_text(arena, path), .command = command});
}

/* package.json and composer.json. `bin` is a path, a list of paths, or an object of them by command. */
static ManifestFacts read_json(Arena *arena, Str text) {
    ManifestFacts facts = {0};
    const Json *manifest;
    Error ignored;
    if (!json_parse(arena, S(""), text, &manifest, &ignored)) return facts;
    facts.description = json_get_text(arena, manifest, "description");
    facts.note = json_get_text(arena, manifest, "name");
    const Json *bin = json_get(manifest, "bin");
    declare(arena, &facts, bin, facts.note);
    JSON_EACH (child, bin) {
        bool is_key = json_is(bin, JSON_OBJECT);
        declare(arena, &facts, is_key ? child + 1 : child, is_key ? json_text(arena, child) : S(""));
    }
    declare(arena, &facts, json_get(manifest, "main"), S(""));
    declare(arena, &facts, json_get(manifest, "module"), S(""));
    const Json *exports = json_get(manifest, "exports");
    declare(arena, &facts, json_is(exports, JSON_OBJECT) ? json_get(exports, ".") : exports, S(""));
    return facts;
}

/* `tool = "package.module:function"` */
static DeclaredEntry python_script(Arena *arena, Str command, Str value) {
    Str module = {0};
    str_next(&value, ':', &module);
    return (DeclaredEntry){str_replace_char(arena, module, '.', '/'), value, command};
}

/* pyproject.toml and Cargo.toml. */
static ManifestFacts read_toml(Arena *arena, Str text) {
    ManifestFacts facts = {0};
    Toml manifest = toml_skim(arena, text);
    for (size_t i = 0; i < manifest.count; i++) {
        const TomlEntry *entry = &manifest.items[i];
        if (entry->kind != TOML_STRING || entry->is_inline) continue;
        if (str_among(entry->table, "project package tool.poetry")) {
            if (str_is(entry->key, "name")) facts.note = entry->text;
            if (str_is(entry->key, "description")) facts.description = text_squeeze(arena, entry->text);
        } else if (str_among(entry->table, "project.scripts project.gui-scripts tool.poetry.scripts")) {
            vec_push(arena, &facts.entries, python_script(arena, entry->key, entry->text));
        } else if (str_among(entry->name, "bin.path lib.path")) {
            vec_push(arena, &facts.entries, (DeclaredEntry){.path = entry->text, .function = S("main")});
        }
    }
    return facts;
}

/* `["node", "server.js"]` as `node server.js`. */
static Str command_words(Arena *arena, Str command) {
    const Json *list;
    Error ignored;
    if (!json_parse(arena, S(""), command, &list, &ignored) || !json_is(list, JSON_ARRAY)) return command;
    StrList words = {0};
    JSON_EACH (word, list) vec_push(arena, &words, json_text(arena, word));
    return str_join(arena, &words, " ");
}

static ManifestFacts read_dockerfile(Arena *arena, Str text) {
    Str entry_point = {0};
    Str command = {0};
    for (Str line; str_next_line(&text, &line);) {
        Str word = {0};
        str_next(&line, ' ', &word);
        if (str_is(word, "FROM")) entry_point = command = S("");
        if (str_is(word, "ENTRYPOINT")) entry_point = command_words(arena, line);
        if (str_is(word, "CMD")) command = command_words(arena, line);
    }
    if (!entry_point.len && !command.len) return (ManifestFacts){0};
    Str note = str_format(arena, "runs %.*s %.*s", STR_ARG(entry_point), STR_ARG(command));
    return (ManifestFacts){.note = text_squeeze(arena, note)};
}

ManifestFacts manifest_read(Corpus *corpus, FileIndex file) {
    Arena *arena = corpus->arena;
    Str name = path_name(corpus_path(corpus, file));
    if (str_among(name, "package.json composer.json")) return read_json(arena, corpus_source(corpus, file)->text);
    if (str_among(name, "pyproject.toml Cargo.toml")) return read_toml(arena, corpus_source(corpus, file)->text);
    if (str_is(name, "go.mod")) return (ManifestFacts){.note = go_mod_name(arena, corpus_source(corpus, file)->text)};
    if (is_dockerfile(name)) return read_dockerfile(arena, corpus_source(corpus, file)->text);
    return (ManifestFacts){0};
}
