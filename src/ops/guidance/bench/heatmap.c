/* A run's asks and its map of items by asks, in text. */
#include <inttypes.h>
#include <math.h>

#include "base/text/text.h"
#include "base/text/utf8.h"
#include "ops/guidance/bench/report.h"
#include "ops/guidance/phrases.h"

enum { BAND_ASKS = 20, ROWS_MAX = 40, ID_WIDTH_MAX = 36, TENTHS = 10 };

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
        for (Score i = 0; i < CLASSIC_SCORES; i++) {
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

/* The two characters round a cell. */
static const char *sides_of(const AskResult *result, size_t item) {
    if (picks_hold(&result->poison, item)) return "!!";
    return picks_hold(&result->expected, item) ? "[]" : "  ";
}

static void add_row(Buf *out, const Run *run, size_t item, const Line *columns, size_t count, size_t width) {
    add_padded(out, run->catalog->items.items[item].id, width);
    for (size_t c = 0; c < count; c++) {
        const AskResult *result = &run->results[columns[c].index];
        const char *sides = sides_of(result, item);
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

void add_heatmap(Arena *arena, Buf *out, const Run *run, bool whole) {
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
    if (rows < items) buf_format(out, ": %zu of %zu %ss (--all shows every one)", rows, items, run_noun(run));
    buf_add_char(out, '\n');
    for (size_t first = 0; first < count; first += BAND_ASKS) {
        add_band(arena, out, run, columns + first, MIN(count - first, BAND_ASKS), rows);
    }
    buf_add_c(out, LEGEND CAVEAT);
}
