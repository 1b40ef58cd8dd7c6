#include "base/hash/hash.h"
#include "base/hash/map.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "hosts/savings.h"
#include "ops/agents/agents.h"
#include "ops/roots.h"
#include "os/clock.h"

enum { SECONDS_PER_DAY = 86400, DAYS_MAX = 100000 };

typedef struct {
    Str name;
    int64_t reads;
    int64_t raw_tokens;
    int64_t saved_tokens;
} Row;

typedef struct {
    Map positions;
    VEC(Row) rows;
} Table;

typedef struct {
    Arena *arena;
    const Request *request;
    Map reachable; /* by source: whether a server's client may know of it */
    int64_t since;
    Row delivered;
    Row estimated; /* a part of `delivered` */
    Row offered;
    Row added; /* reads that the host had cut, and that cost more whole or with a preview */
    Table days;
    Table files;
    IntMap calls;
    size_t skipped;
} Gain;

static void add_to(Row *row, const Saving *saving) {
    row->reads++;
    row->raw_tokens += saving->raw_tokens;
    row->saved_tokens += saving->raw_tokens - saving->tokens;
}

static Row *row_named(Arena *arena, Table *table, Str name) {
    size_t position = map_get(&table->positions, name, table->rows.count);
    if (position == table->rows.count) {
        vec_push(arena, &table->rows, (Row){.name = str_copy(arena, name)});
        map_add(arena, &table->positions, vec_last(&table->rows)->name, position);
    }
    return &table->rows.items[position];
}

static bool is_reachable(Gain *gain, Str source) {
    if (!gain->request->roots) return true;
    size_t known = map_get(&gain->reachable, source, SIZE_MAX);
    if (known != SIZE_MAX) return known;
    Error ignored;
    bool is_inside = path_is_absolute(source) && roots_check(gain->request, source, &ignored);
    map_add(gain->arena, &gain->reachable, str_copy(gain->arena, source), is_inside);
    return is_inside;
}

static void count_saving(void *context, const Saving *saving) {
    Gain *gain = context;
    if (saving->time < gain->since || !is_reachable(gain, saving->source)) return;
    /* The user's hook and the project's may both answer one read. */
    if (saving->call.len &&
        !int_map_add(gain->arena, &gain->calls, hash64_seeded(saving->call, hash64(saving->source))))
        return;
    if (saving->tokens > saving->raw_tokens) {
        add_to(&gain->added, saving);
        return;
    }
    add_to(saving->delivered ? &gain->delivered : &gain->offered, saving);
    if (!saving->delivered) return;
    if (!saving->exact) add_to(&gain->estimated, saving);
    Str day = clock_date(gain->arena, saving->time, DATE_LOCAL_DAY);
    add_to(row_named(gain->arena, &gain->days, day.len ? day : S("unknown")), saving);
    add_to(row_named(gain->arena, &gain->files, saving->source), saving);
}

/* The total claims only what the model was spared in all. */
static void deduct_added(Gain *gain) {
    gain->delivered.saved_tokens = MAX(0, gain->delivered.saved_tokens + gain->added.saved_tokens);
    gain->estimated.saved_tokens = MIN(gain->estimated.saved_tokens, gain->delivered.saved_tokens);
}

static int newest_first(const void *a, const void *b) {
    return str_compare(((const Row *)b)->name, ((const Row *)a)->name);
}

static int most_saved_first(const void *left, const void *right) {
    const Row *a = left;
    const Row *b = right;
    return a->saved_tokens != b->saved_tokens ? COMPARE(b->saved_tokens, a->saved_tokens)
                                              : str_compare(a->name, b->name);
}

static void put_row(JsonWriter *json, const char *key, const char *name_key, const Row *row) {
    json_open_object(json, key);
    if (name_key) json_put_str(json, name_key, row->name);
    json_put_int(json, "reads", row->reads);
    json_put_int(json, "raw_tokens", row->raw_tokens);
    json_put_int(json, "saved_tokens", row->saved_tokens);
    json_close_object(json);
}

static void put_table(JsonWriter *json, const char *key, const char *name_key, const Table *table, size_t limit) {
    json_open_array(json, key);
    for (size_t i = 0; i < MIN(table->rows.count, limit); i++) put_row(json, NULL, name_key, &table->rows.items[i]);
    json_close_array(json);
}

