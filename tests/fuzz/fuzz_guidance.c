/* What the guidance job reads: frontmatter, catalogs, asks, .env, model replies, tapes, transcripts and stored runs. */
#include "base/text/text.h"
#include "fuzz.h"
#include "guidance/bench/checks.h"
#include "guidance/bench/imports/import.h"
#include "guidance/bench/runs/run_format.h"
#include "guidance/bench/selectors/chat_reply.h"
#include "guidance/bench/selectors/id_list.h"
#include "guidance/catalog/frontmatter.h"
#include "guidance/catalog/open.h"
#include "guidance/replay/field.h"
#include "os/charsets.h"
#include "os/settings.h"

static const Str NAME = {"input.file", 10};

static Str as_read(Arena *arena, Str bytes) {
    return fuzz_exact(arena, text_unix_lines(arena, text_decode(arena, bytes).text));
}

/* The input is a new description, a form feed, and a file. */
static void frontmatter(Arena *arena, Str input) {
    Str value = as_read(arena, fuzz_take(arena, &input));
    Str text = as_read(arena, input);
    Frontmatter before = frontmatter_read(arena, text);
    Str changed;
    Error err;
    require(before.fields.type == YAML_MAP && str_ends(text, before.body));
    if (!frontmatter_set(arena, NAME, text, "description", value, &changed, &err)) {
        require_named(err, NAME);
        return;
    }
    Frontmatter after = frontmatter_read(arena, as_read(arena, changed));
    require_equal(str_trim(yaml_text(yaml_get(&after.fields, "description"))), str_trim(value));
}

static void check_catalog(Arena *arena, const CatalogOptions *options) {
    Catalog catalog;
    Str menu;
    Error err;
    if (!catalog_open(arena, options, &catalog, &err)) return;
    require_ok(catalog_menu(arena, &catalog, S("ask"), NULL, &menu, &err), err);
    require_of(fuzz_is_utf8(menu), menu);
    for (size_t i = 0; i < catalog.items.count; i++) {
        const Item *item = &catalog.items.items[i];
        require_of(catalog_find(&catalog, item->id) == item, item->id);
    }
    checks_run(arena, &catalog, &(AskList){0});
    catalog_close(&catalog);
}

/* The first byte picks the kind of file, and the host whose menu it goes on. */
static void catalog_file(Arena *arena, Str input) {
    static const char *const PATHS[] = {"s/SKILL.md", "r.mdc", "a.instructions.md", "tools.json"};
    static const char *const MENUS[] = {"plain", "claude-code", "codex", "cursor"};
    uint8_t choice = input.len ? (uint8_t)input.data[0] : 0;
    check_catalog(arena, &(CatalogOptions){.path = fuzz_file(PATHS[choice % COUNT_OF(PATHS)], str_skip(input, 1)),
                                           .host = str_from(MENUS[choice / COUNT_OF(PATHS) % COUNT_OF(MENUS)])});
}

static void ghost_package(Arena *arena, Str input) {
    fuzz_file("package/manifest.yml", fuzz_take(arena, &input));
    fuzz_file("package/glossary.md", fuzz_take(arena, &input));
    fuzz_file("package/kind.node.md", input);
    check_catalog(arena, &(CatalogOptions){.path = S("package"), .ghost = S("none")});
}

static Str ask_as_json(Arena *arena, const Ask *ask) {
    Buf out = {0};
    JsonWriter json = {.out = &out};
    json_open_object(&json, NULL);
    ask_put_json(&json, ask);
    json_close_object(&json);
    return buf_finish(&out, arena);
}

/* A run stores its asks as JSON, so each that a file can hold must come back from that. */
static void asks_file(Arena *arena, Str input) {
    Catalog catalog = {0};
    AskList asks;
    Error err;
    vec_push(arena, &catalog.items, (Item){.id = S("a"), .description = S("A")});
    vec_push(arena, &catalog.items, (Item){.id = S("b.c"), .label = S("c"), .description = S("C")});
    catalog_index(arena, &catalog);
    if (!asks_parse(arena, NAME, as_read(arena, input), &catalog, &asks, &err)) {
        require_named(err, NAME);
        return;
    }
    for (size_t i = 0; i < asks.count; i++) {
        Str json = ask_as_json(arena, &asks.items[i]);
        Ask again = {0};
        require_ok(ask_from_json(arena, fuzz_require_json(arena, json), &catalog, &again, &err), err);
        require_equal(ask_as_json(arena, &again), json);
    }
}

/* Whatever another tool's tests hold, the suite that they make has just the asks that were accepted. */
static void imported_tests(Arena *arena, Str input) {
    Catalog catalog = {0};
    Error err;
    vec_push(arena, &catalog.items, (Item){.id = S("a"), .name = S("a"), .label = S("a")});
    vec_push(arena, &catalog.items, (Item){.id = S("b"), .name = S("b"), .label = S("b")});
    catalog_index(arena, &catalog);
    Import import = {.arena = arena, .catalog = &catalog, .skill = S("a")};
    Str tests = fuzz_file("tests.yaml", input);
    if (!import_file(&import, tests, &err)) {
        require_named(err, S("tests.yaml"));
        return;
    }
    Str suite = fuzz_file("imported.md", S(""));
    AskList asks;
    require_ok(asks_append(arena, suite, &catalog, &import.candidates, &err), err);
    require_ok(asks_read(arena, suite, &catalog, &asks, &err), err);
    size_t next = 0;
    for (size_t i = 0; i < import.candidates.count; i++) {
        const Candidate *candidate = &import.candidates.items[i];
        if (candidate->refusal.len) continue;
        require(next < asks.count);
        require_equal(asks.items[next++].text, candidate->ask.text);
    }
    require(next == asks.count);
}

