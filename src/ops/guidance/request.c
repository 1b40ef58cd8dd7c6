#include "ops/guidance/request.h"

#include "base/text/path.h"
#include "guidance/bench/runs/run_store.h"
#include "guidance/capture/capture.h"
#include "guidance/catalog/catalog_files.h"
#include "guidance/catalog/mcp_client.h"
#include "guidance/catalog/menu.h"
#include "guidance/catalog/open.h"
#include "guidance/catalog/reword.h"
#include "os/fs.h"

enum { CONCURRENCY_MAX = 256, RETRIES_MAX = 20, TIMEOUT_SECONDS_MAX = 86400 };
#define SUITE_NAME "asks.md"
#define TIMEOUT_SECONDS_MIN 0.001

static bool check_seconds(const Request *request, const char *name, const char *flag, Error *err) {
    double seconds = request_number(request, name);
    return (seconds >= TIMEOUT_SECONDS_MIN && seconds <= TIMEOUT_SECONDS_MAX) ||
           error_set(err, ERROR_USAGE, "%s must be from %g to %d seconds", flag, TIMEOUT_SECONDS_MIN,
                     TIMEOUT_SECONDS_MAX);
}

static bool add_rewording(Arena *arena, Str id, Str description, CatalogOptions *options, Error *err) {
    vec_push(arena, &options->rewordings, (Rewording){str_trim(id), str_trim(description)});
    return reword_check(str_trim(description), err);
}

/* From the command line they are ID=TEXT, and from a client an object. */
static bool read_rewordings(const Request *request, CatalogOptions *options, Error *err) {
    Arena *arena = request->arena;
    if (!operation_param(request->operation, S("reword"))) return true;
    const StrList *given = request_list(request, "reword");
    for (size_t i = 0; i < given->count; i++) {
        size_t equals = str_find_char(given->items[i], '=');
        if (equals == STR_NONE)
            return error_set(err, ERROR_USAGE, "--reword takes ID=TEXT (got '%.*s')", STR_ARG(given->items[i]));
        if (!add_rewording(arena, str_slice(given->items[i], 0, equals), str_skip(given->items[i], equals + 1), options,
                           err))
            return false;
    }
    const Json *object = json_get(request->document, "reword");
    if (object && !json_is(object, JSON_OBJECT))
        return error_set(err, ERROR_USAGE, "reword must be an object from ids to descriptions");
    JSON_EACH (id, object) {
        if (!add_rewording(arena, json_text(arena, id), json_text(arena, id + 1), options, err)) return false;
    }
    return true;
}

static bool read_window(const Request *request, CatalogOptions *options, Error *err) {
    if (!operation_param(request->operation, S("context_window")) || !request_has(request, "context_window"))
        return true;
    int64_t window = request_integer(request, "context_window");
    options->context_window = (size_t)window;
    return window > 0 || error_set(err, ERROR_USAGE, "--context-window must be above 0");
}

static bool check_budget_applies(Arena *arena, const CatalogOptions *options, Error *err) {
    const MenuStyle *style;
    if (!options->context_window && !options->host_model.len) return true;
    if (!menu_style_find(arena, options->host, &style, err)) return false;
    const char *flag = options->context_window ? "--context-window" : "--host-model";
    return style->has_budget ||
           error_set(err, ERROR_USAGE, "%s needs a --host that has a budget, such as claude-code", flag);
}

Str chosen_selector(const Request *request) {
    if (operation_param(request->operation, S("model")) && request_has(request, "model"))
        return request_text(request, "model");
    return operation_param(request->operation, S("agent")) ? request_text(request, "agent") : S("");
}

/* An agent is always shown its own host's menu. */
static Str chosen_host(const Request *request) {
    Str host = request_text(request, "host");
    const char *implied = selector_host(chosen_selector(request));
    return implied && (!host.len || str_is(host, "plain")) ? str_from(implied) : host;
}

/* An agent may be named with its model, as in "claude:sonnet". */
static Str chosen_host_model(const Request *request) {
    Str selector = chosen_selector(request);
    size_t colon = str_find_char(selector, ':');
    if (selector_host(selector) && colon != STR_NONE) return str_skip(selector, colon + 1);
    return operation_param(request->operation, S("host_model")) ? request_text(request, "host_model") : S("");
}

static bool read_options(const Request *request, CatalogOptions *options, Error *err) {
    *options = (CatalogOptions){.path = request_text(request, "package"),
                                .also = *request_list(request, "also"),
                                .listings = *request_list(request, "mcp"),
                                .host = chosen_host(request),
                                .host_model = chosen_host_model(request),
                                .project_only = request_flag(request, "project_only"),
                                .is_for_agent = selector_host(chosen_selector(request)) != NULL,
                                .ghost = request_text(request, "ghost")};
    return read_window(request, options, err) && check_seconds(request, "mcp_timeout", "--mcp-timeout", err) &&
           read_rewordings(request, options, err);
}

static Str list_server(const Request *request, Str command) {
    return mcp_list_tools(request->arena, command, (int64_t)(request_number(request, "mcp_timeout") * MS_PER_SECOND));
}

