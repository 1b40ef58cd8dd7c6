#include "code/search/files/traits.h"

#include "base/text/path.h"
#include "code/parse/titles.h"
#include "code/search/files/attributes.h"

/* Folders are compared in lower case. */
static const char TEST_FOLDERS[] = "tests __tests__ spec specs testdata test_data test-data fixtures __fixtures__ "
                                   "__mocks__ __snapshots__ e2e test_helpers unittests unittest testsuite";
static const char EXAMPLE_FOLDERS[] = "example examples _examples sample samples demo demos benchmark benchmarks "
                                      "benches bench docs_src docs doc documentation tutorial tutorials";
static const char VENDORED_FOLDERS[] = "vendor vendors vendored _vendor third_party thirdparty third-party 3rdparty "
                                       "node_modules bower_components";
static const char VENDORED_AT_TOP[] = "deps dependencies extern external externals";
static const char TRANSLATION_FOLDERS[] = "locale locales lang i18n intl l10n translations";
static const char LEGACY_FOLDERS[] = "compat _compat legacy deprecated";
static const char TEMPLATE_FOLDERS[] = "issue_template issue_templates pull_request_template merge_request_templates";
static const char TOOLING_AT_TOP[] = "scripts script tools tool hack ci contrib";
static const char SOURCE_FOLDERS[] = "src source sources lib pkg internal";

static const char DOCUMENT_EXTENSIONS[] = "md markdown mdx rst txt adoc";
static const char DATA_EXTENSIONS[] = "po pot csv tsv svg lock sum map snap log jsonl ndjson patch diff xlf xliff";
static const char LOCK_FILES[] = "package-lock.json pnpm-lock.yaml npm-shrinkwrap.json";
static const char PAPERWORK_STEMS[] = "changelog changes history news authors license licence copying contributing "
                                      "code_of_conduct issue_template pull_request_template";
/* Some generators mark their output only in its name: api.gen.ts, api.pb.go, Form.Designer.cs. */
static const char GENERATED_INFIXES[] = "gen generated pb g designer";

static const char *const TEST_STARTS[] = {"test_", "test-", "unit-"};
static const char *const TEST_ENDINGS[] = {"_test", "_tests", "_unittest", "-test", ".test",
                                           ".spec", "_spec",  "Test",      "Tests", "_benchmark"};

Str traits_tested_title(Str path) {
    Str title = title_of_file(path);
    if (str_among(title, "test tests")) return path_name(path_parent(path));
    for (size_t i = 0; i < COUNT_OF(TEST_STARTS); i++) {
        if (str_starts(title, str_from(TEST_STARTS[i]))) return str_skip(title, strlen(TEST_STARTS[i]));
    }
    for (size_t i = 0; i < COUNT_OF(TEST_ENDINGS); i++) {
        if (str_ends(title, str_from(TEST_ENDINGS[i]))) return str_slice(title, 0, title.len - strlen(TEST_ENDINGS[i]));
    }
    return title;
}

static bool has_test_name(Str path) {
    Str title = title_of_file(path);
    if (str_among(title, "conftest tests")) return true;
    return !str_is(title, "test") && traits_tested_title(path).len < title.len;
}

/* A test/ that is an importable package inside another, as django.test is, holds a product's code. */
static bool is_test_folder(Corpus *corpus, Str folder, Str lower_name) {
    if (str_is(lower_name, "test"))
        return corpus_find(corpus, path_join(corpus->arena, path_parent(folder), S("__init__.py"))) == NO_FILE;
    /* App.Tests, AppTests, and Gradle's source sets such as androidTest. */
    Str name = path_name(folder);
    return str_among(lower_name, TEST_FOLDERS) || str_ends(name, S("Tests")) || str_ends(name, S("Test")) ||
           str_ends(lower_name, S("-tests"));
}

/* A path's folders, from the root down. */
typedef struct {
    Corpus *corpus;
    Str path;        /* of this one */
    Str name;        /* in lower case */
    bool is_at_top;  /* directly in the root */
    bool in_source;  /* below src/ or the like */
    bool in_package; /* below src/main/ or the like, where the folders spell a package: com/example/demo */
} Folder;

