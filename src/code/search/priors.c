#include "code/search/priors.h"

#include "base/text/path.h"
#include "code/search/weights.h"

static const char TEST_DIRECTORIES[] = "tests __tests__ spec specs testdata fixtures __mocks__ e2e test_helpers";
static const char DOCUMENT_EXTENSIONS[] = "md markdown mdx rst txt adoc";
static const char DATA_EXTENSIONS[] = "po pot csv tsv svg lock sum map snap log jsonl ndjson patch diff xlf xliff";
static const char DATA_NAMES[] = "package-lock.json pnpm-lock.yaml npm-shrinkwrap.json";
static const char HISTORY_STEMS[] =
    "CHANGELOG CHANGES HISTORY NEWS ChangeLog Changelog changelog AUTHORS LICENSE COPYING";

static const char EXAMPLE_DIRECTORIES[] =
    "example examples _examples samples demo demos benchmark benchmarks benches bench docs_src docs doc";
static const char TRANSLATION_DIRECTORIES[] = "locale locales lang i18n intl l10n translations";
static const char VENDORED_DIRECTORIES[] =
    "vendor vendored _vendor third_party thirdparty third-party node_modules dist";

static const struct {
    const char *names;
    const double *factor;
} DIRECTORIES[] = {
    {EXAMPLE_DIRECTORIES, &WEIGHTS.example},
    {"compat _compat legacy deprecated v1", &WEIGHTS.legacy},
    {VENDORED_DIRECTORIES, &WEIGHTS.vendored},
    {"internal detail details private", &WEIGHTS.internal},
};

static bool in_directory(Str path, const char *names) {
    Str rest = path_parent(path);
    for (Str part; str_next(&rest, '/', &part);) {
        if (str_among(part, names)) return true;
    }
    return false;
}

/* A test/ that is an importable package inside another, as django.test is, holds a product's code. */
static bool in_test_directory(const Repo *repo, Str path) {
    for (Str directory = path_parent(path); directory.len; directory = path_parent(directory)) {
        if (!str_is(path_name(directory), "test")) continue;
        if (repo_find(repo, path_join(repo->arena, path_parent(directory), S("__init__.py"))) == NO_FILE) return true;
    }
    return in_directory(path, TEST_DIRECTORIES);
}

static bool is_test_file(const Repo *repo, Str path) {
    static const char *const ENDINGS[] = {"_test", "_tests", "_unittest", "-test", ".test",
                                          ".spec", "_spec",  "Test",      "Tests", "_benchmark"};
    Str stem = path_without_extension(path_name(path));
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        if (str_ends(stem, str_from(ENDINGS[i]))) return true;
    }
    return str_starts(stem, S("test_")) || str_starts(stem, S("test-")) || str_among(stem, "conftest tests") ||
           in_test_directory(repo, path);
}

static bool is_type_stub(Str path) { return str_ends(path, S(".d.ts")) || str_is(path_extension(path), "pyi"); }

static double prior_of_format(const Repo *repo, FileIndex file) {
    Str name = path_name(repo_path(repo, file));
    Str extension = path_extension(name);
    Str stem = path_without_extension(name);
    const Language *language = repo_language(repo, file);
    if (is_type_stub(name)) return WEIGHTS.type_stub;
    if (language) return 1;
    if (str_among(extension, DATA_EXTENSIONS) || str_among(name, DATA_NAMES) || str_among(stem, HISTORY_STEMS))
        return WEIGHTS.data;
    return str_among(extension, DOCUMENT_EXTENSIONS) ? WEIGHTS.document : WEIGHTS.other_text;
}

static double work_out_prior(const Repo *repo, FileIndex file, bool about_tests) {
    Str path = repo_path(repo, file);
    double prior = prior_of_format(repo, file);
    bool is_code = !str_among(path_extension(path), DOCUMENT_EXTENSIONS);
    if (repo->files.items[file].flags & FILE_GENERATED) prior *= WEIGHTS.generated;
    if (!about_tests && is_test_file(repo, path)) prior *= WEIGHTS.test;
    for (size_t i = 0; i < COUNT_OF(DIRECTORIES); i++) {
        if (is_code && in_directory(path, DIRECTORIES[i].names)) prior *= *DIRECTORIES[i].factor;
    }
    return prior;
}

