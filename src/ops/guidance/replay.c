/* `replay`: what real agents were shown and used, set beside the catalog and the bench. */
#include "ops/guidance/replay.h"

#include <math.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "guidance/catalog_files.h"
#include "guidance/field.h"
#include "guidance/menu.h"
#include "guidance/run_store.h"
#include "ops/guidance/report.h"
#include "ops/guidance/shared.h"

enum { TURNS_KEPT = 500, TURNS_SHOWN = 15, ITEMS_SHOWN = 25, NAMES_SHOWN = 30, ASK_BYTES_SHOWN = 120 };

/* One name in the field, or one item of the catalog under all its names. */
typedef struct {
    FieldItem counts;
    const Item *item;       /* or NULL */
    const ItemScore *bench; /* or NULL */
} Row;

typedef struct {
    const Request *request;
    const Catalog *catalog; /* empty when the project has none */
    Tape tape;
    bool is_tape;
    Str project;
    Field field;
    Run run; /* the bench's, if it has a catalog */
    Analysis analysis;
    VEC(Row) rows;
    Map host_names; /* from what a host would call an item to its position */
} Replay;

/* A server goes by whatever name the user gave it in the host, so a tool is also known by its own name alone. */
static const Item *item_called(const Replay *replay, Str name) {
    const MapEntry *entry = map_find(&replay->host_names, name);
    if (entry) return &replay->catalog->items.items[entry->value];
    const Item *item = catalog_find(replay->catalog, name);
    if (item || !str_starts(name, S("mcp__"))) return item;
    Str server = str_skip(name, strlen("mcp__"));
    item = catalog_find(replay->catalog, str_skip(str_skip(server, str_find(server, S("__"))), strlen("__")));
    return item && str_is(item->kind, "tool") ? item : NULL;
}

static void learn_host_names(Replay *replay) {
    Arena *arena = replay->request->arena;
    for (size_t i = 0; i < replay->catalog->items.count; i++) {
        const Item *item = &replay->catalog->items.items[i];
        if (str_is(item->kind, "tool")) map_add(arena, &replay->host_names, menu_tool_label(arena, item), i);
        if (str_is(item->kind, "skill")) map_add(arena, &replay->host_names, menu_skill_label(arena, item), i);
    }
}

static int compare_rows(const void *a, const void *b) {
    const Row *left = a;
    const Row *right = b;
    int order = COMPARE(!left->item, !right->item);
    if (!order) order = COMPARE(right->counts.used, left->counts.used);
    if (!order) order = COMPARE(right->counts.shown, left->counts.shown);
    return order ? order : str_compare(left->counts.name, right->counts.name);
}

static void make_rows(Replay *replay) {
    Arena *arena = replay->request->arena;
    const ItemList *items = &replay->catalog->items;
    for (size_t i = 0; i < items->count; i++) {
        const ItemScore *bench =
            replay->run.catalog ? analysis_item(&replay->analysis, &replay->run, items->items[i].id) : NULL;
        vec_push(arena, &replay->rows, (Row){{.name = items->items[i].id}, &items->items[i], bench});
    }
    for (size_t i = 0; i < replay->field.items.count; i++) {
        const FieldItem *counts = &replay->field.items.items[i];
        const Item *item = item_called(replay, counts->name);
        if (!item) vec_push(arena, &replay->rows, (Row){.counts.name = counts->name});
        FieldItem *total = &(item ? &replay->rows.items[item - items->items] : vec_last(&replay->rows))->counts;
        total->shown += counts->shown;
        total->name_only += counts->name_only;
        total->used += counts->used;
        total->used_unshown += counts->used_unshown;
        total->manual += counts->manual;
    }
    /* A transcript does not show a rule being applied, so it cannot tell that one never was. */
    size_t kept = 0;
    for (size_t i = 0; i < replay->rows.count; i++) {
        const Item *item = replay->rows.items[i].item;
        if (!item || replay->is_tape || (str_among(item->kind, "skill tool") && !item->is_copy))
            replay->rows.items[kept++] = replay->rows.items[i];
    }
    replay->rows.count = kept;
    vec_sort(&replay->rows, compare_rows);
}

/* Of the turns whose recorded menu had it; of all turns where no menu did. */
static double field_rate(const Replay *replay, const FieldItem *counts) {
    if (counts->shown) return (double)(counts->used - counts->used_unshown) / (double)counts->shown;
    return counts->used ? (double)counts->used / (double)replay->field.turn_count : NAN;
}

static bool is_never_used(const Row *row) { return !row->counts.used && !row->counts.manual; }

