/* Where execution starts: what manifests declare, functions named main, and files with conventional names. */
#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/overview/manifests.h"
#include "code/overview/signposts.h"

#define DECLARED_WEIGHT 3.0
#define MAIN_FUNCTION_WEIGHT 2.0
#define CONVENTION_WEIGHT 1.5
#define LIBRARY_WEIGHT 1.0
/* A function main in a file of that name is surer than either alone. */
#define MAIN_FILE_WEIGHT 2.5

static const char PROGRAM_NAMES[] =
    "__main__.py manage.py wsgi.py asgi.py config.ru artisan Program.cs main.swift Main.hs application.ex";
/* These start a program only at the top of a package. */
static const char PROGRAM_STEMS[] = "index app server cli";
static const char SOURCE_ROOTS[] = "src lib app source public";
static const char BUILT_FOLDERS[] = "dist build lib out esm cjs";
static const char *const SOURCE_ENDINGS[] = {"",    ".ts",       ".tsx",      ".js",         ".mjs",
                                             ".py", "/index.ts", "/index.js", "/__init__.py"};

typedef struct {
    const Area *area;
    Signposts signs;
    Map positions;     /* in `signs`, by path */
    Map package_roots; /* the folders that have a package's manifest */
    bool takes_chores;
} Search;

static void add_entry(Search *search, const AreaFile *file, uint32_t line, Str command, double weight) {
    Arena *arena = search->area->corpus->arena;
    if (!file || !is_product_file(file)) return;
    bool is_declared = command.len > 0;
    if (file->is_chore && !is_declared && !search->takes_chores) return;
    weight *= nearness_of(file);
    if (map_add(arena, &search->positions, file->path, search->signs.count))
        vec_push(arena, &search->signs, (Signpost){.path = file->path});
    Signpost *sign = &search->signs.items[map_get(&search->positions, file->path, 0)];
    sign->weight = MAX(sign->weight, weight);
    if (!sign->line) sign->line = line;
    if (!sign->note.len) sign->note = command;
}

static const AreaFile *find_source(const Area *area, Str folder, Str path) {
    Arena *arena = area->corpus->arena;
    Str base = path_normalize(arena, path_join(arena, folder, path));
    for (size_t i = 0; i < COUNT_OF(SOURCE_ENDINGS); i++) {
        const AreaFile *file = area_find(area, str_format(arena, "%.*s%s", STR_ARG(base), SOURCE_ENDINGS[i]));
        if (file && is_product_file(file)) return file;
    }
    return NULL;
}

/* A manifest may name what the build makes: dist/cli.js for src/cli.ts. */
static const AreaFile *find_declared(const Area *area, Str folder, Str path) {
    Arena *arena = area->corpus->arena;
    const AreaFile *file = find_source(area, folder, path);
    if (file) return file;
    Str rest = path_without_extension(path_normalize(arena, path));
    for (size_t slash; (slash = str_find_char(rest, '/')) != STR_NONE; rest = str_skip(rest, slash + 1)) {
        if (!str_among(str_slice(rest, 0, slash), BUILT_FOLDERS)) break;
    }
    return find_source(area, path_join(arena, folder, S("src")), rest);
}

static uint32_t line_of_function(Corpus *corpus, FileIndex file, Str name) {
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 1; name.len && i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (!symbol->parent && str_equal(symbol->name, name)) return symbol->name_line;
    }
    return 0;
}

static void add_declared(Search *search, const AreaFile *manifest) {
    Corpus *corpus = search->area->corpus;
    ManifestFacts facts = manifest_read(corpus, manifest->file);
    for (size_t i = 0; i < facts.entries.count; i++) {
        const DeclaredEntry *entry = &facts.entries.items[i];
        const AreaFile *file = find_declared(search->area, path_parent(manifest->path), entry->path);
        double weight = entry->command.len ? DECLARED_WEIGHT : CONVENTION_WEIGHT;
        if (file)
            add_entry(search, file, line_of_function(corpus, file->file, entry->function), entry->command, weight);
    }
}

