
#include "base/text/path.h"
#include "base/text/text.h"
#include "code/index/registry.h"
#include "code/tree/root.h"
#include "ops/code/common.h"
#include "ops/code/list_budget.h"
#include "ops/roots.h"
#include "tokens/count.h"

/* A set of files that status explains: skipped for one reason, or indexed with one flag. */
typedef struct {
    Remark remark;
    SkipReason skip;
    unsigned flag;
} Group;

static const Group FLAGGED[] = {
    {{"syntax_error", "has syntax that the grammar does not accept (indexed, but definitions there may be missed)"},
     .flag = FILE_SYNTAX_ERROR},
    {{"invalid_utf8", "not valid UTF-8 (indexed, in a character set that was guessed)"}, .flag = FILE_GUESSED_ENCODING},
    {{"parser_failed", "its grammar crashed or ran out of time (indexed as plain text)"}, .flag = FILE_PARSER_FAILED},
};

enum { SKIP_GROUPS = SKIP_REASONS - 1, GROUPS = SKIP_GROUPS + COUNT_OF(FLAGGED) };

enum { CLOSING_TOKENS_MAX = 50 };

static Group group_at(size_t number) {
    return number < SKIP_GROUPS ? (Group){SKIP_REMARKS[number + 1], (SkipReason)(number + 1), 0}
                                : FLAGGED[number - SKIP_GROUPS];
}

static StrList files_in(Arena *arena, const Registered *index, Group group) {
    StrList paths = {0};
    for (size_t i = 0; i < index->files.count; i++) {
        const FileRow *file = &index->files.items[i];
        if (file->skip == group.skip && (file->flags & group.flag) == group.flag) vec_push(arena, &paths, file->path);
    }
    return paths;
}

static size_t count_nodes(const Registered *index) {
    size_t nodes = 0;
    for (size_t i = 0; i < index->files.count; i++) nodes += file_symbols(&index->files.items[i]);
    return nodes;
}

static void put_groups(JsonWriter *json, Arena *arena, const Registered *index, size_t from, size_t to, size_t limit) {
    for (size_t i = from; i < to; i++) {
        Group group = group_at(i);
        StrList paths = files_in(arena, index, group);
        if (!paths.count) continue;
        json_open_object(json, group.remark.key);
        json_put_size(json, "count", paths.count);
        json_put_c(json, "reason", group.remark.explanation);
        paths.count = MIN(paths.count, limit);
        json_put_strs(json, "paths", &paths);
        json_close_object(json);
    }
}

static void put_index(JsonWriter *json, Arena *arena, const Registered *index, size_t limit) {
    int64_t indexed_ms = index->state.indexed_ns / NS_PER_MS;
    json_open_object(json, NULL);
    json_put_str(json, "id", index->id);
    json_put_str(json, "root", index->state.root);
    json_put_str(json, "name", path_name(index->state.root));
    json_put_real(json, "indexed_at", (double)indexed_ms / 1000);
    json_put_size(json, "files", files_in(arena, index, (Group){0}).count);
    json_put_size(json, "nodes", count_nodes(index));
    json_put_str(json, "index_path", index->path);
    json_put_size(json, "index_bytes", index->bytes);
    json_put_c(json, "problem", index->problem);
    json_open_object(json, "skipped");
    put_groups(json, arena, index, 0, SKIP_GROUPS, limit);
    json_close_object(json);
    json_open_object(json, "warnings");
    put_groups(json, arena, index, SKIP_GROUPS, GROUPS, limit);
    json_close_object(json);
    json_close_object(json);
}

static void write_groups(Buf *out, Arena *arena, const Registered *index, size_t limit) {
    for (size_t i = 0; i < GROUPS; i++) {
        Group group = group_at(i);
        StrList paths = files_in(arena, index, group);
        if (!paths.count) continue;
        buf_format(out, "  %zu %s: %s\n", paths.count, group.skip ? "skipped" : "noted", group.remark.explanation);
        for (size_t j = 0; j < MIN(paths.count, limit); j++) {
            buf_add_c(out, "    ");
            text_add_one_line(out, paths.items[j]);
            buf_add_char(out, '\n');
        }
        if (limit && paths.count > limit) buf_format(out, "    and %zu more\n", paths.count - limit);
    }
}

