#include "data/verify/verify.h"

#include "base/limits.h"
#include "data/encodings/sidecar.h"
#include "data/select/report.h"
#include "ops/data/operations.h"
#include "os/charsets.h"
#include "os/fs.h"

static bool run(const Request *request, Reply *reply, Error *err) {
    Str name = request_text(request, "report");
    Str text = name;
    bool check_files = request_flag(request, "check_files");
    /* A report from standard input arrives as the value itself. */
    if (str_starts(str_trim(text), S("{")) && fs_info(name).kind == FS_MISSING) {
        name = S("the report");
    } else if (!select_check_local(name, err) || !fs_read(request->arena, name, LIMIT_REPORT_BYTES, &text, err)) {
        return false;
    }
    if (str_starts(text, S(SIDECAR_MAGIC))) {
        return error_set(err, ERROR_INPUT,
                         "%.*s is a sidecar, not a report: 'winnow restore' prints its data, and 'winnow select "
                         "--report-out FILE' writes a report",
                         STR_ARG(name));
    }
    if (!verify_report(name, text_decode(request->arena, text).text, check_files, err)) return false;
    if (!request->json) {
        buf_add(&reply->body, S(REPORT_SCHEMA " report ok\n"));
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_c(&json, "schema_version", REPORT_SCHEMA);
    json_put_bool(&json, "checked_files", check_files);
    reply_close_json(&json);
    return true;
}

static const Param PARAMS[] = {
    {"report", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_PHRASE, "REPORT",
     .help = "A report from 'winnow select', or - for standard input"},
    {"check_files", PARAM_FLAG, 0, NULL, .help = "Also hash the files, decode the sidecars and count the tokens again"},
    {0},
};

const Operation OPERATION_VERIFY = {
    .name = "verify",
    .summary = "Check a selection report",
    .examples = "winnow verify report.json --check-files",
    .params = PARAMS,
    .run = run,
};
