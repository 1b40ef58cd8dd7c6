#include "base/text/text.h"
#include "ops/guidance/members.h"
#include "ops/guidance/phrases.h"
#include "ops/guidance/replay/replay.h"

enum { NAMES_SHOWN = 10, SESSIONS_SHOWN = 30 };

static void put_session(JsonWriter *json, const Session *session) {
    json_open_object(json, NULL);
    json_put_source(json, "gather", session->gather ? json_source(session->gather->source) : S("null"));
    json_open_array(json, "pulls");
    for (size_t i = 0; i < session->pulls.count; i++) {
        json_put_source(json, NULL, json_source(session->pulls.items[i]->source));
    }
    json_close_array(json);
    if (session->run.len) json_put_str(json, "run", session->run);
    json_put_bool(json, "regather", session->is_regather);
    json_close_object(json);
}

void put_tape(Arena *arena, JsonWriter *json, const Tape *tape) {
    json_put_str(json, "file", tape->path);
    json_open_array(json, "events");
    for (size_t i = 0; i < tape->events.count; i++)
        json_put_source(json, NULL, json_source(tape->events.items[i].source));
    json_close_array(json);
    json_open_array(json, "sessions");
    for (size_t i = 0; i < tape->sessions.count; i++) put_session(json, &tape->sessions.items[i]);
    json_close_array(json);
    json_open_object(json, "summary");
    json_put_size(json, "sessions", tape->sessions.count);
    json_put_size(json, "pulls", tape->pull_count);
    json_put_size(json, "regathers", tape->regather_count);
    json_put_size(json, "misses", tape->miss_count);
    put_tally(arena, json, "pulled", "id", &tape->pulled);
    put_tally(arena, json, "missed", "id", &tape->missed);
    json_close_object(json);
    json_open_array(json, "skipped");
    for (size_t i = 0; i < tape->skipped.count; i++) {
        json_open_object(json, NULL);
        json_put_size(json, "line", tape->skipped.items[i].line);
        json_put_str(json, "message", tape->skipped.items[i].cause);
        json_close_object(json);
    }
    json_close_array(json);
}

static void add_pull(Buf *out, const Event *pull) {
    if (pull->ids.count || !pull->misses.count) {
        buf_add_c(out, pull->ids.count ? "pulled  " : "pulled  only the cover");
        add_ids(out, &pull->ids);
        buf_add_char(out, '\n');
    }
    for (size_t i = 0; i < pull->misses.count; i++) {
        const Miss *miss = &pull->misses.items[i];
        buf_add_c(out, "missed  ");
        text_add_one_line(out, miss->requested);
        if (miss->suggested.count) buf_add_c(out, "; ghost suggested ");
        add_ids(out, &miss->suggested);
        buf_add_char(out, '\n');
    }
}

static void add_session(Arena *arena, Buf *out, const Session *session, size_t number) {
    const Event *gather = session->gather;
    buf_add_c(out, "\n## ");
    text_add_one_line(out, (gather ? gather : session->pulls.items[0])->time);
    if (session->run.len) buf_add_c(out, "  run ");
    text_add_one_line(out, session->run);
    if (!gather) buf_add_c(out, "  no gather");
    if (gather && session->is_regather) buf_add_c(out, "  re-gather");
    buf_add_char(out, '\n');
    if (gather) {
        buf_add_c(out, "asked   ");
        add_inline(arena, out, gather->ask.len ? gather->ask : S("nothing"));
        buf_format(out, " (menu of %zu; id tape-%zu)\n", gather->menu_size, number);
    }
    for (size_t i = 0; i < session->pulls.count; i++) add_pull(out, session->pulls.items[i]);
    if (!session->pulls.count) buf_add_c(out, "pulled  nothing\n");
}

static void add_totals(Arena *arena, Buf *out, const Tape *tape) {
    buf_format(out, "%zu session%s, %zu pull%s, %zu re-gather%s, %zu miss%s\n", tape->sessions.count,
               plural(tape->sessions.count), tape->pull_count, plural(tape->pull_count), tape->regather_count,
               plural(tape->regather_count), tape->miss_count, tape->miss_count == 1 ? "" : "es");
    const struct {
        const char *label;
        const Map *tally;
    } lines[] = {{"most pulled: ", &tape->pulled}, {"most missed: ", &tape->missed}};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (!lines[i].tally->entries.count) continue;
        buf_add_c(out, lines[i].label);
        add_tally(arena, out, lines[i].tally, NAMES_SHOWN);
        buf_add_char(out, '\n');
    }
}

void add_tape(Arena *arena, Buf *out, const Tape *tape, bool whole) {
    if (tape->sessions.count) {
        add_totals(arena, out, tape);
    } else {
        buf_add_c(out, "no sessions in ");
        text_add_one_line(out, tape->path);
        buf_add_c(out, ": ghost writes one there each time an agent gathers\n");
    }
    size_t listed = whole ? tape->skipped.count : MIN(tape->skipped.count, NAMES_SHOWN);
    for (size_t i = 0; i < listed; i++) {
        text_add_one_line(out, tape->path);
        buf_format(out, ":%zu: skipped: %.*s\n", tape->skipped.items[i].line, STR_ARG(tape->skipped.items[i].cause));
    }
    if (listed < tape->skipped.count) buf_format(out, "and %zu more skipped\n", tape->skipped.count - listed);
    size_t first = whole ? 0 : tape->sessions.count - MIN(tape->sessions.count, SESSIONS_SHOWN);
    if (first) buf_format(out, "showing the last %d sessions (--all shows every one)\n", SESSIONS_SHOWN);
    for (size_t i = first; i < tape->sessions.count; i++) add_session(arena, out, &tape->sessions.items[i], i + 1);
}
