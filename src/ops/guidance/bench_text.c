#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "base/utf8.h"
#include "ops/guidance/report.h"
#include "ops/guidance/shared.h"

enum { BAND_ASKS = 20, ROWS_MAX = 40, ID_WIDTH_MAX = 36, NAMES_SHOWN = 12, TENTHS = 10 };

#define LEGEND                                                                                                         \
    "Legend: # every trial picked it. 1-9 about that many tenths did; near 5 is a coin flip. A row of dots was never " \
    "picked: it is dead if an ask expects it, and otherwise untested.\n[ ] expected, ! ! poison, ? no trial was "      \
    "scored.\n"
#define CAVEAT "A live agent also has open files and prior turns, which a single-shot trial lacks.\n"

/* A column or a row of the map: an ask or an item. The lowest ranks are shown when not all can be. */
typedef struct {
    size_t index;
    double rank;
} Line;

static void add_score(Buf *out, double score, int width) {
    if (isnan(score)) {
        buf_format(out, "%*s", width, "-");
    } else {
        /* The nudge rounds an exact half upwards, as the page does: 0.125 is 0.13. */
        buf_format(out, "%*.*f", width, score > 0 && score < 0.1 ? 3 : 2, nextafter(score, 2));
    }
}

static void add_counts(Buf *out, const size_t *counts, TrialStatus first, const char *opening) {
    for (TrialStatus status = first; status < TRIAL_STATUSES; status++) {
        if (!counts[status]) continue;
        buf_format(out, "%s%zu %s", opening, counts[status], trial_status_name(status));
        opening = ", ";
    }
}

static void add_dead(Arena *arena, Buf *out, const Run *run, bool whole) {
    StrList dead = {0};
    for (size_t i = 0; i < run->catalog->items.count; i++) {
        if (!run->picked[i]) vec_push(arena, &dead, run->catalog->items.items[i].id);
    }
    if (!dead.count || !trials_scored(run->counts)) return;
    size_t hidden = whole ? 0 : dead.count - MIN(dead.count, NAMES_SHOWN);
    dead.count -= hidden;
    buf_add_c(out, "never selected: ");
    add_ids(out, &dead);
    if (hidden) buf_format(out, " and %zu more", hidden);
    buf_add_char(out, '\n');
}

static void add_summary(Arena *arena, Buf *out, const Report *report, bool whole) {
    const Run *run = report->run;
    size_t nodes = run->catalog->items.count;
    add_inline(arena, out, run_description(arena, run));
    buf_add_char(out, '\n');
    Scores means = scores_mean(run->scores, run->ask_count);
    for (Score i = 0; i < SCORE_MATCH; i++) {
        buf_format(out, "%s ", score_name(i));
        add_score(out, means.of[i], 0);
        buf_add_c(out, "  ");
    }
    buf_format(out, "selected %zu/%zu\n", run_selected_ever(run), nodes);
    add_counts(out, run->counts, TRIAL_ANSWERED, "trials: ");
    buf_add_char(out, '\n');
    Str cost = report_cost(arena, report);
    if (cost.len) buf_format(out, "%s\n", cost.data);
    if (run->resumed)
        buf_format(out, "resumed: %zu trial%s were done already (--fresh starts anew)\n", run->resumed,
                   plural(run->resumed));
    if (report->warning.len) {
        add_inline(arena, out, report->warning);
        buf_add_char(out, '\n');
    }
    if (run->unknown_ids.entries.count) {
        buf_add_c(out, "unknown ids: ");
        add_tally(arena, out, &run->unknown_ids, whole ? SIZE_MAX : NAMES_SHOWN);
        buf_add_char(out, '\n');
    }
    add_dead(arena, out, run, whole);
}

static void add_errors(Arena *arena, Buf *out, const Run *run) {
    size_t count = run->errors.entries.count;
    const MapEntry *errors = tally_sorted(arena, &run->errors);
    if (count) buf_add_c(out, "\n## Trials that were not scored\n");
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++) {
        buf_format(out, "%zu x ", errors[i].value);
        add_inline(arena, out, errors[i].key);
        buf_add_char(out, '\n');
    }
    if (count > NAMES_SHOWN) buf_format(out, "and %zu other causes\n", count - NAMES_SHOWN);
}

static int compare_rank(const void *a, const void *b) {
    const Line *left = a;
    const Line *right = b;
    return left->rank != right->rank ? COMPARE(left->rank, right->rank) : COMPARE(left->index, right->index);
}

static int compare_position(const void *a, const void *b) {
    return COMPARE(((const Line *)a)->index, ((const Line *)b)->index);
}

static Line *lowest_in_order(Line *lines, size_t count, size_t wanted) {
    sort_items(lines, count, sizeof *lines, compare_rank);
    sort_items(lines, wanted, sizeof *lines, compare_position);
    return lines;
}

/* The `count` weakest asks, by the sum of their scores' shortfalls, in the suite's order. */
static Line *choose_columns(Arena *arena, const Run *run, size_t count) {
    Line *columns = ARENA_NEW(arena, Line, run->ask_count);
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        columns[ask].index = ask;
        for (Score i = 0; i <= SCORE_MATCH; i++) {
            double score = run->scores[ask].of[i];
            if (!isnan(score)) columns[ask].rank -= i == SCORE_POISON_RATE ? score : 1 - score;
        }
    }
    return lowest_in_order(columns, run->ask_count, count);
}

