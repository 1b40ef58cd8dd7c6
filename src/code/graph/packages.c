#include "code/graph/packages.h"

#include "base/text/path.h"
#include "code/search/priors.h"

static void read_all(Packages *packages, Corpus *corpus) {
    if (packages->is_read) return;
    packages->is_read = true;
    Arena *arena = corpus->arena;
    FileIndexes files = corpus_files_ending(corpus, S("package.json"));
    packages->all = ARENA_NEW(arena, Package, files.count);
    for (size_t i = 0; i < files.count; i++) {
        Package *package = &packages->all[i];
        Error ignored;
        if (!json_parse(arena, S(""), corpus_source(corpus, files.items[i])->text, &package->manifest, &ignored))
            package->manifest = NULL;
        package->name = json_get_text(arena, package->manifest, "name");
        package->directory = path_parent(corpus_path(corpus, files.items[i]));
        map_add(arena, &packages->by_directory, package->directory, i);
        bool is_first;
        MapEntry *latest = map_entry(arena, &packages->by_name, package->name, &is_first);
        if (!is_first) package->namesake = &packages->all[latest->value];
        latest->value = i;
    }
}

static const Package *find(const Packages *packages, const Map *map, Str key) {
    const MapEntry *entry = map_find(map, key);
    return entry ? &packages->all[entry->value] : NULL;
}

const Package *packages_around(Packages *packages, Corpus *corpus, Str directory) {
    read_all(packages, corpus);
    for (;; directory = path_parent(directory)) {
        const Package *package = find(packages, &packages->by_directory, directory);
        if (package || !directory.len) return package;
    }
}

/* "@scope/name" or "name". */
static Str leading_name(Str import) {
    size_t end = str_find_char(import, '/');
    if (end == STR_NONE || !str_starts(import, S("@"))) return str_slice(import, 0, end);
    Str rest = str_skip(import, end + 1);
    return str_slice(import, 0, end + 1 + MIN(str_find_char(rest, '/'), rest.len));
}

static bool is_fixture(Corpus *corpus, Str directory) {
    return role_of_path(corpus, path_join(corpus->arena, directory, S("index.js"))) == ROLE_TEST;
}

/* A test's stand-in for a library is no member of the workspace. Of the rest, the nearest is meant. */
static const Package *nearest_named(const Packages *packages, Corpus *corpus, Str directory, Str name, bool is_member) {
    const Package *nearest = NULL;
    size_t most = 0;
    for (const Package *package = find(packages, &packages->by_name, name); package; package = package->namesake) {
        bool is_in_reach = is_member || path_is_within(directory, package->directory) ||
                           !is_fixture(corpus, package->directory) || is_fixture(corpus, directory);
        size_t shared = str_shared_prefix(package->directory, directory);
        if (!is_in_reach || shared < most) continue;
        nearest = package;
        most = shared;
    }
    return nearest;
}

const Package *packages_imported(Packages *packages, Corpus *corpus, Str directory, Str import, Str *subpath) {
    Arena *arena = corpus->arena;
    const Package *own = packages_around(packages, corpus, directory);
    Str name = leading_name(import);
    if (!name.len) return NULL;
    *subpath = str_format(arena, ".%.*s", STR_ARG(str_skip(import, name.len)));

    /* "file:../x", "link:../x", "workspace:../x" and "workspace:other@*" say which package a name stands for. */
    Str asked = own ? package_json_dependency(arena, own->manifest, name) : S("");
    Str protocol = S("");
    str_next(&asked, ':', &protocol);
    bool is_member = str_is(protocol, "workspace");
    if (own && (str_among(protocol, "file link portal") || (is_member && str_starts(asked, S(".")))))
        return find(packages, &packages->by_directory, path_normalize(arena, path_join(arena, own->directory, asked)));
    size_t at = str_find_last(asked, '@');
    if (is_member && at != STR_NONE && at) name = str_slice(asked, 0, at);
    return nearest_named(packages, corpus, directory, name, is_member);
}