/* `listed`: the values of `mcp` are listings already, as they are for every client of a server. */
static bool open_listed(const Request *request, bool listed, Catalog *catalog, Error *err) {
    CatalogOptions options;
    if (!read_options(request, &options, err)) return false;
    /* A server keeps its window for whichever host a client chooses. */
    if (!listed && !check_budget_applies(request->arena, &options, err)) return false;
    if (operation_param(request->operation, S("capture")) && request_flag(request, "capture")) {
        return capture_check(&options, err) && catalog_open(request->arena, &options, catalog, err) &&
               capture_menu(request->arena, &options, catalog, err);
    }
    StrList commands = options.listings;
    if (!listed) options.listings = (StrList){0};
    for (size_t i = 0; !listed && i < commands.count; i++)
        vec_push(request->arena, &options.listings, list_server(request, commands.items[i]));
    return catalog_open(request->arena, &options, catalog, err);
}

bool open_catalog(const Request *request, Catalog *catalog, Error *err) {
    return open_listed(request, request->roots != NULL, catalog, err);
}

bool with_catalog(const Request *request, CatalogHandler *handler, Reply *reply, Error *err) {
    Catalog catalog;
    if (!open_catalog(request, &catalog, err)) return false;
    bool ok = handler(request, &catalog, reply, err);
    catalog_close(&catalog);
    return ok;
}

bool locate_catalog(const Request *request, Catalog *catalog, Error *err) {
    CatalogOptions options;
    return read_options(request, &options, err) && catalog_locate(request->arena, &options, catalog, err);
}

static Str suite_in(Arena *arena, Str folder) {
    if (str_equal(folder, fs_absolute(arena, S(".")))) return S(SUITE_NAME);
    return path_join(arena, folder, S(SUITE_NAME));
}

Str suite_path(const Request *request) {
    Arena *arena = request->arena;
    if (request_has(request, "asks")) return request_text(request, "asks");
    StrList folders = {0};
    if (request_has(request, "package")) vec_push(arena, &folders, request_text(request, "package"));
    Str folder = fs_absolute(arena, S("."));
    Str top = catalog_project_root(arena, folder);
    for (; folder.len > top.len; folder = path_parent(folder)) vec_push(arena, &folders, folder);
    vec_push(arena, &folders, top);
    for (size_t i = 0; i < folders.count; i++) {
        Str path = suite_in(arena, folders.items[i]);
        if (fs_info(path).kind != FS_MISSING) return path;
    }
    return S("");
}

Str suite_path_to_write(const Request *request) {
    Arena *arena = request->arena;
    Str path = suite_path(request);
    return path.len ? path : suite_in(arena, catalog_project_root(arena, fs_absolute(arena, S("."))));
}

bool load_run(const Request *request, Str reference, Run *run, Error *err) {
    Str path = reference;
    bool is_file = !request->roots && (str_find_char(reference, '/') != STR_NONE || path_extension(reference).len);
    /* A name such as "v1.2" may look like a file's. */
    if (is_file && fs_info(path).kind != FS_MISSING) return run_store_load(request->arena, path, run, err);
    if (run_store_find(request->arena, request->data_dir, reference, &path, err))
        return run_store_load(request->arena, path, run, err);
    return is_file ? error_set(err, ERROR_NOT_FOUND, "there is no file or run '%.*s'", STR_ARG(reference)) : false;
}

StrList given_ids(const Request *request, const char *name) {
    const StrList *values = request_list(request, name);
    StrList ids = {0};
    for (size_t i = 0; i < values->count; i++) ask_add_ids(request->arena, values->items[i], &ids);
    return ids;
}

bool check_model_limits(const Request *request, Error *err) {
    int64_t concurrency = request_integer(request, "concurrency");
    int64_t retries = request_integer(request, "retries");
    if (concurrency < 1 || concurrency > CONCURRENCY_MAX) {
        return error_set(err, ERROR_USAGE, "--concurrency must be an integer from 1 to %d", CONCURRENCY_MAX);
    }
    if (request_has(request, "max_tokens") && request_integer(request, "max_tokens") < 1) {
        return error_set(err, ERROR_USAGE, "--max-tokens must be above 0");
    }
    Str agent = request_text(request, "agent");
    if (request_has(request, "agent") && !selector_host(agent)) {
        return error_set(err, ERROR_USAGE, "--agent must be claude or codex, with or without :MODEL (got '%.*s')",
                         STR_ARG(agent));
    }
    if (retries < 0 || retries > RETRIES_MAX) {
        return error_set(err, ERROR_USAGE, "--retries must be an integer from 0 to %d", RETRIES_MAX);
    }
    return check_seconds(request, "timeout", "--timeout", err);
}

/* A package that is broken or not yet made is no reason not to start: the page says so, and it can be mended. */
bool guidance_prepare_server(const Request *request, Str *package, Error *err) {
    Catalog catalog;
    if (!check_model_limits(request, err) || !locate_catalog(request, &catalog, err)) {
        err->kind = ERROR_USAGE;
        return false;
    }
    *package = catalog.path;
    const StrList *servers = request_list(request, "mcp");
    for (size_t i = 0; i < servers->count; i++) servers->items[i] = list_server(request, servers->items[i]);
    if (!request_has(request, "ghost")) return true;
    if (!open_listed(request, true, &catalog, err)) return err->kind != ERROR_USAGE;
    catalog_close(&catalog);
    return true;
}

bool guidance_is_host(Arena *arena, Str name) {
    const MenuStyle *style;
    Error unknown;
    return name.len && menu_style_find(arena, name, &style, &unknown);
}