static void write_json(const Gain *gain, size_t limit, Reply *reply) {
    JsonWriter json = reply_open_json(reply);
    put_row(&json, "total", NULL, &gain->delivered);
    put_row(&json, "estimated", NULL, &gain->estimated);
    put_row(&json, "offered", NULL, &gain->offered);
    put_row(&json, "added", NULL, &gain->added);
    put_table(&json, "days", "day", &gain->days, limit);
    put_table(&json, "files", "source", &gain->files, limit);
    json_put_size(&json, "skipped_lines", gain->skipped);
    reply_close_json(&json);
}

static double percent(const Row *row) { return 100 * (double)row->saved_tokens / (double)MAX(row->raw_tokens, 1); }

static void write_table(Buf *out, const char *title, const Table *table, size_t limit) {
    if (!table->rows.count || !limit) return;
    buf_format(out, "\n## By %s\n%10s %5s %6s\n", title, "saved", "share", "reads");
    for (size_t i = 0; i < MIN(table->rows.count, limit); i++) {
        const Row *row = &table->rows.items[i];
        buf_format(out, "%10lld %4.0f%% %6lld  ", (long long)row->saved_tokens, percent(row), (long long)row->reads);
        text_add_one_line(out, row->name);
        buf_add_char(out, '\n');
    }
    if (table->rows.count > limit) buf_format(out, "and %zu more (raise --limit)\n", table->rows.count - limit);
}

static void write_text(const Gain *gain, Str log, size_t limit, Buf *out) {
    const Row *total = &gain->delivered;
    if (total->reads) {
        buf_format(out, "Saved %lld of %lld tokens (%.0f%%) in %lld read%s of data files.\n",
                   (long long)total->saved_tokens, (long long)total->raw_tokens, percent(total),
                   (long long)total->reads, plural((size_t)total->reads));
    } else {
        buf_format(out, "No read has been swapped %s. 'winnow doctor' says whether the hooks are wired.\n",
                   gain->since ? "in that time" : "yet");
    }
    if (gain->estimated.reads) {
        buf_format(out, "%lld of them are estimates: the model's own tokenizer was not at hand.\n",
                   (long long)gain->estimated.saved_tokens);
    }
    if (gain->added.reads) {
        buf_format(
            out, "Taken off that: %lld tokens added to %lld read%s that a host had cut, for the whole or a preview.\n",
            (long long)-gain->added.saved_tokens, (long long)gain->added.reads, plural((size_t)gain->added.reads));
    }
    if (gain->offered.reads) {
        buf_format(out, "Not counted: %lld tokens in %lld sidecar%s offered to an agent, which may not have read it.\n",
                   (long long)gain->offered.saved_tokens, (long long)gain->offered.reads,
                   plural((size_t)gain->offered.reads));
    }
    if (gain->skipped) {
        buf_format(out, "Not counted: %zu damaged or newer line%s of ", gain->skipped, plural(gain->skipped));
        text_add_one_line(out, log);
        buf_add_char(out, '\n');
    }
    write_table(out, "day", &gain->days, limit);
    write_table(out, "file", &gain->files, limit);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Gain gain = {.arena = request->arena, .request = request};
    int64_t days = request_integer(request, "days");
    int64_t limit = request_integer(request, "limit");
    if (days < 0 || limit < 0)
        return error_set(err, ERROR_USAGE, "%s must not be negative", days < 0 ? "days" : "limit");
    if (days) gain.since = clock_wall_ns() / NS_PER_SECOND - MIN(days, DAYS_MAX) * SECONDS_PER_DAY;
    if (!savings_read(request->arena, request->data_dir, count_saving, &gain, &gain.skipped, err)) return false;
    deduct_added(&gain);
    vec_sort(&gain.days.rows, newest_first);
    vec_sort(&gain.files.rows, most_saved_first);
    if (request->json) {
        write_json(&gain, request_has(request, "limit") ? (size_t)limit : SIZE_MAX, reply);
    } else {
        write_text(&gain, savings_path(request->arena, request->data_dir), (size_t)limit, &reply->body);
    }
    return true;
}

const Operation OPERATION_GAIN = {
    .name = "gain",
    .summary = "Total the tokens that the hooks have saved, by day and by file",
    .details = "Counts only verified sidecars that took a file's place, each once. Code packs are not counted: nobody "
               "knows what the agent would have read without them.",
    .examples = "winnow gain --days 7",
    .params = (const Param[]){{"days", PARAM_INTEGER, 0, "N", .help = "Only the last N days"},
                              {"limit", PARAM_INTEGER, 0, "N",
                               .help = "The most rows in each table; JSON has all unless given", .fallback = "10"},
                              {0}},
    .run = run,
};