static Traits traits_of_folder(const Folder *folder) {
    Str name = folder->name;
    Traits traits = str_among(name, LEGACY_FOLDERS) ? TRAIT_LEGACY : 0;
    if (folder->in_package) return traits;
    if (is_test_folder(folder->corpus, folder->path, name)) traits |= TRAIT_TEST;
    if (str_among(name, EXAMPLE_FOLDERS)) traits |= TRAIT_EXAMPLE;
    if (str_among(name, VENDORED_FOLDERS)) traits |= TRAIT_VENDORED;
    if (str_among(name, TEMPLATE_FOLDERS)) traits |= TRAIT_PAPERWORK;
    if (str_among(name, TRANSLATION_FOLDERS)) traits |= TRAIT_DATA;
    if (str_is(name, "dist") && !folder->in_source) traits |= TRAIT_GENERATED;
    if (str_starts(name, S("."))) traits |= TRAIT_TOOLING;
    if (folder->is_at_top && str_among(name, VENDORED_AT_TOP)) traits |= TRAIT_VENDORED;
    if (folder->is_at_top && str_among(name, TOOLING_AT_TOP)) traits |= TRAIT_TOOLING;
    return traits;
}

/* The com/ or org/ that a JVM package starts with, or the folder of its language. */
static bool starts_package(const Folder *folder) {
    bool is_language = str_among(folder->name, "java kotlin scala groovy") && folder->in_source;
    return is_language || str_among(folder->name, "com org");
}

static Traits traits_of_folders(Corpus *corpus, Str path) {
    Traits traits = 0;
    Folder folder = {corpus, .is_at_top = true};
    Str lower = str_lower(corpus->arena, path_parent(path));
    for (Str rest = lower; rest.len && str_next(&rest, '/', &folder.name);) {
        folder.path = str_slice(path, 0, (size_t)(folder.name.data - lower.data) + folder.name.len);
        traits |= traits_of_folder(&folder);
        folder.is_at_top = false;
        folder.in_package |= starts_package(&folder);
        folder.in_source |= str_among(folder.name, SOURCE_FOLDERS);
    }
    return traits;
}

static Traits traits_of_name(Arena *arena, Str path, bool is_code) {
    Str name = str_lower(arena, path_name(path));
    Str extension = path_extension(name);
    Str stem = path_without_extension(name);
    Traits traits = has_test_name(path) ? TRAIT_TEST : 0;
    if (str_ends(name, S(".d.ts")) || str_is(extension, "pyi")) traits |= TRAIT_TYPE_STUB;
    if (str_among(extension, "h hh hpp hxx")) traits |= TRAIT_HEADER;
    if (str_among(path_extension(stem), GENERATED_INFIXES) || str_ends(stem, S("_pb2"))) traits |= TRAIT_GENERATED;
    if (str_among(name, LOCK_FILES)) traits |= TRAIT_GENERATED | TRAIT_DATA;
    if (is_code) return traits | TRAIT_CODE;

    if (str_among(extension, DOCUMENT_EXTENSIONS) && !str_is(name, "cmakelists.txt")) traits |= TRAIT_DOCUMENT;
    if (str_among(extension, DATA_EXTENSIONS)) traits |= TRAIT_DATA;
    if (str_among(stem, PAPERWORK_STEMS) && (!extension.len || traits & TRAIT_DOCUMENT)) traits |= TRAIT_PAPERWORK;
    return traits;
}

static Traits overrule(Corpus *corpus, Str path, Traits traits, Trait trait, Attribute attribute) {
    return attribute_of(corpus, path, attribute, traits & trait) ? traits | trait : traits & ~(Traits)trait;
}

static Traits work_out(Corpus *corpus, Str path, FileIndex file) {
    bool is_indexed = file != NO_FILE;
    bool is_code = is_indexed ? corpus_language(corpus, file) != NULL : language_may_parse(path);
    Traits traits = traits_of_folders(corpus, path);
    /* Code that deals with locales is no translation. */
    if (is_code) traits &= ~(Traits)TRAIT_DATA;
    traits |= traits_of_name(corpus->arena, path, is_code);
    if (is_indexed && corpus_file(corpus, file)->flags & FILE_GENERATED) traits |= TRAIT_GENERATED;
    if (!is_indexed && str_contains(path_name(path), S(".min."))) traits |= TRAIT_GENERATED;

    traits = overrule(corpus, path, traits, TRAIT_GENERATED, ATTRIBUTE_GENERATED);
    traits = overrule(corpus, path, traits, TRAIT_VENDORED, ATTRIBUTE_VENDORED);
    return overrule(corpus, path, traits, TRAIT_EXAMPLE, ATTRIBUTE_DOCUMENTATION);
}

Traits traits_of_path(Corpus *corpus, Str path) {
    FileIndex file = corpus_find(corpus, path);
    return file == NO_FILE ? work_out(corpus, path, NO_FILE) : traits_of_file(corpus, file);
}

Traits traits_of_file(Corpus *corpus, FileIndex file) {
    static const char OWNER;
    /* Each is the traits plus one, and 0 until they are known. */
    Traits *known = corpus_memo(corpus, &OWNER, corpus->files.count * sizeof *known);
    if (!known[file]) known[file] = 1 + work_out(corpus, corpus_path(corpus, file), file);
    return known[file] - 1;
}
