#include <glob.h>
#include <signal.h>

#include "base/hash/hash.h"
#include "code/index/keys.h"
#include "code/pack/meter.h"
#include "code/parse/expression.h"
#include "code/parse/language.h"
#include "code/parse/parser.h"
#include "code/parse/syntax.h"
#include "code/search/fitted/models.h"
#include "code/search/stages/features.h"
#include "code/tree/ignore.h"
#include "os/fs.h"
#include "os/process/workers.h"
#include "terms/terms.h"
#include "tokens/count.h"
#include "unit.h"

static Str words_of(Arena *arena, const char *text) {
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_QUERY);
    Buf out = {0};
    for (Terms terms = terms_of(stemmer, str_from(text)); terms_next(&terms);) {
        buf_format(&out, "%s%.*s", out.len ? " " : "", STR_ARG(terms.word));
    }
    stemmer_free(stemmer);
    return buf_finish(&out, arena);
}

static void identifiers_split_into_words(void **state) {
    Arena *arena = unit_arena(state);
    assert_str(words_of(arena, "parseHTTPHeader"), "parse HTTP Header parseHTTPHeader");
    assert_str(words_of(arena, "__init__(utf8Text)"), "init utf8 Text utf8Text");
    assert_str(words_of(arena, "allURLs"), "all URLs allURLs");
    assert_str(words_of(arena, "上传失败"), "上传 传失 失败 上传失败");
}

static void inflection_case_and_accents_do_not_matter(void **state) {
    (void)state;
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_QUERY);
    assert_int_equal(stemmer_term(stemmer, S("Rotated")), stemmer_term(stemmer, S("rotation")));
    assert_int_equal(stemmer_term(stemmer, S("query_sets")), stemmer_term(stemmer, S("QuerySet")));
    assert_int_equal(stemmer_term(stemmer, S("CAFÉ")), stemmer_term(stemmer, S("cafe\xCC\x81")));
    assert_int_not_equal(stemmer_term(stemmer, S("token")), stemmer_term(stemmer, S("taken")));
    stemmer_free(stemmer);
}

static void code_and_types_become_expressions(void **state) {
    Arena *arena = unit_arena(state);
    size_t start;
    assert_str(expression_from_code(arena, S("x + a->b(1, (2))\n  ?.c::<T>"), &start), "a.b().c");
    assert_int_equal(start, 4);
    assert_str(expression_from_code(arena, S("xs[0].c"), &start), "?.c");
    assert_str(expression_from_code(arena, S("', '.join"), &start), "!.join");
    assert_str(expression_from_type(arena, S("const a::B<int> &"), NULL), "a:B");
    assert_str(expression_from_type(arena, S("&'a mut Pool"), NULL), "Pool");
    assert_str(expression_from_type(arena, S("Cart | None"), NULL), "Cart");
    assert_str(expression_from_type(arena, S("Arc<Pool>"), "Box Arc"), "?");
}

static void globs_cross_slashes_only_with_two_stars(void **state) {
    (void)state;
    assert_true(glob_matches(S("a/**/b"), S("a/b")));
    assert_true(glob_matches(S("**/x/*.[ch]"), S("x/y/x/z.c")));
    assert_false(glob_matches(S("a/*"), S("a/b/c")));
    assert_false(glob_matches(S("a/**"), S("a")));
    assert_false(glob_matches(S("**/a/**/a/**/a/**/a/**/b"), S("a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a")));
}

static void assert_outline_is_sound(Arena *arena, const Outline *outline) {
    Compressor compressor = {0};
    Outline decoded;
    assert_true(outline_decode(&compressor, arena, outline_encode(&compressor, arena, outline), &decoded));
    compressor_free(&compressor);
    assert_int_equal(decoded.symbols.count, outline->symbols.count);
}

static Str jumble(Arena *arena, uint64_t *seed) {
    static const char *const PIECES[] = {
        "class ",   "<?php ", "<script>",   "end",      " do ",     "fun ",     "let ",      "const ",  "instance ",
        "require ", "$a",     "get(\"/\",", "def ",     "fn ",      "func ",    "function ", "struct ", "impl ",
        "import ",  "use ",   "from ",      "export ",  "default ", "typedef ", "template",  "A_B",     "a",
        "b",        "self",   "this",       "(",        ")",        "{",        "}",         "<",       ">",
        ":",        "::",     ".",          ";",        ",",        "=",        "\n",        "\n    ",  " ",
        "@",        "#",      "//",         "/*",       "*/",       "\"",       "```",       "# ",      "---",
        "=>",       "*",      "f(x) {",     "#define ", "é",
    };
    Buf text = {0};
    for (uint64_t i = unit_random(seed, 40); i > 0; i--) buf_add_c(&text, PIECES[unit_random(seed, COUNT_OF(PIECES))]);
    return buf_finish(&text, arena);
}