/* The items of the catalog that a turn used, however they came to be. */
static StrList ids_used(const Replay *replay, const Turn *turn) {
    StrList ids = {0};
    for (size_t i = 0; i < turn->used.count + turn->manual.count; i++) {
        const Item *item =
            item_called(replay, i < turn->used.count ? turn->used.items[i] : turn->manual.items[i - turn->used.count]);
        if (item && !str_list_has(&ids, item->id)) vec_push(replay->request->arena, &ids, item->id);
    }
    return ids;
}

static void put_row(JsonWriter *json, const Replay *replay, const Row *row) {
    json_open_object(json, NULL);
    json_put_str(json, "id", row->counts.name);
    json_put_bool(json, "inCatalog", row->item);
    json_put_size(json, "shown", row->counts.shown);
    json_put_size(json, "nameOnly", row->counts.name_only);
    json_put_size(json, "used", row->counts.used);
    json_put_size(json, "manual", row->counts.manual);
    json_put_real(json, "fieldRate", field_rate(replay, &row->counts));
    if (row->bench) json_put_real(json, "benchRate", row->bench->rate);
    if (row->bench) put_estimate(json, "benchRecall", &row->bench->recall);
    json_close_object(json);
}

static void put_turn(JsonWriter *json, const Replay *replay, const Turn *turn) {
    StrList ids = ids_used(replay, turn);
    json_open_object(json, NULL);
    json_put_str(json, "id", turn->id);
    json_put_c(json, "source", turn->source);
    json_put_str(json, "time", turn->time);
    json_put_str(json, "ask", turn->ask);
    json_put_size(json, "menuSize", turn->menu_size);
    if (replay->field.only.len) json_put_str(json, "menu", turn->menu);
    json_put_strs(json, "used", &turn->used);
    json_put_strs(json, "manual", &turn->manual);
    json_put_strs(json, "ids", &ids);
    json_close_object(json);
}

