#include "code/graph/layouts/layout.h"

#include "base/text/path.h"

Str search_join(const ModuleSearch *search, Str directory, Str path) {
    return path_normalize(search->arena, path_join(search->arena, directory, path));
}

FileIndex probe_stem(const ModuleSearch *search, Str stem) {
    Str prefix = str_format(search->arena, "%.*s.", STR_ARG(stem));
    FileIndex declarations = NO_FILE;
    for (FileIndex file = corpus_first_from(search->corpus, prefix); file < search->corpus->files.count; file++) {
        Str path = corpus_path(search->corpus, file);
        if (!str_starts(path, prefix)) break;
        const Language *language = corpus_language(search->corpus, file);
        if (!languages_are_kin(language, search->language)) continue;
        Str extension = str_skip(path, prefix.len);
        if (str_among(extension, search->language->declaration_endings)) declarations = file;
        if (str_equal(extension, path_extension(path))) return file;
    }
    return declarations;
}

FileIndex probe_package_file(const ModuleSearch *search, Str directory) {
    Str stems = str_from(search->language->package_files);
    for (Str stem; str_next(&stems, ' ', &stem);) {
        FileIndex file = probe_stem(search, path_join(search->arena, directory, stem));
        if (file != NO_FILE) return file;
    }
    return NO_FILE;
}

Module probe_path(const ModuleSearch *search, Str path) {
    FileIndex file = path.len ? probe_stem(search, path) : NO_FILE;
    if (file == NO_FILE) file = probe_package_file(search, path);
    if (file != NO_FILE) return (Module){MODULE_FILE, file, path};
    FileIndex first = corpus_first_from(search->corpus, str_format(search->arena, "%.*s/", STR_ARG(path)));
    bool is_directory =
        !path.len || (first < search->corpus->files.count && path_is_within(corpus_path(search->corpus, first), path));
    return is_directory ? (Module){MODULE_DIRECTORY, NO_FILE, path} : UNKNOWN_MODULE;
}

Str module_path(Arena *arena, Str name, char separator) {
    Buf path = {0};
    for (Str part; str_next(&name, separator, &part);) {
        if (part.len) buf_format(&path, "%s%.*s", path.len ? "/" : "", STR_ARG(part));
    }
    return buf_finish(&path, arena);
}

const Manifests *search_manifests(const ModuleSearch *search, const ManifestKind *kind) {
    Modules *modules = search->modules;
    ModuleStyle style = search->language->modules;
    Manifests *manifests = &modules->manifests[style];
    if (modules->have_manifests[style]) return manifests;
    modules->have_manifests[style] = true;
    FileIndexes files = corpus_files_ending(search->corpus, str_from(kind->file_name));
    for (size_t i = 0; i < files.count; i++) {
        Str text = corpus_source(search->corpus, files.items[i])->text;
        Str directory = path_parent(corpus_path(search->corpus, files.items[i]));
        vec_push(search->arena, manifests, (Manifest){kind->read_name(search->arena, text), directory, S("")});
        if (!kind->read_renamings) continue;
        Renamings renamings = kind->read_renamings(search->arena, text);
        for (size_t j = 0; j < renamings.count; j++) {
            Str target = search_join(search, directory, renamings.items[j].path);
            if (!path_is_within(target, S("..")))
                vec_push(search->arena, manifests, (Manifest){renamings.items[j].name, target, directory});
        }
    }
    return manifests;
}

static bool is_better(const ModuleSearch *search, const Manifest *one, const Manifest *other) {
    if (one->name.len != other->name.len) return one->name.len > other->name.len;
    if (one->scope.len != other->scope.len) return one->scope.len > other->scope.len;
    return str_shared_prefix(one->directory, search->directory) >
           str_shared_prefix(other->directory, search->directory);
}

const Manifest *probe_manifests(const ModuleSearch *search, const ManifestKind *kind, Str path) {
    const Manifests *manifests = search_manifests(search, kind);
    const Manifest *best = NULL;
    for (size_t i = 0; i < manifests->count; i++) {
        const Manifest *manifest = &manifests->items[i];
        bool applies = manifest->name.len && path_is_within(path, manifest->name) &&
                       path_is_within(search->directory, manifest->scope);
        if (applies && (!best || is_better(search, manifest, best))) best = manifest;
    }
    return best;
}

Module probe_project(const ModuleSearch *search, Str directory, Str rest) {
    Module module = probe_path(search, search_join(search, search_join(search, directory, S("src")), rest));
    if (module.kind != MODULE_FILE) module = probe_path(search, search_join(search, directory, rest));
    return module.kind == MODULE_FILE ? module : UNKNOWN_MODULE;
}