/* The decoder refuses lines out of order or past the end, so this checks what broken source does to the extractor. */
static void any_jumble_of_source_gives_a_sound_outline(void **state) {
    const char *formats[64] = {"markdown", "rst"};
    size_t count = 2;
    for (const Language *const *language = LANGUAGES; *language; language++) {
        assert_true(count < COUNT_OF(formats) && (*language)->family);
        formats[count++] = (*language)->name;
    }
    Parser *parser = parser_new();
    uint64_t seed = 7;
    for (size_t round = 0; round < 200 * count; round++) {
        Arena *arena = unit_arena(state);
        Outline outline = parser_outline(parser, arena, str_from(formats[round % count]), jumble(arena, &seed));
        assert_outline_is_sound(arena, &outline);
        arena_free(arena);
    }
    parser_free(parser);
}

static void counting_line_by_line_equals_counting_the_whole(void **state) {
    static const char *const PIECES[] = {"\n",   "\n", "\n", " ", "\t", "\r", "#", "## ", "12", "a",
                                         "Word", "'s", ":",  "/", ".",  "(",  "é", "中",  "…"};
    Meter meter = {.arena = unit_arena(state)};
    uint64_t seed = 11;
    for (size_t round = 0; round < 20000; round++) {
        Buf text = {0};
        for (uint64_t i = unit_random(&seed, 16); i > 0; i--)
            buf_add_c(&text, PIECES[unit_random(&seed, COUNT_OF(PIECES))]);
        assert_int_equal(meter_count(&meter, buf_str(&text)), tokens_count(tokenizer_o200k(), buf_str(&text)));
        buf_free(&text);
    }
}

static bool describe_node(void *out, TSNode node, size_t depth) {
    TSPoint start = ts_node_start_point(node);
    if (ts_node_is_named(node)) {
        buf_format(out, "%zu %s %u:%u %u-%u\n", depth, ts_node_type(node), start.row, start.column,
                   ts_node_start_byte(node), ts_node_end_byte(node));
    }
    return true;
}

static void describe_with_a_cursor(TSTreeCursor *cursor, size_t depth, Buf *out) {
    do {
        describe_node(out, ts_tree_cursor_current_node(cursor), depth);
        if (!ts_tree_cursor_goto_first_child(cursor)) continue;
        describe_with_a_cursor(cursor, depth + 1, out);
        ts_tree_cursor_goto_parent(cursor);
    } while (ts_tree_cursor_goto_next_sibling(cursor));
}

static void the_walk_gives_every_named_node(void **state) {
    Arena *arena = unit_arena(state);
    uint64_t seed = 5;
    for (const Language *const *language = LANGUAGES; *language; language++) {
        if (!(*language)->grammar) continue;
        for (size_t round = 0; round < 50; round++) {
            Str text = jumble(arena, &seed);
            Buf theirs = {0};
            Buf ours = {0};
            TSTree *tree = syntax_parse((*language)->grammar(), text);
            TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
            describe_with_a_cursor(&cursor, 0, &theirs);
            syntax_walk(arena, tree, describe_node, &ours);
            ts_tree_cursor_delete(&cursor);
            syntax_release(tree);
            assert_string_equal(buf_finish(&ours, arena).data, buf_finish(&theirs, arena).data);
        }
    }
}

static void echo_crash_or_hang(void **state, Str input, Buf *output) {
    (void)state;
    if (str_is(input, "crash")) raise(SIGKILL);
    for (volatile bool hang = str_is(input, "hang"); hang;) continue;
    buf_add(output, input);
}

static const WorkerType ECHO = {"echo", echo_crash_or_hang, NULL};

static void a_job_that_crashes_or_hangs_costs_only_itself(void **state) {
    (void)state;
    static const char *const JOBS[] = {"one", "crash", "two", "hang", "three"};
    Workers *workers = workers_new(&ECHO, 1);
    for (size_t i = 0; i < COUNT_OF(JOBS); i++) {
        bool lost = i % 2;
        workers_submit(workers, i, str_from(JOBS[i]), lost ? 50 : 60000);
        WorkerResult result = workers_collect(workers);
        assert_int_equal(result.job, i);
        assert_int_equal(result.lost, lost);
        assert_int_equal(result.killed, i == 1);
        if (!lost) assert_str(result.output, JOBS[i]);
    }
    workers_free(workers);
}

static void describe_outline(const Outline *outline, Buf *out) {
    for (size_t i = 0; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        buf_format(out, "%.*s %.*s %.*s %d %u %u %u-%u\n", STR_ARG(symbol->name), STR_ARG(symbol->owner),
                   STR_ARG(symbol->value), symbol->kind, symbol->flags, symbol->parent, symbol->first_line,
                   symbol->end_line);
    }
    for (size_t i = 0; i < outline_reference_count(outline); i++) {
        const Ref *ref = outline_reference(outline, i);
        buf_format(out, "%.*s %u %u\n", STR_ARG(ref->expression), ref->arity, ref->line);
    }
    for (size_t i = 0; i < outline->web.count; i++)
        buf_format(out, "%.*s %u\n", STR_ARG(outline->web.items[i].path), outline->web.items[i].line);
    for (size_t i = 0; i < outline->imports.count; i++)
        buf_format(out, "%.*s %.*s\n", STR_ARG(outline->imports.items[i].module),
                   STR_ARG(outline->imports.items[i].alias));
}

