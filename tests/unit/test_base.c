#include "base/hash/map.h"
#include "base/json/json.h"
#include "base/json/json_writer.h"
#include "base/pool.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/wire.h"
#include "os/charsets.h"
#include "os/process/run.h"
#include "unit.h"

static void integers_parse_to_their_limits(void **state) {
    (void)state;
    int64_t value = 0;
    assert_true(str_to_int(S("-9223372036854775808"), &value) && value == INT64_MIN);
    assert_false(str_to_int(S("9223372036854775808"), &value));
    assert_false(str_to_int(S("-"), &value));
    assert_false(str_to_int(S("1.0"), &value));
}

static void formats_give_what_printf_gives(void **state) {
    Arena *arena = unit_arena(state);
    assert_str(str_format(arena, "%.*s|%s|%u|%u", 2, "abc", "d", 0U, UINT32_MAX), "ab|d|0|4294967295");
    assert_str(str_format(arena, "%.*s %zu%% %s", 9, "a\0b", (size_t)7, "c"), "a 7% c");
    assert_int_equal(str_format(arena, "%s%300d", "a", 1).len, 301);
}

static void a_word_is_among_others_only_when_whole(void **state) {
    (void)state;
    assert_true(str_among(S("in"), "int bin in") && str_among(S("int"), "int bin"));
    assert_false(str_among(S("in"), "int bin") || str_among(S("int bin"), "int bin") || str_among(S(""), "a b"));
    assert_false(str_among(S("a\0"), "a") || str_among(S("\0"), "a") || str_among(S(" "), "a b"));
}

static void pool_blocks_keep_their_bytes_through_any_reuse(void **state) {
    (void)state;
    enum { BLOCKS = 64 };
    Pool pool = {0};
    char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    uint64_t seed = 3;
    for (size_t round = 0; round < 5000; round++) {
        size_t i = unit_random(&seed, BLOCKS);
        size_t size = unit_random(&seed, UINT64_C(1) << unit_random(&seed, 20));
        if (!unit_random(&seed, 3)) {
            pool_give_back(&pool, blocks[i]);
            blocks[i] = NULL;
            sizes[i] = 0;
        }
        blocks[i] = pool_resize(&pool, blocks[i], size);
        size_t kept = MIN(size, sizes[i]);
        assert_true(!kept || (blocks[i][0] == (char)i && blocks[i][kept - 1] == (char)i));
        memset(blocks[i], (int)i, sizes[i] = size);
    }
    pool_free(&pool);
}

static void a_swap_is_one_edit(void **state) {
    (void)state;
    assert_int_equal(str_distance(S("serach"), S("Search")), 1);
    assert_int_equal(str_distance(S("kitten"), S("sitting")), 3);
    assert_int_equal(str_distance(S(""), S("abc")), 3);
}

static void paths_normalize(void **state) {
    Arena *arena = unit_arena(state);
    assert_str(path_normalize(arena, S("a/./b//../c/")), "a/c");
    assert_str(path_normalize(arena, S("../../a")), "../../a");
    assert_str(path_normalize(arena, S("/../a/..")), "/");
    assert_str(path_extension(S("a.b/.gitignore")), "");
    assert_false(path_is_within(S("/ab"), S("/a")));
    assert_false(path_ends_with(S("src/myutil.py"), S("util.py")));
}

static void a_map_keeps_every_key_in_order(void **state) {
    Arena *arena = unit_arena(state);
    Map map = {0};
    for (size_t i = 0; i < 5000; i++) assert_true(map_add(arena, &map, str_format(arena, "key%zu", i), i));
    assert_false(map_add(arena, &map, S("key7"), 0));
    for (size_t i = 0; i < 5000; i++) assert_int_equal(map_get(&map, map.entries.items[i].key, 0), i);
    assert_null(map_find(&map, S("key5000")));
}

static void a_short_record_fails_without_reading_past_it(void **state) {
    Buf out = {0};
    wire_put(&out, UINT64_MAX);
    wire_put_str(&out, S("text"));
    Str record = buf_finish(&out, unit_arena(state));
    for (size_t len = 0; len <= record.len; len++) {
        Reader in = {.rest = str_slice(record, 0, len)};
        bool whole = wire_get(&in) == UINT64_MAX && str_is(wire_get_str(&in), "text");
        assert_int_equal(whole, len == record.len);
        assert_int_equal(in.failed, !whole);
    }
}

