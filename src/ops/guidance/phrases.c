#include "ops/guidance/phrases.h"

#include <inttypes.h>
#include <math.h>

#include "base/text/text.h"
#include "base/text/utf8.h"

enum { TITLE_BYTES_MAX = 52, PICKS_NAMED = 5 };

Str clipped(Arena *arena, Str text, size_t bytes) {
    text = text_squeeze(arena, text);
    return text.len > bytes ? str_format(arena, "%.*s...", STR_ARG(utf8_truncate(text, bytes))) : text;
}

void add_inline(Arena *arena, Buf *out, Str text) { text_add_one_line(out, text_squeeze(arena, text)); }

void add_padded(Buf *out, Str text, size_t width) {
    text_add_one_line(out, text);
    buf_format(out, "%*s", (int)(width - MIN(width, utf8_count(text))), "");
}

void add_ids(Buf *out, const StrList *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        if (i) buf_add_c(out, ", ");
        text_add_one_line(out, ids->items[i]);
    }
}

static int compare_counts(const void *a, const void *b) {
    const MapEntry *left = a;
    const MapEntry *right = b;
    return left->value != right->value ? COMPARE(right->value, left->value) : str_compare(left->key, right->key);
}

MapEntry *tally_sorted(Arena *arena, const Map *tally) {
    MapEntry *sorted = ARENA_NEW(arena, MapEntry, tally->entries.count);
    for (size_t i = 0; i < tally->entries.count; i++) sorted[i] = tally->entries.items[i];
    sort_items(sorted, tally->entries.count, sizeof *sorted, compare_counts);
    return sorted;
}

void add_tally(Arena *arena, Buf *out, const Map *tally, size_t limit) {
    const MapEntry *sorted = tally_sorted(arena, tally);
    for (size_t i = 0; i < MIN(tally->entries.count, limit); i++) {
        if (i) buf_add_c(out, ", ");
        text_add_one_line(out, sorted[i].key);
        buf_format(out, " (%zu)", sorted[i].value);
    }
    if (tally->entries.count > limit) buf_format(out, " and %zu more", tally->entries.count - limit);
}

void add_warning(Arena *arena, Buf *out, Str warning) {
    if (!warning.len) return;
    buf_add_c(out, "warning: ");
    add_inline(arena, out, warning);
    buf_add_char(out, '\n');
}

void add_problems(Buf *out, const Catalog *catalog) {
    if (catalog->problems.count) buf_add_c(out, "\n## Problems\n");
    for (size_t i = 0; i < catalog->problems.count; i++) {
        const Problem *problem = &catalog->problems.items[i];
        text_add_one_line(out, problem->file);
        if (problem->line) buf_format(out, ":%zu", problem->line);
        buf_format(out, "%s%s", problem->file.len ? ": " : "", problem->left_out ? "not loaded: " : "");
        text_add_one_line(out, problem->message);
        buf_add_char(out, '\n');
    }
}

Str ask_name(Arena *arena, const Ask *ask) {
    return clipped(arena, ask->title.len ? ask->title : ask->text, TITLE_BYTES_MAX);
}

Str numbered_ask(Arena *arena, const Ask *ask) {
    return str_format(arena, "%" PRId64 ". %.*s%s", ask->number, STR_ARG(ask_name(arena, ask)),
                      ask->is_held_out ? " (held out)" : "");
}

Str expected_of(Arena *arena, const Ask *ask) {
    if (ask_is_complete(ask)) return ask->expects_none ? S("nothing") : str_join(arena, &ask->expected, ", ");
    return ask->poison.count ? str_format(arena, "not %s", str_join(arena, &ask->poison, ", ").data) : S("-");
}

