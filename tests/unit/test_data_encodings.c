/* Every encoding, on its own: what it writes restores, and nothing that it reads can crash it. */
#include "unit.h"

#include "data/encodings/sidecar.h"
#include "data/read/document_io.h"

static const char *const VALUES[] = {
    "0",
    "-0",
    "1.10",
    "1e3",
    "9007199254740993",
    "\"\"",
    "\"a\"",
    "\"007\"",
    "\"a,b\"",
    "\"a\\tb\"",
    "\"\\\"\"",
    "\"null\"",
    "\"\\n\"",
    "\"=# \"",
    "\"~\"",
    "\"\\ud83d\"",
    "null",
    "true",
    "false",
    "[]",
    "{}",
    "[1,\"[\"]",
    "{\"x\":1}",
    "{\"x\":{\"\":2}}",
};
/* Where each kind of column starts and ends in VALUES. */
static const size_t COLUMN_KINDS[][2] = {{0, 5}, {5, 14}, {14, 17}, {17, 19}, {22, 23}, {0, COUNT_OF(VALUES)}};

static Str generate(Arena *arena, uint64_t *seed) {
    const size_t *kinds[4];
    size_t width = 1 + unit_random(seed, COUNT_OF(kinds));
    size_t rows = 2 + unit_random(seed, 30);
    Buf text = {0};
    for (size_t i = 0; i < width; i++) kinds[i] = COLUMN_KINDS[unit_random(seed, COUNT_OF(COLUMN_KINDS))];
    for (size_t row = 0; row < rows; row++) {
        buf_add_char(&text, row ? ',' : '[');
        for (size_t i = 0; i < width; i++) {
            const char *value = VALUES[kinds[i][0] + unit_random(seed, kinds[i][1] - kinds[i][0])];
            buf_format(&text, "%c\"column%zu\":%s", i ? ',' : '{', i, value);
        }
        buf_add_char(&text, '}');
    }
    buf_add_c(&text, "]\n");
    return buf_finish(&text, arena);
}

/* Empty when the encoding cannot hold the value. */
static Str encode(Arena *arena, const Encoding *encoding, Str text) {
    Document document;
    Error err;
    Buf sidecar = {0};
    TokenCounter counter = token_counter_new(tokenizer_o200k(), text.len);
    assert_true(document_decode(arena, kind_of_path(S("a.json")), S("a.json"), text, &document, &err));
    assert_true(document_parse(arena, S("a.json"), &document, &err));
    if (!sidecar_encode(&document, S("a.json"), encoding, TIER_EXPERIMENTAL, &counter, &sidecar)) sidecar.len = 0;
    token_counter_free(&counter);
    document_free(&document);
    return buf_finish(&sidecar, arena);
}

static bool restore(Arena *arena, Str sidecar, Str *text, Error *err) {
    Label label;
    Buf out = {0};
    bool ok = sidecar_read_label(S("sidecar"), sidecar, &label, err) &&
              sidecar_restore(S("sidecar"), sidecar, &label, &out, err);
    *text = buf_finish(&out, arena);
    return ok;
}

static void every_encoding_restores_the_source_text(void **state) {
    Arena *arena = unit_arena(state);
    for (const Encoding *const *encoding = ENCODINGS; *encoding; encoding++) {
        uint64_t seed = 1;
        size_t encoded = 0;
        for (size_t i = 0; i < 300; i++) {
            Str text = generate(arena, &seed);
            Str sidecar = encode(arena, *encoding, text);
            Str restored;
            Error err;
            if (!sidecar.len) continue;
            if (!restore(arena, sidecar, &restored, &err)) fail_msg("%s: %s", (*encoding)->name, err.message);
            assert_str(restored, text.data);
            encoded++;
        }
        assert_true(encoded >= 50);
    }
}

static Str damage(Arena *arena, Str sidecar, uint64_t *seed) {
    static const char BYTES[] = "\n\t ,;|:=@#.\"\\[]{}~019a\xC3";
    size_t at = sidecar.len - 1 - unit_random(seed, MIN(sidecar.len, sidecar_payload(sidecar).len + 100));
    char *copy = memcpy(arena_bytes(arena, sidecar.len), sidecar.data, sidecar.len);
    copy[at] = BYTES[unit_random(seed, sizeof BYTES)];
    if (unit_random(seed, 4)) return (Str){copy, sidecar.len};
    return (Str){memcpy(arena_bytes(arena, at + 1), copy, at + 1), at + 1};
}

static void a_damaged_sidecar_gives_json_or_an_error_with_its_name(void **state) {
    Arena *arena = unit_arena(state);
    uint64_t seed = 2;
    size_t refused = 0;
    for (const Encoding *const *encoding = ENCODINGS; *encoding; encoding++) {
        for (size_t i = 0; i < 60; i++) {
            Str sidecar = encode(arena, *encoding, generate(arena, &seed));
            for (size_t k = 0; sidecar.len && k < 40; k++) {
                Str restored;
                const Json *value;
                Error err;
                if (restore(arena, damage(arena, sidecar, &seed), &restored, &err)) {
                    assert_true(json_parse(arena, S("restored"), restored, &value, &err));
                } else {
                    assert_true(str_starts(str_from(err.message), S("sidecar")));
                    refused++;
                }
            }
        }
    }
    assert_true(refused > 1000);
}

/* Verifying must see a change of one digit wherever it is, though it never holds the whole of the data. */
static void a_long_sidecar_that_differs_anywhere_does_not_compare_equal(void **state) {
    Arena *arena = unit_arena(state);
    Buf rows = {0};
    for (int i = 0; i < 6000; i++)
        buf_format(&rows, "%c{\"identifier\":%d,\"group\":\"g%d\"}", i ? ',' : '[', i, i / 9);
    buf_add_char(&rows, ']');
    Str text = buf_finish(&rows, arena);
    Document source;
    Label label;
    Error err;
    assert_true(document_decode(arena, kind_of_path(S("a.json")), S("a.json"), text, &source, &err));
    assert_true(document_parse(arena, S("a.json"), &source, &err));
    for (const Encoding *const *encoding = ENCODINGS; *encoding; encoding++) {
        static const char *const PLACES[] = {"11", "2999", "5999"};
        Str sidecar = encode(arena, *encoding, text);
        assert_true(sidecar_read_label(S("sidecar"), sidecar, &label, &err));
        assert_true(sidecar_compare(S("sidecar"), sidecar, &label, &source, &err));
        for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
            char *changed = memcpy(arena_bytes(arena, sidecar.len), sidecar.data, sidecar.len);
            changed[str_find(sidecar, str_from(PLACES[i]))] = '7';
            assert_false(sidecar_compare(S("sidecar"), (Str){changed, sidecar.len}, &label, &source, &err));
            assert_string_equal(err.message, "sidecar does not decode to its source's data");
        }
    }
    document_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(every_encoding_restores_the_source_text),
        UNIT_TEST(a_damaged_sidecar_gives_json_or_an_error_with_its_name),
        UNIT_TEST(a_long_sidecar_that_differs_anywhere_does_not_compare_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