static void text_reads_the_same_however_it_was_saved(void **state) {
    Arena *arena = unit_arena(state);
    const Str saved[] = {S("caf\xC3\xA9\n"),
                         S("\xEF\xBB\xBF"
                           "caf\xC3\xA9\r\n"),
                         S("caf\xE9\r"),
                         S("\xFF\xFE"
                           "c\0a\0f\0\xE9\0\n\0"),
                         S("\xFE\xFF\0c\0a\0f\0\xE9\0\n")};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        assert_str(text_unix_lines(arena, text_decode(arena, saved[i]).text), "caf\xC3\xA9\n");
    }
    assert_int_equal(text_decode(arena, S("\x7F"
                                          "ELF\2\1\0\0"))
                         .encoding,
                     TEXT_BINARY);
}

static void control_characters_become_visible(void **state) {
    Buf out = {0};
    text_add_printable(&out, S("a\033[2J\t\xC2\x9B\xFF\n"));
    assert_str(buf_finish(&out, unit_arena(state)), "a\\x1b[2J\t\\u009b\\xff\n");
}

static void json_keeps_its_source_spelling(void **state) {
    Arena *arena = unit_arena(state);
    const Json *root = NULL;
    Error err;
    assert_true(
        json_parse(arena, S("x"), S(" {\"a\":1,\"\\u0061\":[1.10,{}],\"s\":\"\\ud83d\\ude00\\n\"} "), &root, &err));
    assert_int_equal(json_count(root), 3);
    assert_str(json_source(json_first(json_get(root, "a"))), "1.10");
    assert_str(json_text(arena, json_get(root, "s")), "\xF0\x9F\x98\x80\n");
    assert_false(json_parse(arena, S("x.json"), S("[1,\n 2,]"), &root, &err));
    assert_string_equal(err.message, "x.json:2:4: expected a value; JSON allows no trailing comma");
}

static void any_bytes_are_written_as_valid_json(void **state) {
    Arena *arena = unit_arena(state);
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char bytes[12];
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (char)unit_random(&seed, round % 2 ? 256 : 128);
        Buf out = {0};
        json_add_quoted(&out, (Str){bytes, sizeof bytes});
        const Json *value = NULL;
        Error err;
        assert_true(json_parse(arena, S("x"), buf_finish(&out, arena), &value, &err));
        if (round % 2 == 0) assert_true(str_equal(json_text(arena, value), (Str){bytes, sizeof bytes}));
    }
}

static void a_command_gives_its_output_or_times_out(void **state) {
    CommandResult result;
    Error err;
    Command command = {.argv = (const char *[]){"sh", "-c", "cat; echo $A; echo no >/dev/stderr; exit 3", NULL},
                       .environment = (const char *[]){"A=b c", NULL}};
    assert_true(process_run(unit_arena(state), &command, S("in"), 60000, &result, &err));
    assert_int_equal(result.status, 3);
    assert_str(result.output, "inb c\n");
    assert_str(result.errors, "no\n");
    command = (Command){.argv = (const char *[]){"sleep", "60", NULL}};
    assert_false(process_run(unit_arena(state), &command, S(""), 20, &result, &err));
    assert_int_equal(err.kind, ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(integers_parse_to_their_limits),
        UNIT_TEST(formats_give_what_printf_gives),
        UNIT_TEST(a_word_is_among_others_only_when_whole),
        UNIT_TEST(pool_blocks_keep_their_bytes_through_any_reuse),
        UNIT_TEST(a_swap_is_one_edit),
        UNIT_TEST(paths_normalize),
        UNIT_TEST(a_map_keeps_every_key_in_order),
        UNIT_TEST(a_short_record_fails_without_reading_past_it),
        UNIT_TEST(text_reads_the_same_however_it_was_saved),
        UNIT_TEST(control_characters_become_visible),
        UNIT_TEST(json_keeps_its_source_spelling),
        UNIT_TEST(any_bytes_are_written_as_valid_json),
        UNIT_TEST(a_command_gives_its_output_or_times_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
