#include "data/query/query.h"

#include <math.h>

#include "base/limits.h"
#include "ops/data/operations.h"
#include "ops/data/reading.h"
#include "ops/hints.h"
#include "os/clock.h"
#include "os/fs.h"

enum {
    BUDGET_MIN = 100,
    BUDGET_MAX = 1000000000,
    USUAL_SECONDS = 30,
    BYTES_FOR_A_SECOND = 10000000,
    SECONDS_IN_A_YEAR = 365 * 86400
};

/* A query without end should be stopped soon, and one over a large file should not. */
static double usual_seconds(const StrList *paths) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < paths->count; i++) {
        Str path = paths->items[i];
        bytes += path.len ? fs_info(path).size : 0;
    }
    return USUAL_SECONDS + floor((double)bytes / BYTES_FOR_A_SECOND);
}

static bool read_timeout(const Request *request, const StrList *paths, double *seconds, Error *err) {
    double most = reading_is_for_client(request) ? LIMIT_QUERY_SECONDS : SECONDS_IN_A_YEAR;
    if (!request_has(request, "timeout")) {
        *seconds = MIN(usual_seconds(paths), most);
        return true;
    }
    *seconds = request_number(request, "timeout");
    return (*seconds > 0 && *seconds <= most) ||
           error_set(err, ERROR_USAGE, "timeout must be more than 0, and within the limit of %.0f seconds", most);
}

static bool read_options(const Request *request, QueryOptions *options, Error *err) {
    int64_t budget = request_integer(request, "budget");
    if (budget < BUDGET_MIN) return error_set(err, ERROR_USAGE, "budget must be at least %d", BUDGET_MIN);
    int64_t header = request_has(request, "header") ? request_integer(request, "header") : 0;
    if (header < 0) return error_set(err, ERROR_USAGE, "header must be a row's number, or 0 for none");
    *options = (QueryOptions){
        .sql = request_text(request, "sql"),
        .format = request_text(request, "format"),
        .part = request_text(request, "path"),
        .part_name = hint_parameter(request, "path"),
        .corrections = {*request_list(request, "text"),
                        {request_has(request, "header"), (size_t)header},
                        hint_parameter(request, "text"),
                        hint_parameter(request, "header")},
        .style = {tokenizer_o200k(), (size_t)MIN(budget, BUDGET_MAX), request->json, hint_parameter(request, "budget")},
    };
    const StrList *files = request_list(request, "files");
    for (size_t i = 0; i < files->count; i++) {
        Str path;
        if (str_equal_caseless(str_slice(files->items[i], 0, strlen("select ")), S("select ")))
            return error_set(err, ERROR_USAGE, "the SQL goes after the files, as one quoted argument");
        if (!reading_path(request, files->items[i], &path, err)) return false;
        vec_push(request->arena, &options->paths, path);
    }
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    QueryOptions options;
    double seconds;
    if (!read_options(request, &options, err) || !read_timeout(request, &options.paths, &seconds, err)) return false;
    Patience patience = {request, .allowed_ns = (int64_t)ceil(seconds * (double)NS_PER_SECOND)};
    options.onlooker = (Onlooker){request->progress, patience_stop(&patience)};
    reply->verbatim = true;
    if (query_run(&options, &reply->body, err)) return true;
    if (patience.is_cancelled) return error_set(err, ERROR_LIMIT, "the query was cancelled");
    if (!patience.is_late) return false;
    return error_set(err, ERROR_LIMIT,
                     "the query was stopped after %g second%s. Check that a recursion ends and that a join is on equal "
                     "columns, or raise %s",
                     seconds, seconds == 1 ? "" : "s", hint_parameter(request, "timeout"));
}

static const Param PARAMS[] = {
    {"files", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_REPEATED, "FILE",
     .help = "CSV, TSV, JSON, JSON Lines, YAML or xlsx, gzipped or not; - is standard input"},
    {"sql", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL, "SQL", .help = "One SELECT, in SQLite's dialect"},
    {"path", PARAM_TEXT, 0, "PATH", .help = "The records inside a document, as in .log.entries; or a sheet"},
    {"format", PARAM_TEXT, 0, "FORMAT", .help = "What the files hold, if their names mislead", .choices = FORMAT_NAMES},
    {"text", PARAM_TEXT, PARAM_REPEATED, "COLUMN", .help = "Read this column as text, as it is written"},
    {"header", PARAM_INTEGER, 0, "ROW",
     .help = "The row that names a table's columns, or 0 for none; all below it is data"},
    {"budget", PARAM_INTEGER, 0, "N", .help = "The most tokens to print", .fallback = "2000"},
    {"timeout", PARAM_NUMBER, 0, "SECONDS", .help = "When to give up (default: 30, and 1 more for every 10 MB)"},
    {0},
};

const Operation OPERATION_QUERY = {
    .name = "query",
    .summary = "Answer SQL over data files of any size",
    .details = "One file's records are the table 'data'. With several files, each table has its file's name, without "
               "the extension. Nested fields are columns such as user.name, and json_each opens an array. The files "
               "are only read.",
    .examples = "winnow query events.jsonl 'SELECT user.country, count(*) FROM data GROUP BY 1'\n"
                "winnow query orders.csv users.json 'SELECT name, total FROM orders JOIN users ON users.id = user_id'",
    .params = PARAMS,
    .run = run,
    .shows_data = true,
};