static void write_index(Buf *out, const Request *request, const Registered *index, size_t limit) {
    Arena *arena = request->arena;
    if (index->problem) {
        text_add_one_line(out, str_from(index->problem));
        buf_add_char(out, '\n');
        return;
    }
    const char *when = clock_date(arena, index->state.indexed_ns / NS_PER_SECOND, DATE_LOCAL_MINUTE).data;
    size_t files = files_in(arena, index, (Group){0}).count;
    text_add_one_line(out, index->state.root);
    if (fs_info(index->state.root).kind != FS_DIRECTORY) buf_add_c(out, " (gone)");
    buf_format(out, "\n  %zu file%s, %zu nodes; updated %s; %.1f MB in ", files, plural(files), count_nodes(index),
               when, (double)index->bytes / 1e6);
    bool in_data_dir = path_is_within(index->path, request->data_dir);
    text_add_one_line(out, in_data_dir ? path_below(index->path, request->data_dir) : index->path);
    buf_add_char(out, '\n');
    write_groups(out, arena, index, limit);
}

/* Drops whole lines from the end, and counts them. */
static void fit_to_budget(const Request *request, size_t repositories, Buf *out) {
    size_t budget = list_budget(request);
    const Tokenizer *tokenizer = tokenizer_o200k();
    if (tokens_count(tokenizer, buf_str(out)) <= budget) return;
    Str all = str_copy(request->arena, buf_str(out));
    size_t kept = 0;
    size_t spent = CLOSING_TOKENS_MAX;
    for (Str rest = all, line; str_next(&rest, '\n', &line);) {
        /* Counted apart, a line and its end can only cost more than they do among the others. */
        spent += tokens_count(tokenizer, line) + 1;
        if (spent > budget) break;
        kept += line.len + 1;
    }
    out->len = kept;
    buf_format(out, "left out: %zu lines; %zu indexed in all (name one with --repo, or raise --budget)\n",
               str_count(str_skip(all, kept), '\n'), repositories);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Str root = S("");
    if (!code_check_budget(request, err)) return false;
    bool chosen = request_has(request, "repo");
    if (!root_choose(arena, request_text(request, "repo"), &root, err) && chosen) return false;
    Registry registry = roots_registry(request, chosen ? registry_id(arena, root) : S(""));
    for (size_t i = 0; i < registry.count; i++) registry_read_files(arena, &registry.items[i]);
    size_t limit = code_count(request, "limit", 0);
    bool is_read_only = registry_is_read_only(arena, request->data_dir);
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_str(&json, "data_dir", request->data_dir);
        json_put_bool(&json, "read_only", is_read_only);
        json_open_array(&json, "repos");
        for (size_t i = 0; i < registry.count; i++) put_index(&json, arena, &registry.items[i], limit);
        json_close_array(&json);
        reply_close_json(&json);
        return true;
    }
    buf_add_c(&reply->body, "Data directory: ");
    text_add_one_line(&reply->body, request->data_dir);
    if (is_read_only) buf_add_c(&reply->body, " (read-only here: changes are kept in a temporary folder or in memory)");
    buf_add_c(&reply->body,
              registry.count ? "\n"
                             : "\nNot indexed yet. The first query that needs an index makes one, or: winnow index\n");
    for (size_t i = 0; i < registry.count; i++) {
        bool detailed =
            registry.count == 1 || request_has(request, "limit") || str_equal(registry.items[i].state.root, root);
        write_index(&reply->body, request, &registry.items[i], detailed ? limit : 0);
    }
    fit_to_budget(request, registry.count, &reply->body);
    return true;
}

static const Param PARAMS[] = {
    {"repo", PARAM_PATH, 0, "DIR", .help = "Only this repository"},
    {"limit", PARAM_INTEGER, 0, "N", .help = "The most files to name for each reason", .fallback = "5"},
    {"budget", PARAM_INTEGER, 0, "N", .help = "The most tokens of text to print, in o200k_base; at least 200",
     .fallback = "2000"},
    {0},
};

const Operation OP_STATUS = {
    .name = "status",
    .summary = "List the indexed repositories, and the files that each skipped and why",
    .details = "Shows each index as it was last written. Deleting an index's file forgets that repository; "
               "one whose folder is gone is deleted in time.",
    .params = PARAMS,
    .run = run,
};
