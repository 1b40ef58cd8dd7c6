/* The streaming readers, and SQL over them. */
#include <minizip/zip.h>

#include "data/preview/preview.h"
#include "data/query/query.h"
#include "fuzz.h"
#include "os/fs.h"

enum { BUDGET = 300, ASKINGS_MAX = 60 };

static bool has_run_long(const void *askings) { return ++*(size_t *)askings > ASKINGS_MAX; }

/* The reply in JSON, or NULL. */
static const Json *ask(Arena *arena, Str file, Str part, Str sql, bool also_as_text, Error *err) {
    size_t askings = 0;
    QueryOptions options = {.paths = {&file, 1, 1},
                            .sql = sql,
                            .part = part,
                            .part_name = "path",
                            .corrections = {.text_name = "text", .header_name = "header"},
                            .style = {tokenizer_o200k(), BUDGET, .budget_name = "budget"},
                            .onlooker = {.stop = {has_run_long, &askings}}};
    Str printed = S("");
    bool ok = true;
    for (int json = !also_as_text; ok && json < 2; json++) {
        Buf out = {0};
        askings = 0;
        options.style.json = json;
        ok = query_run(&options, &out, err);
        printed = buf_finish(&out, arena);
        require_of(fuzz_is_utf8(printed) && tokens_count(tokenizer_o200k(), printed) <= BUDGET, printed);
    }
    require(ok || err->kind != ERROR_NONE);
    return ok ? fuzz_require_json(arena, printed) : NULL;
}

/* A file that can be previewed can be counted, and the preview's own query runs. A refusal names the file or the path.
 */
static void check_file(Arena *arena, const char *name, Str bytes, Str part) {
    Str file = fuzz_file(name, bytes);
    PreviewOptions options = {tokenizer_o200k(), PREVIEW_BUDGET, .json = true, .part = part, .is_for_tool = true};
    Buf out = {0};
    Error err = {0};
    bool ok = preview_file(file, &options, &out, &err);
    Str printed = buf_finish(&out, arena);
    if (!ok) {
        if (err.kind != ERROR_USAGE) require_named(err, file);
        return;
    }
    const Json *count = ask(arena, file, part, S("SELECT count(*) FROM data"), false, &err);
    require_ok(count || err.kind == ERROR_LIMIT, err);
    const Json *all = ask(arena, file, part, S("SELECT * FROM data ORDER BY 1"), true, &err);
    if (all && count) require_equal(json_source(json_get(all, "row_count")), json_source(json_get(count, "rows") + 2));
    Str call = json_get_text(arena, fuzz_require_json(arena, printed), "query");
    if (!call.len) return;
    const Json *arguments = fuzz_require_json(arena, str_skip(call, strlen("query ")));
    ok = ask(arena, file, json_get_text(arena, arguments, "path"), json_get_text(arena, arguments, "sql"), false, &err);
    require_ok(ok || err.kind == ERROR_LIMIT, err);
}

static void any_file(Arena *arena, Str input) { check_file(arena, "unnamed", input, S("")); }
static void csv_file(Arena *arena, Str input) { check_file(arena, "a.tsv", input, S("")); }
static void yaml_file(Arena *arena, Str input) { check_file(arena, "a.yaml", input, S("")); }

/* A path, and then the document. */
static void json_file(Arena *arena, Str input) {
    Str path = fuzz_take(arena, &input);
    check_file(arena, "a.json", input, path);
}

/* The XML of each part in turn, which a checksum would otherwise shield. */
static void workbook(Arena *arena, Str input) {
    static const char *const MEMBERS[] = {"xl/1.xml", "xl/strings.xml", "xl/styles.xml", "xl/workbook.xml",
                                          "xl/_rels/workbook.xml.rels"};
    zipFile zip = zipOpen64("made.zip", APPEND_STATUS_CREATE);
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        Str xml = fuzz_take(arena, &input);
        require(zipOpenNewFileInZip(zip, MEMBERS[i], NULL, NULL, 0, NULL, 0, NULL, 0, 0) == ZIP_OK);
        require(zipWriteInFileInZip(zip, xml.data, (unsigned)xml.len) == ZIP_OK);
    }
    require(zipClose(zip, NULL) == ZIP_OK);
    Str bytes;
    Error err;
    require_ok(fs_read(arena, S("made.zip"), SIZE_MAX / 2, &bytes, &err), err);
    check_file(arena, "a.xlsx", bytes, S(""));
}

/* Whatever the SQL, the file stays as it is. */
static void statement(Arena *arena, Str input) {
    Str content = S("{\"id\":1,\"user\":{\"name\":\"a\"},\"tags\":[1,{\"k\":2}],\"ok\":true,\"price\":1.10}\n"
                    "{\"id\":2,\"data\":{\"id\":3},\"ok\":false,\"price\":\"$2\"}\n");
    Str file = fuzz_file("a.jsonl", content);
    Str after;
    Error err = {0};
    ask(arena, file, S(""), input, true, &err);
    require_ok(fs_read(arena, file, content.len, &after, &err), err);
    require_equal(after, content);
}

const FuzzPart FUZZ_PARTS[] = {
    {'a', any_file}, {'c', csv_file}, {'j', json_file}, {'y', yaml_file}, {'x', workbook}, {'s', statement}, {0},
};