static void put_field(JsonWriter *json, const Replay *replay) {
    const Field *field = &replay->field;
    json_put_c(json, "source", replay->is_tape ? "tape" : "transcripts");
    json_open_object(json, "field");
    if (replay->project.len) json_put_str(json, "project", replay->project);
    json_put_size(json, "files", field->files);
    json_put_size(json, "bytes", (size_t)field->bytes);
    json_put_size(json, "sessions", field->sessions);
    json_put_size(json, "asks", field->turn_count);
    if (replay->run.catalog) json_put_size(json, "benchRun", replay->run.id);
    json_open_array(json, "items");
    for (size_t i = 0; i < replay->rows.count; i++) put_row(json, replay, &replay->rows.items[i]);
    json_close_array(json);
    json_open_array(json, "turns");
    for (size_t i = 0; i < field->turns.count; i++) put_turn(json, replay, &field->turns.items[i]);
    json_close_array(json);
    json_open_array(json, "skipped");
    for (size_t i = 0; i < field->skips.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "first", field->skips.items[i].place);
        json_put_str(json, "message", field->skips.items[i].cause);
        json_put_size(json, "count", field->skips.items[i].count);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static Str counted(const Document *document, size_t count) { return str_format(document->arena, "%zu", count); }

/* Without a catalog, every name counts as the user's. With one, a host's own skills are of interest only when used. */
static void describe_rows(Document *document, const Replay *replay) {
    Arena *arena = document->arena;
    StrList unused = {0};
    document_section(document, S("Use in the field, beside the bench"), TONE_PLAIN,
                     "item|shown|by name only|used|named by the user|field rate|bench rate|bench recall", ITEMS_SHOWN);
    document_note(document,
                  replay->run.catalog
                      ? str_format(arena, "Counts are of asks. The bench's figures are from %s.",
                                   run_title(arena, &replay->run).data)
                      : S("Counts are of asks. No run of this catalog is stored, so the bench has no figures."));
    for (size_t i = 0; i < replay->rows.count; i++) {
        const Row *row = &replay->rows.items[i];
        const FieldItem *counts = &row->counts;
        if (is_never_used(row) && !row->item && replay->catalog->items.count) continue;
        if (is_never_used(row))
            vec_push(arena, &unused,
                     counts->shown ? counts->name : str_format(arena, "%.*s (never shown)", STR_ARG(counts->name)));
        document_row(document,
                     (Str[]){counts->name, counted(document, counts->shown), counted(document, counts->name_only),
                             counted(document, counts->used), counted(document, counts->manual),
                             document_number(document, field_rate(replay, counts)),
                             document_number(document, row->bench ? row->bench->rate : NAN),
                             document_number(document, row->bench ? row->bench->recall.value : NAN)});
    }
    if (!unused.count) return;
    document_section(document, str_format(arena, "Never used: %zu", unused.count), TONE_PLAIN, "", 0);
    vec_last(&document->sections)->hidden = document->whole ? 0 : unused.count - MIN(unused.count, NAMES_SHOWN);
    unused.count -= vec_last(&document->sections)->hidden;
    document_note(document, str_join(arena, &unused, ", "));
}

static Str uses_of(Arena *arena, const Turn *turn) {
    StrList names = {0};
    for (size_t i = 0; i < turn->used.count; i++) vec_push(arena, &names, turn->used.items[i]);
    for (size_t i = 0; i < turn->manual.count; i++)
        vec_push(arena, &names, str_format(arena, "%.*s (named)", STR_ARG(turn->manual.items[i])));
    return names.count ? str_join(arena, &names, ", ") : S("nothing");
}

static void add_transcripts(Buf *out, Document *document, const Replay *replay) {
    Arena *arena = document->arena;
    const Field *field = &replay->field;
    buf_format(out, "%zu ask%s in %zu session%s of Claude Code and Codex", field->turn_count, plural(field->turn_count),
               field->sessions, plural(field->sessions));
    if (replay->project.len) buf_add_c(out, ", under ");
    text_add_one_line(out, replay->project);
    buf_add_c(out, replay->project.len ? " (--everywhere reads other projects' too)\n" : "\n");
    for (size_t i = 0; i < field->skips.count; i++) {
        const Skip *skip = &field->skips.items[i];
        text_add_one_line(out, str_format(arena, "%s: skipped: %s", skip->place.data, skip->cause.data));
        if (skip->count > 1) buf_format(out, " (and %zu more)", skip->count - 1);
        buf_add_char(out, '\n');
    }
    if (!field->turn_count) return;
    document_section(document, S("Asks, the newest first"), TONE_PLAIN, "id|time|used|ask", TURNS_SHOWN);
    for (const Turn *turn = field->turns.items; turn < field->turns.items + field->turns.count; turn++) {
        document_row(document, (Str[]){turn->id, str_slice(turn->time, 0, strlen("2000-01-01T00:00")),
                                       uses_of(arena, turn), clipped(arena, turn->ask, ASK_BYTES_SHOWN)});
    }
    vec_last(&document->sections)->hidden += field->turn_count - field->turns.count;
}

static void add_turn(Arena *arena, Buf *out, const Turn *turn) {
    text_add_printable(out,
                       str_format(arena, "## %.*s (%s, %.*s)\n%.*s\n\nused: %s\n\n## The menu that was shown\n%.*s",
                                  STR_ARG(turn->id), turn->source, STR_ARG(turn->time), STR_ARG(turn->ask),
                                  uses_of(arena, turn).data,
                                  STR_ARG(turn->menu.len ? turn->menu : S("Its text is not recorded.\n"))));
}

static void add_replay(Buf *out, const Replay *replay) {
    const Request *request = replay->request;
    Document document = {.arena = request->arena, .whole = request_flag(request, "all")};
    if (replay->field.only.len) {
        add_turn(request->arena, out, &replay->field.turns.items[0]);
    } else if (!replay->is_tape) {
        add_transcripts(out, &document, replay);
    } else if (request_has(request, "run") && !replay->tape.sessions.count) {
        buf_add_c(out, "no session has the run id ");
        text_add_one_line(out, request_text(request, "run"));
        buf_add_c(out, " (without --run, every session is shown)\n");
    } else {
        add_tape(request->arena, out, &replay->tape, document.whole);
    }
    if (replay->field.turn_count && !replay->field.only.len) describe_rows(&document, replay);
    document_add_text(out, &document);
}

/* A command that named the skill is not how a user would ask for it unprompted, so the name is taken off. */
static bool save_turn(const Replay *replay, const Turn *turn, Reply *reply, Error *err) {
    const Request *request = replay->request;
    Ask ask = {.text = turn->ask, .title = str_format(request->arena, "from %s", turn->source)};
    if (turn->manual.count && str_starts(ask.text, S("/")))
        ask.text = str_trim(str_skip(ask.text, str_find_char(ask.text, ' ')));
    ask.expected = request_has(request, "expect") ? given_ids(request, "expect") : ids_used(replay, turn);
    ask.expects_none = !ask.expected.count;
    return save_ask(request, replay->catalog, &ask, reply, err);
}

/* The newest run of the catalog as it is written, that has more than a single ask if any has. */
static bool find_bench_run(Replay *replay, Error *err) {
    const Request *request = replay->request;
    if (request_has(request, "bench")) return load_run(request, request_text(request, "bench"), &replay->run, err);
    StoredRuns runs = run_store_list(request->arena, request->data_dir);
    for (size_t i = 0; i < runs.count && replay->run.ask_count < 2; i++) {
        Run run;
        if (!str_equal(run_store_package_of(request->arena, runs.items[i].path), replay->catalog->path)) continue;
        bool is_usable = run_store_load(request->arena, runs.items[i].path, &run, err) && trials_scored(run.counts);
        for (size_t k = 0; is_usable && k < run.catalog->items.count; k++)
            is_usable = !run.catalog->items.items[k].is_reworded;
        if (is_usable && run.ask_count > replay->run.ask_count) replay->run = run;
    }
    return true;
}

static bool read_field(Replay *replay, Error *err) {
    const Request *request = replay->request;
    Arena *arena = request->arena;
    TranscriptOptions options = {.paths = *request_list(request, "transcripts"), .host = request_text(request, "host")};
    if (str_is(options.host, "plain")) options.host = S("");
    replay->is_tape = replay->catalog->package && !options.paths.count;
    if (replay->is_tape) {
        if (!tape_read(arena, replay->catalog->path, request_text(request, "run"), &replay->tape, err)) return false;
        field_add_tape(&replay->field, &replay->tape);
        return true;
    }
    if (!options.paths.count && !request_flag(request, "everywhere"))
        options.project = catalog_project_root(arena, fs_absolute(arena, S(".")));
    replay->project = options.project;
    return field_read_transcripts(&replay->field, &options, err);
}

static bool answer(Replay *replay, Reply *reply, Error *err) {
    const Request *request = replay->request;
    Field *field = &replay->field;
    if (!read_field(replay, err) || !find_bench_run(replay, err)) return false;
    field_finish(field);
    if (field->only.len && !field->turns.count) {
        return error_set(err, ERROR_NOT_FOUND, "no ask has the id '%.*s': 'winnow replay' lists them",
                         STR_ARG(field->only));
    }
    learn_host_names(replay);
    if (request_flag(request, "save")) return save_turn(replay, &field->turns.items[0], reply, err);
    if (replay->run.catalog) replay->analysis = analysis_of(request->arena, &replay->run);
    make_rows(replay);
    if (!request->json) {
        add_replay(&reply->body, replay);
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    if (replay->is_tape) put_tape(request->arena, &json, &replay->tape);
    put_field(&json, replay);
    reply_close_json(&json);
    return true;
}

static bool replay_catalog(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Replay replay = {.request = request, .catalog = catalog};
    replay.field =
        (Field){.limit = request_flag(request, "all") ? SIZE_MAX : TURNS_KEPT, .only = request_text(request, "id")};
    bool ok = answer(&replay, reply, err);
    field_free(&replay.field);
    return ok;
}

/* What agents did can be told with a catalog that is missing or broken, only not set beside it. */
static bool run_replay(const Request *request, Reply *reply, Error *err) {
    Catalog catalog;
    Catalog located;
    bool saves = request_flag(request, "save");
    if (saves && !request_has(request, "id")) return error_set(err, ERROR_USAGE, "--save needs the ID of an ask");
    if (!locate_catalog(request, &located, err)) return false;
    if (!open_catalog(request, &catalog, err))
        return !saves && err->kind != ERROR_USAGE && replay_catalog(request, &located, reply, err);
    bool ok = replay_catalog(request, &catalog, reply, err);
    catalog_close(&catalog);
    return ok;
}

const Operation OPERATION_REPLAY = {
    .name = "replay",
    .summary = "Show what real agents were asked, were shown and used",
    .details =
        "Reads this project's Claude Code and Codex transcripts, or a ghost package's .events tape. Shows what is "
        "never used, and each item's rate in the field beside its rate on the bench. Nothing leaves this machine.",
    .examples = "winnow replay\n"
                "winnow replay 7fa04f20-3\n"
                "winnow replay 7fa04f20-3 --save --asks asks.md --expect changelog",
    .params =
        (const Param[]){
            {"id", PARAM_TEXT, PARAM_POSITIONAL, "ID", "Show this ask whole, with its menu", NULL, NULL},
            {"save", PARAM_FLAG, PARAM_LOCAL, NULL, "Add that ask to the suite", NULL, NULL},
            {"expect", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS",
             "What it should pick, or none (default: what was used)", NULL, NULL},
            PARAM_ASKS,
            PARAM_TRANSCRIPTS,
            {"everywhere", PARAM_FLAG, PARAM_LOCAL, NULL, "Read the sessions of every project", NULL, NULL},
            {"host", PARAM_TEXT, 0, "NAME", "Read only the transcripts of claude-code, or of codex", NULL, NULL},
            {"bench", PARAM_TEXT, 0, "RUN", "The run to set beside them (default: this catalog's last)", NULL, NULL},
            {"run", PARAM_TEXT, 0, "ID", "Keep only this run id of a tape", NULL, NULL},
            PARAMS_SOURCES,
            PARAM_ALL,
            {0}},
    .run = run_replay,
};