static void add_asks(Arena *arena, Buf *out, const Run *run, const Line *columns, size_t count) {
    buf_add_c(out, " ask  match  consistency  precision  recall  poison\n");
    for (size_t c = 0; c < count; c++) {
        const AskResult *result = &run->results[columns[c].index];
        buf_format(out, "%4" PRId64, result->ask->number);
        add_score(out, run->scores[columns[c].index].of[SCORE_MATCH], (int)strlen("  match"));
        for (Score i = 0; i < SCORE_MATCH; i++) {
            add_score(out, run->scores[columns[c].index].of[i], (int)strlen(score_name(i)) + 2);
        }
        buf_add_c(out, "  ");
        text_add_one_line(out, ask_name(arena, result->ask));
        add_counts(out, result->counts, TRIAL_UNPARSED, "; ");
        buf_add_char(out, '\n');
    }
}

static char share_mark(size_t picked, size_t scored) {
    if (!scored) return '?';
    if (!picked) return '.';
    if (picked == scored) return '#';
    size_t tenths = (picked * TENTHS + scored / 2) / scored;
    return (char)('0' + MIN(MAX(tenths, 1), TENTHS - 1));
}

static void add_row(Buf *out, const Run *run, size_t item, const Line *columns, size_t count, size_t width) {
    Str id = run->catalog->items.items[item].id;
    text_add_one_line(out, id);
    buf_format(out, "%*s", (int)(width - MIN(width, utf8_count(id))), "");
    for (size_t c = 0; c < count; c++) {
        const AskResult *result = &run->results[columns[c].index];
        const char *sides = picks_hold(&result->poison, item)     ? "!!"
                            : picks_hold(&result->expected, item) ? "[]"
                                                                  : "  ";
        buf_format(out, " %c%c%c", sides[0], share_mark(result->picked[item], trials_scored(result->counts)), sides[1]);
    }
    out->len = str_trim_end(buf_str(out)).len;
    buf_add_char(out, '\n');
}

/* On a long menu, the rows that these asks expect or forbid come first, then the most picked. */
static Line *choose_rows(Arena *arena, const Run *run, const Line *columns, size_t count, size_t rows) {
    size_t items = run->catalog->items.count;
    Line *chosen = ARENA_NEW(arena, Line, items);
    for (size_t item = 0; item < items; item++) {
        chosen[item].index = item;
        for (size_t c = 0; c < count; c++) {
            const AskResult *result = &run->results[columns[c].index];
            bool labelled = picks_hold(&result->expected, item) || picks_hold(&result->poison, item);
            chosen[item].rank -= (double)(labelled ? (count + 1) * run->trial_count : result->picked[item]);
        }
    }
    return lowest_in_order(chosen, items, rows);
}

static void add_band(Arena *arena, Buf *out, const Run *run, const Line *columns, size_t count, size_t rows) {
    const Line *chosen = choose_rows(arena, run, columns, count, rows);
    size_t width = 0;
    for (size_t r = 0; r < rows; r++) width = MAX(width, utf8_count(run->catalog->items.items[chosen[r].index].id));
    width = MIN(width, ID_WIDTH_MAX);
    buf_format(out, "%*s", (int)MAX(width, 1) - 1, "");
    for (size_t c = 0; c < count; c++) buf_format(out, "%4" PRId64, run->results[columns[c].index].ask->number);
    buf_add_char(out, '\n');
    for (size_t r = 0; r < rows; r++) add_row(out, run, chosen[r].index, columns, count, width);
    buf_add_char(out, '\n');
}

static void add_map(Arena *arena, Buf *out, const Run *run, bool whole) {
    size_t items = run->catalog->items.count;
    size_t count = whole ? run->ask_count : MIN(run->ask_count, BAND_ASKS);
    size_t rows = whole ? items : MIN(items, ROWS_MAX);
    const Line *columns = choose_columns(arena, run, count);
    buf_add_c(out, "\n## Asks");
    if (count < run->ask_count)
        buf_format(out, ": the weakest %zu of %zu (--all shows every one)", count, run->ask_count);
    buf_add_char(out, '\n');
    add_asks(arena, out, run, columns, count);
    buf_add_c(out, "\n## Heatmap");
    if (rows < items) buf_format(out, ": %zu of %zu nodes (--all shows every one)", rows, items);
    buf_add_char(out, '\n');
    for (size_t first = 0; first < count; first += BAND_ASKS) {
        add_band(arena, out, run, columns + first, MIN(count - first, BAND_ASKS), rows);
    }
    buf_add_c(out, LEGEND CAVEAT);
}

/* What decides comes last, where a terminal and a CI log leave it in view. */
void report_add_text(Arena *arena, Buf *out, const Report *report, bool whole) {
    const Run *run = report->run;
    Document document = {.arena = arena, .whole = whole};
    add_summary(arena, out, report, whole);
    add_errors(arena, out, run);
    add_problems(out, run->catalog);
    if (trials_scored(run->counts)) {
        add_map(arena, out, run, whole);
        describe_causes(&document, report);
        describe_scores(&document, report);
    }
    if (report->comparison) describe_comparison(&document, report->comparison);
    describe_gate(&document, &report->gate);
    document_add_text(out, &document);
}