static void env_file(Arena *arena, Str input) {
    Settings settings;
    Error err;
    Str path = fuzz_file(".env", str_format(arena, "CONTEXT_CONTROL_MODEL='a#b'\n%.*s", STR_ARG(input)));
    if (settings_load(arena, &settings, &err)) {
        require_equal(settings_get_from_files(&settings, ENV_CONTEXT_CONTROL_MODEL), S("a#b"));
        for (size_t i = 0; i < settings.values.count; i++) require(fuzz_is_utf8(settings.values.items[i]));
    } else {
        require_named(err, path);
    }
}

/* A list that was found in prose is found again when it stands alone. */
static void model_reply(Arena *arena, Str input) {
    StrList ids = {0};
    StrList again = {0};
    if (id_list_find(arena, as_read(arena, input), input.len % 2, &ids)) return;
    Buf out = {0};
    json_put_strs(&(JsonWriter){.out = &out}, NULL, &ids);
    Str alone = buf_finish(&out, arena);
    require_of(!id_list_find(arena, alone, false, &again) && again.count == ids.count, alone);
}

/* Nor may it come back when the text is read as JSON. */
static void require_hidden(Arena *arena, Str text, Str key) {
    const Json *root;
    Error ignored;
    require_of(fuzz_is_utf8(text) && !str_contains(text, key), text);
    if (!json_parse(arena, NAME, text, &root, &ignored)) return;
    for (const Json *node = root; node < root + root->span; node++)
        require_of(!str_contains(json_text(arena, node), key), text);
}

/* The input is a status, a form feed, and a body. */
static void chat_reply(Arena *arena, Str body) {
    const Str key = S("sk-a/b");
    int64_t status;
    if (!str_to_int(fuzz_take(arena, &body), &status) || status < 100 || status > 999) status = 200;
    Attempt attempt = chat_reply_read(arena, &(HttpResponse){HTTP_REPLIED, (int)status, body, -1, false}, key);
    const Answer *answer = &attempt.answer;
    bool is_choice = answer->status == TRIAL_ANSWERED || answer->status == TRIAL_EMPTY;
    require_of(is_choice == !answer->error.len, answer->error);
    require((answer->status == TRIAL_ANSWERED) == (answer->ids.count > 0));
    require(answer->status == TRIAL_FAILED || (status / 100 == 2 && !attempt.may_pass && !answer->hopeless));
    require(!(attempt.may_pass && answer->hopeless) && attempt.retry_after_ms >= -1);
    require_hidden(arena, answer->text, key);
    require_hidden(arena, answer->error, key);
    for (size_t i = 0; i < answer->ids.count; i++) require_hidden(arena, answer->ids.items[i], key);
}

static void finish_field(Field *field) {
    field_finish(field);
    require(field->turns.count <= MIN(field->limit, field->turn_count));
    for (size_t i = 0; i < field->items.count; i++) {
        const FieldItem *item = &field->items.items[i];
        require_of(item->name_only <= item->shown && item->shown <= field->turn_count, item->name);
        require_of(item->used_unshown <= item->used && item->used <= field->turn_count, item->name);
    }
    field_free(field);
}

static void tape_file(Arena *arena, Str input) {
    Field field = {.limit = 2};
    Tape tape;
    Error err;
    size_t in_sessions = 0;
    fuzz_file(".events", input);
    if (!tape_read(arena, S("."), S(""), &tape, &err)) {
        require_named(err, S(".events"));
        return;
    }
    for (size_t i = 0; i < tape.sessions.count; i++)
        in_sessions += tape.sessions.items[i].pulls.count + (tape.sessions.items[i].gather != NULL);
    require(in_sessions == tape.events.count);
    field_add_tape(&field, &tape);
    finish_field(&field);
}

static void transcript(Arena *arena, Str input) {
    Field field = {.limit = 2};
    TranscriptOptions options = {0};
    Error err;
    vec_push(arena, &options.paths, fuzz_file("session.jsonl", input));
    require_ok(field_read_transcripts(&field, &options, &err), err);
    finish_field(&field);
}

static void stored_run(Arena *arena, Str input) {
    Run run, again;
    Error err;
    if (!run_format_read(arena, NAME, input, &run, &err)) {
        require_named(err, NAME);
        return;
    }
    for (size_t i = 0; i < run.catalog->items.count; i++) require(run.picked[i] <= run.ask_count * run.trial_count);
    Str header = run_format_header(&run);
    require_ok(run_format_read(arena, NAME, header, &again, &err), err);
    require_equal(run_format_header(&again), header);
}

const FuzzPart FUZZ_PARTS[] = {
    {'f', frontmatter},    {'c', catalog_file}, {'g', ghost_package}, {'a', asks_file},
    {'i', imported_tests}, {'e', env_file},     {'m', model_reply},   {'t', tape_file},
    {'s', transcript},     {'r', stored_run},   {'h', chat_reply},    {0},
};
