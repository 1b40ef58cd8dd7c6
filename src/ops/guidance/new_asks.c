/* `asks`: fills a suite from another tool's tests, or with blanks. */
#include "base/text/text.h"
#include "guidance/bench/imports/import.h"
#include "ops/guidance/edits.h"
#include "ops/guidance/request.h"

static bool import_files(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Import import = {.arena = request->arena,
                     .catalog = catalog,
                     .skill = request_text(request, "skill"),
                     .variable = request_text(request, "var")};
    if (import.skill.len && !catalog_find(catalog, import.skill))
        return error_set(err, ERROR_USAGE, "%s", catalog_explain_missing(request->arena, catalog, import.skill).data);
    const StrList *files = request_list(request, "files");
    for (size_t i = 0; i < files->count; i++) {
        if (!import_file(&import, files->items[i], err)) return false;
    }
    return save_asks(request, catalog, &import.candidates, reply, err);
}

static bool write_template(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Str path = suite_path_to_write(request);
    size_t count;
    if (!asks_append_blanks(request->arena, path, catalog, &count, err)) return false;
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_str(&json, "file", path);
        json_put_size(&json, "blanks", count);
        reply_close_json(&json);
        return true;
    }
    buf_format(&reply->body, "added %zu blank%s to ", count, plural(count));
    text_add_one_line(&reply->body, path);
    buf_add_c(&reply->body, count ? ": fill in those that you want\n" : ": every item has an ask or a blank\n");
    return true;
}

static bool run_new_asks(const Request *request, Reply *reply, Error *err) {
    bool has_files = request_has(request, "files");
    if (str_is(request_text(request, "action"), "import")) {
        if (!has_files) return error_set(err, ERROR_USAGE, "import needs a FILE of tests");
        return with_catalog(request, import_files, reply, err);
    }
    if (has_files || request_has(request, "skill") || request_has(request, "var"))
        return error_set(err, ERROR_USAGE, "template takes no FILE, --skill or --var; --asks names the suite");
    return with_catalog(request, write_template, reply, err);
}

const Operation OPERATION_NEW_ASKS = {
    .name = "asks",
    .summary = "Start or extend a suite of asks, from tests that you have or from a template",
    .details = "import reads skill-creator's trigger files and promptfoo's tests, and names each test that it leaves "
               "out. template adds blanks for the items that no ask expects. Both only add to the end of the suite, "
               "which is the nearest asks.md unless --asks names one.",
    .examples = "winnow asks template\n"
                "winnow asks import eval_set.json --skill changelog\n"
                "winnow asks import promptfooconfig.yaml",
    .params =
        (const Param[]){
            {"action", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED, "ACTION", "What to add", NULL, "import template"},
            {"files", PARAM_PATH, PARAM_POSITIONAL | PARAM_REPEATED | PARAM_LOCAL, "FILE", "Tests to import", NULL,
             NULL},
            {"skill", PARAM_TEXT, 0, "ID",
             "The skill that a trigger file tests (default: the one whose folder holds it)", NULL, NULL},
            {"var", PARAM_TEXT, 0, "NAME", "The variable of a promptfoo test that is the ask (default: its prompt)",
             NULL, NULL},
            PARAM_ASKS,
            PARAMS_CATALOG,
            {0}},
    .run = run_new_asks,
};
