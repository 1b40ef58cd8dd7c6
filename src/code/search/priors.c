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
static bool in_test_directory(const Corpus *corpus, Str path) {
    for (Str directory = path_parent(path); directory.len; directory = path_parent(directory)) {
        if (!str_is(path_name(directory), "test")) continue;
        if (corpus_find(corpus, path_join(corpus->arena, path_parent(directory), S("__init__.py"))) == NO_FILE)
            return true;
    }
    return in_directory(path, TEST_DIRECTORIES);
}

static bool is_test_file(const Corpus *corpus, Str path) {
    static const char *const ENDINGS[] = {"_test", "_tests", "_unittest", "-test", ".test",
                                          ".spec", "_spec",  "Test",      "Tests", "_benchmark"};
    Str stem = path_without_extension(path_name(path));
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        if (str_ends(stem, str_from(ENDINGS[i]))) return true;
    }
    return str_starts(stem, S("test_")) || str_starts(stem, S("test-")) || str_among(stem, "conftest tests") ||
           in_test_directory(corpus, path);
}

static bool is_type_stub(Str path) { return str_ends(path, S(".d.ts")) || str_is(path_extension(path), "pyi"); }

static double prior_of_format(const Corpus *corpus, FileIndex file) {
    Str name = path_name(corpus_path(corpus, file));
    Str extension = path_extension(name);
    Str stem = path_without_extension(name);
    const Language *language = corpus_language(corpus, file);
    if (is_type_stub(name)) return WEIGHTS.type_stub;
    if (language) return 1;
    if (str_among(extension, DATA_EXTENSIONS) || str_among(name, DATA_NAMES) || str_among(stem, HISTORY_STEMS))
        return WEIGHTS.data;
    return str_among(extension, DOCUMENT_EXTENSIONS) ? WEIGHTS.document : WEIGHTS.other_text;
}

static double work_out_prior(const Corpus *corpus, FileIndex file, bool about_tests) {
    Str path = corpus_path(corpus, file);
    double prior = prior_of_format(corpus, file);
    bool is_code = !str_among(path_extension(path), DOCUMENT_EXTENSIONS);
    if (corpus_file(corpus, file)->flags & FILE_GENERATED) prior *= WEIGHTS.generated;
    if (!about_tests && is_test_file(corpus, path)) prior *= WEIGHTS.test;
    for (size_t i = 0; i < COUNT_OF(DIRECTORIES); i++) {
        if (is_code && in_directory(path, DIRECTORIES[i].names)) prior *= *DIRECTORIES[i].factor;
    }
    return prior;
}

/* 0 until it has been worked out. */
typedef struct {
    double usual;
    double about_tests;
} FilePriors;

double prior_of_file(Corpus *corpus, FileIndex file, bool about_tests) {
    static const char OWNER;
    FilePriors *all = corpus_memo(corpus, &OWNER, corpus->files.count * sizeof *all);
    double *prior = about_tests ? &all[file].about_tests : &all[file].usual;
    if (*prior <= 0) *prior = work_out_prior(corpus, file, about_tests);
    return *prior;
}

static bool is_generated(const Corpus *corpus, FileIndex file, Str path) {
    Str name = path_name(path);
    if (file != NO_FILE && corpus_file(corpus, file)->flags & FILE_GENERATED) return true;
    /* Some generators mark their output only in its name: api.gen.ts, api.pb.go. */
    if (str_among(path_extension(path_without_extension(name)), "gen generated pb g")) return true;
    return in_directory(path, VENDORED_DIRECTORIES) || str_contains(name, S(".min.")) || str_among(name, DATA_NAMES);
}

/* Below src/main/ the folders spell a package, and com/example/demo holds no examples. */
static bool is_example(Str path) {
    size_t source_set = str_find(path, S("src/main/"));
    return in_directory(source_set == STR_NONE ? path : str_slice(path, 0, source_set + 1), EXAMPLE_DIRECTORIES);
}

Role role_of_path(const Corpus *corpus, Str path) {
    FileIndex file = corpus_find(corpus, path);
    Str extension = path_extension(path);
    bool is_code = file == NO_FILE ? language_may_parse(path) : corpus_language(corpus, file) != NULL;
    if (is_generated(corpus, file, path)) return ROLE_GENERATED;
    if (is_test_file(corpus, path)) return ROLE_TEST;
    if (!is_code) {
        Str stem = path_without_extension(path_name(path));
        if (str_among(extension, DOCUMENT_EXTENSIONS) || str_among(stem, HISTORY_STEMS)) return ROLE_DOCUMENT;
        if (str_among(extension, DATA_EXTENSIONS) || in_directory(path, TRANSLATION_DIRECTORIES)) return ROLE_GENERATED;
    }
    if (is_example(path)) return ROLE_EXAMPLE;
    return is_code ? ROLE_SOURCE : ROLE_CONFIG;
}

static bool is_in_test_symbol(Node node) {
    for (; node.index; node = node_parent(node)) {
        const Symbol *symbol = node_symbol(node);
        if (symbol->kind == SYMBOL_TEST || (symbol->kind == SYMBOL_MODULE && str_among(symbol->name, "test tests")))
            return true;
    }
    return false;
}

bool prior_is_test(Node node) {
    return prior_of_file(node.corpus, node.file, false) < prior_of_file(node.corpus, node.file, true) ||
           is_in_test_symbol(node);
}

bool role_is_product(Node node) {
    Str path = node_path(node);
    Role role = role_of_path(node.corpus, path);
    return (role == ROLE_SOURCE || role == ROLE_CONFIG) && !is_type_stub(path) && !is_in_test_symbol(node);
}

double prior_of_symbol(Node node, bool about_tests) {
    const Symbol *symbol = node_symbol(node);
    double prior = symbol->flags & SYMBOL_DECLARATION || symbol->kind == SYMBOL_IMPL ? WEIGHTS.declaration : 1;
    if (symbol_is_type(symbol->kind)) prior *= WEIGHTS.type;
    if (symbol->kind == SYMBOL_VARIABLE) prior *= WEIGHTS.variable;
    if ((symbol->kind == SYMBOL_FILE || symbol->kind == SYMBOL_WINDOW) && node_language(node))
        prior *= WEIGHTS.loose_lines;
    bool test_among_code = is_in_test_symbol(node) && !is_test_file(node.corpus, node_path(node));
    return test_among_code && !about_tests ? prior * WEIGHTS.test : prior;
}
