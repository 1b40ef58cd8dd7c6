#include <math.h>

#include "base/text/text.h"
#include "ops/guidance/document.h"
#include "ops/guidance/phrases.h"
#include "ops/guidance/replay/replay.h"

enum { TURNS_SHOWN = 15, ITEMS_SHOWN = 25, NAMES_SHOWN = 30, ASK_BYTES_SHOWN = 120 };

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
    for (size_t i = 0; i < replay->uptake.items.count; i++) {
        const ItemUptake *row = &replay->uptake.items.items[i];
        const FieldItem *counts = &row->counts;
        const ItemScore *bench = replay_bench_score(replay, row);
        if (uptake_is_unused(row) && !row->item && replay->uptake.catalog->items.count) continue;
        if (uptake_is_unused(row))
            vec_push(arena, &unused,
                     row->is_off_menu ? str_format(arena, "%.*s (on no recorded menu)", STR_ARG(counts->name))
                                      : counts->name);
        bool is_recorded = counts->shown || row->is_off_menu;
        document_row(document,
                     (Str[]){counts->name, is_recorded ? document_count(document, counts->shown) : S("-"),
                             is_recorded ? document_count(document, counts->name_only) : S("-"),
                             document_count(document, counts->used), document_count(document, counts->manual),
                             document_number(document, row->rate), document_number(document, bench ? bench->rate : NAN),
                             document_number(document, bench ? bench->recall.value : NAN)});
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
    buf_format(out, "%zu ask%s in %zu session%s of %s", field->turn_count, plural(field->turn_count), field->sessions,
               plural(field->sessions), field_host_titles(arena, " and ").data);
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

void add_replay(Buf *out, const Replay *replay, bool whole) {
    Document document = {.arena = replay->arena, .whole = whole};
    add_warning(replay->arena, out, replay->warning);
    if (replay->field.only.len) {
        add_turn(replay->arena, out, &replay->field.turns.items[0]);
    } else if (!replay->field.is_tape) {
        add_transcripts(out, &document, replay);
    } else if (replay->tape_run.len && !replay->tape.sessions.count) {
        buf_add_c(out, "no session has the run id ");
        text_add_one_line(out, replay->tape_run);
        buf_add_c(out, " (without --run, every session is shown)\n");
    } else {
        add_tape(replay->arena, out, &replay->tape, whole);
    }
    if (replay->field.turn_count && !replay->field.only.len) describe_rows(&document, replay);
    document_add_text(out, &document);
}