/* Each sample with its language's version, and a hash of what is extracted. If one fails, users' indexes no longer
 * equal fresh ones: raise that language's version, or EXTRACTOR_VERSION for a change to what they share, and only then
 * change the line here. */
static const char EXTRACTED[] = "shared 19\n"
                                "c 0 e77391567decfaaa\n"
                                "cpp 0 55116528c3cd6e58\n"
                                "csharp 0 de9bc4409252a4bb\n"
                                "css 0 872066d08e0eec7d\n"
                                "dart 0 11e83867ec7206e8\n"
                                "elixir 0 cb1b428d2d25a91c\n"
                                "go 0 833521e4e4502139\n"
                                "graphql 0 67efbdf715adf5ca\n"
                                "groovy 0 17f897ec92465452\n"
                                "haskell 0 e50ddd30e9aa7cd8\n"
                                "java 0 04f9a3367f333cf2\n"
                                "javascript 0 0e9f6fb9f3086e73\n"
                                "json 0 487112420b898323\n"
                                "kotlin 0 0be3b3929d2ba586\n"
                                "lua 0 c560e893fcc64334\n"
                                "markdown 0 464f95ffc6c49dc7\n"
                                "objc 0 5c4fdfc7c570870e\n"
                                "php 0 938869e1c1adc2a3\n"
                                "prisma 0 68742228135b016b\n"
                                "powershell 0 cbec6027b88e1903\n"
                                "python 0 e1b8e667fb94f959\n"
                                "r 0 bcd62fab5be25c88\n"
                                "ruby 0 8351d95ecff3a386\n"
                                "rust 0 56e7a507cccff942\n"
                                "rst 0 81bce90a4631a733\n"
                                "scala 0 6ff62f62d63a4264\n"
                                "scss 0 6eee692203317256\n"
                                "bash 0 2442a6e74b3d22ed\n"
                                "solidity 0 8ae52fed37b8b5aa\n"
                                "sql 0 915930c3877327b2\n"
                                "swift 1 5d2471232a6500aa\n"
                                "terraform 0 7fa11338de9a36ad\n"
                                "toml 0 52ec678afbdef0b5\n"
                                "typescript 0 936e48a84fbb0fef\n"
                                "tsx 0 95b86e21cd47d2a4\n"
                                "yaml 0 24eaa9d2ed48b109\n"
                                "zig 0 66ea821e4c3bdba4\n";

static void what_is_extracted_changes_only_with_its_version(void **state) {
    Arena *arena = unit_arena(state);
    Parser *parser = parser_new();
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_CORPUS);
    Buf all = {0};
    buf_format(&all, "shared %d\n", EXTRACTOR_VERSION);
    glob_t samples;
    assert_int_equal(glob("tests/fuzz/cases/sources/*-file", 0, NULL, &samples), 0);
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        Str text, path;
        Error err;
        assert_true(fs_read(arena, str_from(samples.gl_pathv[i]), SIZE_MAX, &text, &err));
        text = str_skip(text, 1);
        assert_true(str_next(&text, '\f', &path));
        Str format = str_from(parser_format_of(path, text));
        Outline outline = parser_outline(parser, arena, format, text);
        Buf found = {0};
        describe_outline(&outline, &found);
        buf_add(&found, keys_collect(arena, stemmer, path, text, &outline).sizes);
        buf_format(&all, "%s %u %016llx\n", format.data, language_version(format),
                   (unsigned long long)hash64(buf_finish(&found, arena)));
    }
    assert_str(buf_str(&all), EXTRACTED);
    globfree(&samples);
    buf_free(&all);
    stemmer_free(stemmer);
    parser_free(parser);
}

/* If this fails, a feature was moved, renamed or removed: fit the models again. See docs/maintainers/training.md. */
static void fitted_weights_are_in_the_order_of_the_features(void **state) {
    (void)state;
    const Fitted *both[] = {&FITTED_FOR_SHORT, &FITTED_FOR_LONG};
    for (size_t kind = 0; kind < COUNT_OF(both); kind++) {
        assert_in_range(both[kind]->row_count, 1, FEATURE_COUNT);
        for (size_t i = 0; i < both[kind]->row_count; i++)
            assert_string_equal(both[kind]->rows[i].feature, FEATURES[i].name);
    }
}

int main(int argc, char **argv) {
    worker_main(argc, argv, (const WorkerType *[]){&ECHO, NULL});
    const struct CMUnitTest tests[] = {
        UNIT_TEST(identifiers_split_into_words),
        UNIT_TEST(inflection_case_and_accents_do_not_matter),
        UNIT_TEST(code_and_types_become_expressions),
        UNIT_TEST(globs_cross_slashes_only_with_two_stars),
        UNIT_TEST(any_jumble_of_source_gives_a_sound_outline),
        UNIT_TEST(what_is_extracted_changes_only_with_its_version),
        UNIT_TEST(fitted_weights_are_in_the_order_of_the_features),
        UNIT_TEST(counting_line_by_line_equals_counting_the_whole),
        UNIT_TEST(the_walk_gives_every_named_node),
        UNIT_TEST(a_job_that_crashes_or_hangs_costs_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
