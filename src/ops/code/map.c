#include "base/text.h"
#include "code/pack/overview.h"
#include "code/pack/pack.h"
#include "ops/code/common.h"
#include "ops/code/operations.h"
#include "tokens/count.h"

/* A part of the overview: so many of its folders and landmarks, and of each landmark's symbols. */
typedef struct {
    Repo *repo;
    Overview overview;
    size_t budget;
    bool json;
    size_t folders;
    size_t landmarks;
    size_t symbols;
} Sheet;

static int path_order(const void *a, const void *b) {
    return COMPARE(((const Landmark *)a)->file, ((const Landmark *)b)->file);
}

static Landmark *shown_landmarks(const Sheet *sheet) {
    Landmark *shown = ARENA_NEW(sheet->repo->arena, Landmark, sheet->landmarks);
    for (size_t i = 0; i < sheet->landmarks; i++) {
        shown[i] = sheet->overview.landmarks.items[i];
        size_t count = MIN(shown[i].symbols.count, sheet->symbols);
        shown[i].unlisted += shown[i].symbols.count - count;
        shown[i].symbols.count = count;
    }
    sort_items(shown, sheet->landmarks, sizeof *shown, path_order);
    return shown;
}

static void write_landmark(Buf *out, Repo *repo, const Landmark *landmark) {
    text_add_one_line(out, repo_path(repo, landmark->file));
    for (size_t i = 0; i < landmark->symbols.count; i++) {
        buf_add_c(out, i ? ", " : "  ");
        text_add_one_line(out, node_label(repo, landmark->symbols.items[i]));
        buf_format(out, ":%u", node_symbol(repo, landmark->symbols.items[i])->name_line);
    }
    if (landmark->unlisted) buf_format(out, " +%zu", landmark->unlisted);
    buf_add_char(out, '\n');
}

static void write_text(const Sheet *sheet, Buf *out) {
    const Overview *overview = &sheet->overview;
    buf_format(out, "%zu file%s", overview->files, plural(overview->files));
    for (size_t i = 0; i < sheet->folders; i++) {
        buf_add_c(out, i ? ", " : ": ");
        text_add_one_line(out, overview->folders.items[i].path);
        buf_format(out, "/ %zu", overview->folders.items[i].files);
    }
    buf_add_c(out, sheet->folders < overview->folders.count ? ", ...\n" : "\n");
    const Landmark *shown = shown_landmarks(sheet);
    for (size_t i = 0; i < sheet->landmarks; i++) write_landmark(out, sheet->repo, &shown[i]);
    size_t rest = overview->files - sheet->landmarks;
    if (rest) buf_format(out, "left out: %zu less used file%s\n", rest, plural(rest));
}

static void put_landmark(JsonWriter *json, Repo *repo, const Landmark *landmark) {
    json_open_object(json, NULL);
    json_put_str(json, "path", repo_path(repo, landmark->file));
    json_open_array(json, "symbols");
    for (size_t i = 0; i < landmark->symbols.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "name", node_label(repo, landmark->symbols.items[i]));
        json_put_int(json, "line", node_symbol(repo, landmark->symbols.items[i])->name_line);
        json_close_object(json);
    }
    json_close_array(json);
    json_put_size(json, "more_symbols", landmark->unlisted);
    json_close_object(json);
}

static void write_json(const Sheet *sheet, Reply *reply) {
    const Overview *overview = &sheet->overview;
    JsonWriter json = reply_open_json(reply);
    json_put_size(&json, "budget", sheet->budget);
    json_put_size(&json, "total_files", overview->files);
    json_put_bool(&json, "truncated", sheet->landmarks < overview->files || sheet->folders < overview->folders.count);
    json_open_array(&json, "folders");
    for (size_t i = 0; i < sheet->folders; i++) {
        json_open_object(&json, NULL);
        json_put_str(&json, "path", overview->folders.items[i].path);
        json_put_size(&json, "files", overview->folders.items[i].files);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_open_array(&json, "files");
    const Landmark *shown = shown_landmarks(sheet);
    for (size_t i = 0; i < sheet->landmarks; i++) put_landmark(&json, sheet->repo, &shown[i]);
    json_close_array(&json);
    reply_close_json(&json);
}

/* Writes the sheet as the reply, and returns its cost. */
static size_t write_sheet(const Sheet *sheet, Reply *reply) {
    reply->body.len = 0;
    if (sheet->json) {
        write_json(sheet, reply);
    } else {
        write_text(sheet, &reply->body);
    }
    return tokens_count(tokenizer_o200k(), buf_str(&reply->body));
}

static void fit(Sheet *sheet, Reply *reply, size_t *setting, size_t most, size_t allowance) {
    *setting = most;
    for (size_t step = most / 2 + 1; *setting && write_sheet(sheet, reply) > allowance;) {
        /* Large steps while they still leave it too long, then single ones. */
        size_t before = *setting;
        *setting -= MIN(step, before);
        if (step == 1 || write_sheet(sheet, reply) > allowance) continue;
        *setting = before;
        step /= 2;
    }
}

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    enum { FOLDERS_SHARE = 4, SYMBOLS_ALL = 1000 };
    Str given = request_text(request, "path");
    Sheet sheet = {repo, overview_of(repo, given.len ? code_path_in_repo(repo, given) : given),
                   (size_t)request_integer(request, "budget"), .json = request->json, .symbols = SYMBOLS_ALL};
    if (given.len && !sheet.overview.files)
        return error_set(err, ERROR_NOT_FOUND, "%.*s holds no indexed file of %.*s", STR_ARG(given),
                         STR_ARG(repo->root));
    fit(&sheet, reply, &sheet.folders, sheet.overview.folders.count, sheet.budget / FOLDERS_SHARE);
    sheet.landmarks = MIN(sheet.overview.landmarks.count, 1);
    fit(&sheet, reply, &sheet.symbols, SYMBOLS_ALL, sheet.budget);
    fit(&sheet, reply, &sheet.landmarks, sheet.overview.landmarks.count, sheet.budget);
    write_sheet(&sheet, reply);
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    return code_check_budget(request, err) && code_run_in(request, request_text(request, "repo"), answer, reply, err);
}

static const Param PARAMS[] = {
    {"path", PARAM_PATH, PARAM_POSITIONAL | PARAM_IN_REPO, "PATH",
     .help = "A folder or file of the repository (default: all of it)"},
    REPO_PARAM,
    {"budget", PARAM_INTEGER, 0, "N", .help = "The most tokens to print, in o200k_base; at least 200",
     .fallback = "1500"},
    {0},
};

const Operation OP_MAP = {
    .name = "map",
    .summary = "An outline of a repository, folder or file for a first look, inside a token budget",
    .details = "Lists the files and definitions that the rest of the code uses most, each definition with its line.",
    .examples = "winnow map\nwinnow map src/storage --budget 500",
    .params = PARAMS,
    .run = run,
};