Str picks_of(Arena *arena, const Run *run, size_t ask) {
    const AskResult *result = &run->results[ask];
    size_t scored = trials_scored(result->counts);
    Map tally = {0};
    for (size_t i = 0; i < run->catalog->items.count; i++) {
        if (result->picked[i]) map_add(arena, &tally, run->catalog->items.items[i].id, result->picked[i]);
    }
    for (const Trial *trial = result->trials; trial < result->trials + run->trial_count; trial++) {
        if (trial->unknown.count) map_entry(arena, &tally, S("unknown ids"), NULL)->value++;
    }
    if (result->counts[TRIAL_EMPTY]) map_entry(arena, &tally, S("nothing"), NULL)->value += result->counts[TRIAL_EMPTY];
    const MapEntry *sorted = tally_sorted(arena, &tally);
    StrList names = {0};
    for (size_t i = 0; i < MIN(tally.entries.count, PICKS_NAMED); i++) {
        double percent = 100 * (double)sorted[i].value / (double)scored;
        vec_push(arena, &names,
                 sorted[i].value == scored ? sorted[i].key
                                           : str_format(arena, "%.*s (%.0f%%)", STR_ARG(sorted[i].key), percent));
    }
    if (tally.entries.count > PICKS_NAMED)
        vec_push(arena, &names, str_format(arena, "%zu more", tally.entries.count - PICKS_NAMED));
    return scored ? str_join(arena, &names, ", ") : S("no scored trial");
}

Str shown_of(Arena *arena, const Item *item) {
    Str text = clipped(arena, item->shown, DESCRIPTION_BYTES);
    if (item->fit == FIT_WHOLE) return text.len ? text : S("[no description]");
    return str_format(arena, "[%s: %.*s] %.*s", fit_name(item->fit), STR_ARG(item->why), STR_ARG(text));
}

Str run_caveat(Arena *arena, const Run *run) {
    if (!selector_only_matches_words(run->setup.selector)) return S("");
    return str_format(arena, "%.*s only matches words: a model reads for meaning, and may pick otherwise.",
                      STR_ARG(run->setup.selector));
}

Str run_title(Arena *arena, const Run *run) {
    Str number = run->id ? str_format(arena, "run %zu", run->id) : S("this run");
    return run->name.len ? str_format(arena, "%s (%.*s)", number.data, STR_ARG(run->name)) : number;
}

Str run_description(Arena *arena, const Run *run) {
    const RunSetup *setup = &run->setup;
    size_t items = run->catalog->items.count;
    Buf out = {0};
    buf_format(&out, "%zu ask%s x %zu trial%s, %zu %s%s", run->ask_count, plural(run->ask_count), run->trial_count,
               plural(run->trial_count), items, run_noun(run), plural(items));
    if (setup->host.len) buf_format(&out, " (%.*s menu)", STR_ARG(setup->host));
    if (!setup->host.len) buf_format(&out, " (%.*s reader)", STR_ARG(setup->reader));
    buf_format(&out, ", %.*s%s%.*s", STR_ARG(setup->selector), setup->model.len ? ": " : "", STR_ARG(setup->model));
    if (setup->is_shuffled) buf_format(&out, ", shuffled with seed %" PRId64, setup->seed);
    for (size_t i = 0; i < items; i++) {
        if (run->catalog->items.items[i].is_reworded)
            buf_format(&out, ", %.*s reworded", STR_ARG(run->catalog->items.items[i].id));
    }
    if (run->id) buf_format(&out, "; %s", run_title(arena, run).data);
    return buf_finish(&out, arena);
}

void add_score(Buf *out, double score, int width) {
    if (isnan(score)) {
        buf_format(out, "%*s", width, "-");
    } else {
        /* The nudge rounds an exact half upwards, as the page does: 0.125 is 0.13. */
        buf_format(out, "%*.*f", width, score > 0 && score < 0.1 ? 3 : 2, nextafter(score, 2));
    }
}

void add_counts(Buf *out, const size_t *counts, TrialStatus first, const char *opening) {
    for (TrialStatus status = first; status < TRIAL_STATUSES; status++) {
        if (!counts[status]) continue;
        buf_format(out, "%s%zu %s", opening, counts[status], trial_status_name(status));
        opening = ", ";
    }
}