static bool is_main_function(Node node) {
    const Symbol *symbol = node_symbol(node);
    Str extension = path_extension(node_path(node));
    if (!symbol_is_callable(symbol->kind) || symbol->flags & SYMBOL_DECLARATION || prior_is_test(node)) return false;
    if (str_is(extension, "cs")) return str_is(symbol->name, "Main");
    if (!str_is(symbol->name, "main") || str_is(path_name(node_path(node)), "build.rs")) return false;
    return str_among(extension, "java kt scala") || (!symbol->parent && !symbol->owner.len);
}

static void add_main_functions(Search *search) {
    Corpus *corpus = search->area->corpus;
    Nodes nodes = nodes_named(corpus, S(""), S("main"));
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        if (!is_main_function(node)) continue;
        Str path = node_path(node);
        bool is_main_file = str_is(path_without_extension(path_name(path)), "main");
        add_entry(search, area_find(search->area, path), node_symbol(node)->name_line, S(""),
                  is_main_file ? MAIN_FILE_WEIGHT : MAIN_FUNCTION_WEIGHT);
    }
}

/* The package's own folder, or its src/ or the like. */
static bool is_top_of_package(const Search *search, Str folder) {
    if (str_among(path_name(folder), SOURCE_ROOTS) && !map_find(&search->package_roots, folder))
        folder = path_parent(folder);
    return !folder.len || map_find(&search->package_roots, folder);
}

/* lib/shop.rb beside lib/shop/, as in Ruby and Elixir. */
static bool heads_library(Corpus *corpus, Str path) {
    if (!str_among(path_extension(path), "rb ex") || !str_is(path_name(path_parent(path)), "lib")) return false;
    Str folder = str_format(corpus->arena, "%.*s/", STR_ARG(path_without_extension(path)));
    FileIndex first = corpus_first_from(corpus, folder);
    return first < corpus->files.count && str_starts(corpus_path(corpus, first), folder);
}

/* 0 for a file whose name and place say nothing. */
static double conventional_weight(const Search *search, const AreaFile *file) {
    Str name = path_name(file->path);
    Str folder = path_parent(file->path);
    Str stem = path_without_extension(name);
    if (str_among(name, PROGRAM_NAMES) && file->depth <= 2) return CONVENTION_WEIGHT;
    if (file->role != ROLE_SOURCE || str_among(path_extension(name), "h hpp")) return 0;
    if (is_top_of_package(search, folder)) {
        if (str_is(stem, "main")) return MAIN_FILE_WEIGHT;
        if (str_among(stem, PROGRAM_STEMS)) return CONVENTION_WEIGHT;
        if (str_is(name, "lib.rs") || heads_library(search->area->corpus, file->path)) return LIBRARY_WEIGHT;
    }
    /* What is left starts in a package's first folder: shop/cli.py, src/app/layout.tsx. */
    Str parent = path_parent(folder);
    if (!folder.len || str_is(path_name(parent), "app") || !is_top_of_package(search, parent)) return 0;
    if (str_among(name, "main.py cli.py app.py")) return MAIN_FILE_WEIGHT;
    bool is_root_layout = str_is(path_name(folder), "app") && str_is(stem, "layout");
    bool is_root_app = str_is(path_name(folder), "pages") && str_is(stem, "_app");
    if (is_root_layout || is_root_app) return CONVENTION_WEIGHT;
    bool is_filled_package = str_is(name, "__init__.py") && corpus_file(search->area->corpus, file->file)->edges > 0;
    return is_filled_package ? LIBRARY_WEIGHT : 0;
}

Signposts find_entry_points(const Area *area) {
    Search search = {.area = area};
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        if (!is_product_file(file) || manifest_kind(file->path) != MANIFEST_PACKAGE) continue;
        map_add(area->corpus->arena, &search.package_roots, path_parent(file->path), 0);
        add_declared(&search, file);
    }
    add_main_functions(&search);
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        double weight = is_product_file(file) ? conventional_weight(&search, file) : 0;
        if (weight > 0) add_entry(&search, file, 0, S(""), weight);
    }
    /* A maintainer's scripts have main functions too. They count only where nothing else starts. */
    search.takes_chores = true;
    if (!search.signs.count) add_main_functions(&search);
    return search.signs;
}
