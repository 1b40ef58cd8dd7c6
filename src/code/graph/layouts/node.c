/* Relative paths, the aliases of a tsconfig.json or a framework, and the packages of a workspace. */
#include "base/text/path.h"
#include "code/graph/layouts/layout.h"

/* What a build writes to; and what it may put between that and the paths of the sources. */
static const char BUILD_FOLDERS[] = "dist build out output";
static const char FORMAT_FOLDERS[] = "lib esm cjs es mjs commonjs module types typings umd node browser";

/* "a.js" is that file if there is one. Else it may mean a.ts, as "a.svelte" may mean a.svelte.ts. */
static Module probe_script(const ModuleSearch *search, Str path) {
    if (!language_may_parse(path)) return probe_path(search, path);
    FileIndex file = corpus_find(search->corpus, path);
    if (file == NO_FILE) file = probe_stem(search, path);
    return file == NO_FILE ? probe_path(search, path_without_extension(path)) : (Module){MODULE_FILE, file, path};
}

static bool is_source(const ModuleSearch *search, Module module) {
    if (module.kind != MODULE_FILE) return false;
    return !str_is(path_extension(path_without_extension(corpus_path(search->corpus, module.file))), "d");
}

/* The file that a build makes `target` from: dist/esm/a/b.js from src/a/b.ts. */
static Module probe_source_of(const ModuleSearch *search, Str directory, Str target) {
    Str rest = package_json_stem(target);
    for (Str folder; str_next(&rest, '/', &folder) && rest.len;) {
        if (!str_among(folder, BUILD_FOLDERS) && !str_among(folder, FORMAT_FOLDERS)) break;
        Module module = probe_project(search, directory, rest);
        /* A library of Svelte components has its sources one folder down. */
        if (!is_source(search, module)) module = probe_project(search, directory, search_join(search, S("lib"), rest));
        if (is_source(search, module)) return module;
    }
    return UNKNOWN_MODULE;
}

/* Sources come before what is built from them, and before declarations. */
static Module probe_package(const ModuleSearch *search, const Package *package, Str subpath) {
    StrList targets = package_json_targets(search->arena, package->manifest, subpath);
    Module built = UNKNOWN_MODULE;
    for (size_t i = 0; i < targets.count; i++) {
        Str target = path_normalize(search->arena, targets.items[i]);
        Module module = probe_script(search, search_join(search, package->directory, target));
        bool is_built = str_among(str_slice(target, 0, str_find_char(target, '/')), BUILD_FOLDERS);
        if (!is_built && is_source(search, module)) return module;
        if (module.kind == MODULE_FILE && built.kind != MODULE_FILE) built = module;
        module = probe_source_of(search, package->directory, target);
        if (module.kind == MODULE_FILE) return module;
    }
    Module by_name = probe_project(search, package->directory, package_json_stem(str_skip(subpath, strlen("./"))));
    return is_source(search, by_name) || built.kind != MODULE_FILE ? by_name : built;
}

/* Under the src/, app/ or root of the importer's folder or of one above it. */
static Module probe_upwards(const ModuleSearch *search, Str rest) {
    for (Str directory = search->directory;; directory = path_parent(directory)) {
        static const char *const ROOTS[] = {"src", "", "app"};
        for (size_t i = 0; i < COUNT_OF(ROOTS); i++) {
            Module module =
                probe_script(search, search_join(search, search_join(search, directory, str_from(ROOTS[i])), rest));
            if (module.kind == MODULE_FILE) return module;
        }
        if (!directory.len) return UNKNOWN_MODULE;
    }
}

/* The path that an alias of SvelteKit, Nuxt or a usual bundler setting stands for; NULL data for any other import.
 * Their tsconfig.json is made by a build, and so is not there to read. */
static Str framework_alias(Str import) {
    Str rest = import;
    Str first = S("");
    str_next(&rest, '/', &first);
    if (str_among(first, "$lib #shared #server")) return str_skip(import, 1);
    return str_among(first, "@ ~ @@ ~~") ? rest : (Str){0};
}

static Module resolve_in_workspace(const ModuleSearch *search, Str import) {
    Str subpath;
    const Package *package =
        packages_imported(&search->modules->packages, search->corpus, search->directory, import, &subpath);
    return package ? probe_package(search, package, subpath) : OUTSIDE_MODULE;
}

/* "#name" leads to a file of the importer's own package, or to another package. */
static Module resolve_private(const ModuleSearch *search, Str import) {
    const Package *own = packages_around(&search->modules->packages, search->corpus, search->directory);
    StrList targets = package_json_targets(search->arena, own ? own->manifest : NULL, import);
    if (!own || !targets.count) return UNKNOWN_MODULE;
    if (str_starts(targets.items[0], S("."))) return probe_package(search, own, import);
    return resolve_in_workspace(search, targets.items[0]);
}

static Module resolve(const ModuleSearch *search, Str import) {
    if (str_starts(import, S("."))) return probe_script(search, search_join(search, search->directory, import));
    Modules *modules = search->modules;
    StrList mapped = aliases_expand(&modules->aliases, &modules->packages, search->corpus, search->directory, import);
    for (size_t i = 0; i < mapped.count; i++) {
        Module module = probe_script(search, mapped.items[i]);
        if (module.kind == MODULE_FILE) return module;
    }
    Module module = str_starts(import, S("#")) ? resolve_private(search, import) : UNKNOWN_MODULE;
    if (module.kind != MODULE_UNKNOWN) return module;
    Str aliased = framework_alias(import);
    if (aliased.data) return probe_upwards(search, aliased);
    if (str_starts(import, S("#")) || str_starts(import, S("$"))) return UNKNOWN_MODULE;
    module = resolve_in_workspace(search, import);
    if (module.kind != MODULE_OUTSIDE || str_find_char(import, '/') == STR_NONE) return module;
    /* With a base URL set, "components/Button" is a path. */
    Module from_root = probe_project(search, S(""), import);
    return module_is_found(from_root) ? from_root : OUTSIDE_MODULE;
}

static StrList other_imports(const ModuleSearch *search) {
    Modules *modules = search->modules;
    Str path = corpus_path(search->corpus, search->from);
    StrList imports = aliases_of_file(&modules->aliases, &modules->packages, search->corpus, path);
    if (path_ends_with(package_json_stem(path), S("src/lib/index"))) vec_push(search->arena, &imports, S("$lib"));
    const Package *own = packages_around(&modules->packages, search->corpus, search->directory);
    /* A package.json with no name only sets the kind of its modules. */
    while (own && !own->name.len && own->directory.len && !json_get(own->manifest, "imports"))
        own = packages_around(&modules->packages, search->corpus, path_parent(own->directory));
    if (!own) return imports;
    if (probe_package(search, own, S(".")).file == search->from) vec_push(search->arena, &imports, own->name);
    StrList subpaths = package_json_subpaths_to(search->arena, own->manifest, path);
    for (size_t i = 0; i < subpaths.count; i++) {
        Str subpath = subpaths.items[i];
        bool is_private = str_starts(subpath, S("#"));
        vec_push(search->arena, &imports, is_private ? subpath : search_join(search, own->name, subpath));
    }
    return imports;
}

const ModuleLayout MODULE_LAYOUT_NODE = {.resolve = resolve, .other_imports = other_imports};
