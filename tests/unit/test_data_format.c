#include "data/read/format.h"
#include "unit.h"

typedef struct {
    const char *name;
    const char *start;
    Format expected;
    bool more_follows;
    const char *chosen;
} Case;

static const Case CASES[] = {
    {"A.CSV.GZ", "anything", .expected = FORMAT_CSV},
    {"a.yml", "[1]", .expected = FORMAT_YAML},
    {"a.har", "{\n\"log\": {}\n}", .expected = FORMAT_JSON},
    {"a.geojson", "not JSON", .expected = FORMAT_JSON},
    {"a.json", "1\n2\n", .expected = FORMAT_JSON_LINES},
    {"a.jsonl", "{\"a\":1}\n", .expected = FORMAT_JSON_LINES},
    {"a.jsonl", "{\"a\":1}\n{oops}\n", .expected = FORMAT_JSON_LINES},
    {"a.jsonl", "[\n1\n]\n", .expected = FORMAT_JSON},
    {"a.json", "a,b\n", FORMAT_TSV, .chosen = "tsv"},
    {"a.csv", "{\n}\n{\n}\n", FORMAT_JSON_VALUES, .chosen = "json"},
    {"app.log", "\uFEFF{\"a\":1}\r\n{\"a\":2}\r\n", .expected = FORMAT_JSON_LINES},
    {"app.log", "{\"a\":1}\n{\"a\":2}\n{\"a\":tr", .expected = FORMAT_JSON_LINES},
    {"app.log", "{\"a\":1}\npanic: out of memory\n", .expected = FORMAT_UNKNOWN},
    {"app.log", "[2024-01-01] started\n", .expected = FORMAT_UNKNOWN},
    {"app.log", "a,b\n1,2\n3,4\n", .expected = FORMAT_UNKNOWN},
    {"", "{\"a\":1}{\"a\":2}", .expected = FORMAT_JSON_VALUES},
    {"", "[{\"a\":1},{\"a\":\"cut", FORMAT_JSON, .more_follows = true},
    {"", "[{\"a\":1},{\"a\":\"cut", .expected = FORMAT_UNKNOWN},
    {"", "42\n", .expected = FORMAT_UNKNOWN},
    {"", "", .expected = FORMAT_UNKNOWN},
    {"export.txt", "a\tb\n1\t2\n3\t4\n", .expected = FORMAT_TSV},
    {"export", "a;b\n1,5;2\n3;4\n5;\"cut", FORMAT_CSV, .more_follows = true},
    {"", "a,b\n1,2\n3,4,5\n", .expected = FORMAT_UNKNOWN},
    {"", "Well, yes\nNo, never\nOh, dear\n", .expected = FORMAT_UNKNOWN},
    {"", "f();\ng();\nh();\n", .expected = FORMAT_UNKNOWN},
    {"", "|a|b|\n|-|-|\n|1|2|\n", .expected = FORMAT_UNKNOWN},
    {"", "10:00:00,123 up\n10:00:01,456 on\n10:00:02,789 off\n", .expected = FORMAT_UNKNOWN},
    {"", "---\nkind: List\nitems:\n", .expected = FORMAT_YAML},
    {"post.md", "---\ntitle: A\ndate: B\n---\n", .expected = FORMAT_UNKNOWN},
    {"download", "PK\3\4 xl/workbook.xml", .expected = FORMAT_XLSX},
    {"a.zip", "PK\3\4 notes.txt", .expected = FORMAT_UNKNOWN},
};

static void a_format_is_told_by_choice_then_name_then_content(void **state) {
    (void)state;
    for (const Case *c = CASES; c < CASES + COUNT_OF(CASES); c++) {
        Format found = format_detect(str_from(c->chosen), str_from(c->name), str_from(c->start), !c->more_follows);
        if (found != c->expected) fail_msg("%s holding %s is %d, not %d", c->name, c->start, found, c->expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {UNIT_TEST(a_format_is_told_by_choice_then_name_then_content)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