double prior_of_file(const Repo *repo, FileIndex file, bool about_tests) {
    double *prior = &repo->view->notes[file].priors[about_tests];
    if (*prior <= 0) *prior = work_out_prior(repo, file, about_tests);
    return *prior;
}

static bool is_generated(const Repo *repo, FileIndex file, Str path) {
    Str name = path_name(path);
    if (file != NO_FILE && repo->files.items[file].flags & FILE_GENERATED) return true;
    /* Some generators mark their output only in its name: api.gen.ts, api.pb.go. */
    if (str_among(path_extension(path_without_extension(name)), "gen generated pb g")) return true;
    return in_directory(path, VENDORED_DIRECTORIES) || str_contains(name, S(".min.")) || str_among(name, DATA_NAMES);
}

/* Below src/main/ the folders spell a package, and com/example/demo holds no examples. */
static bool is_example(Str path) {
    size_t source_set = str_find(path, S("src/main/"));
    return in_directory(source_set == STR_NONE ? path : str_slice(path, 0, source_set + 1), EXAMPLE_DIRECTORIES);
}

Role role_of_path(const Repo *repo, Str path) {
    FileIndex file = repo_find(repo, path);
    Str extension = path_extension(path);
    bool is_code = file == NO_FILE ? language_may_parse(path) : repo_language(repo, file) != NULL;
    if (is_generated(repo, file, path)) return ROLE_GENERATED;
    if (is_test_file(repo, path)) return ROLE_TEST;
    if (!is_code) {
        Str stem = path_without_extension(path_name(path));
        if (str_among(extension, DOCUMENT_EXTENSIONS) || str_among(stem, HISTORY_STEMS)) return ROLE_DOCUMENT;
        if (str_among(extension, DATA_EXTENSIONS) || in_directory(path, TRANSLATION_DIRECTORIES)) return ROLE_GENERATED;
    }
    if (is_example(path)) return ROLE_EXAMPLE;
    return is_code ? ROLE_SOURCE : ROLE_CONFIG;
}

static bool is_in_test_symbol(Repo *repo, Node node) {
    for (; node.index; node = node_parent(repo, node)) {
        const Symbol *symbol = node_symbol(repo, node);
        if (symbol->kind == SYMBOL_TEST || (symbol->kind == SYMBOL_MODULE && str_among(symbol->name, "test tests")))
            return true;
    }
    return false;
}

bool prior_is_test(Repo *repo, Node node) {
    return prior_of_file(repo, node.file, false) < prior_of_file(repo, node.file, true) ||
           is_in_test_symbol(repo, node);
}

bool role_is_product(Repo *repo, Node node) {
    Str path = repo_path(repo, node.file);
    Role role = role_of_path(repo, path);
    return (role == ROLE_SOURCE || role == ROLE_CONFIG) && !is_type_stub(path) && !is_in_test_symbol(repo, node);
}

double prior_of_symbol(Repo *repo, Node node, bool about_tests) {
    const Symbol *symbol = node_symbol(repo, node);
    double prior = symbol->flags & SYMBOL_DECLARATION || symbol->kind == SYMBOL_IMPL ? WEIGHTS.declaration : 1;
    if (symbol_is_type(symbol->kind)) prior *= WEIGHTS.type;
    if (symbol->kind == SYMBOL_VARIABLE) prior *= WEIGHTS.variable;
    if ((symbol->kind == SYMBOL_FILE || symbol->kind == SYMBOL_WINDOW) && repo_language(repo, node.file))
        prior *= WEIGHTS.loose_lines;
    bool test_among_code = is_in_test_symbol(repo, node) && !is_test_file(repo, repo_path(repo, node.file));
    return test_among_code && !about_tests ? prior * WEIGHTS.test : prior;
}
