#include "data/encodings/table/sharing.h"

#include "data/read/spelling.h"

enum {
    SAMPLE_ROWS = 16,
    /* Runs trade a little ease of reading for tokens, so they must be long and save much. */
    RUN_MEAN_MIN = 5,
    RUN_GAIN_PERCENT_MIN = 5,
    RUN_MAX = 50, /* a heading is repeated, so that it is never far above a row */
    /* In tokens. */
    HEADING_COST = 7,
    PAIR_COST = 3,
};

typedef struct {
    size_t index;
    size_t changes; /* from row to row; SIZE_MAX when the key is absent somewhere or changes too often */
    double cell_cost;
    double pair_cost; /* as name=value in a heading */
} Column;

typedef struct {
    Arena *arena;
    const Records *records;
    TokenCounter *counter;
    Column *columns;
    size_t cell_count;
    Sharing sharing;
} Planner;

static bool changes_at(const Records *records, size_t row, size_t column) {
    return !spelling_equal(records_cell(records, row - 1, column), records_cell(records, row, column));
}

static size_t count_changes(const Records *records, size_t column) {
    size_t changes = 0;
    for (size_t row = 0; row < records->row_count; row++) {
        if (!records_cell(records, row, column)) return SIZE_MAX;
        changes += row && changes_at(records, row, column);
        if (changes * RUN_MEAN_MIN > records->row_count) return SIZE_MAX;
    }
    return changes;
}

static void price_column(const Planner *planner, Column *column) {
    const Records *records = planner->records;
    size_t samples = column->changes ? MIN(records->row_count, SAMPLE_ROWS) : 1;
    Buf text = {0};
    for (size_t i = 0; i < samples; i++) {
        const Json *value = records_cell(records, i * records->row_count / samples, column->index);
        buf_add_char(&text, ',');
        if (json_is(value, JSON_STRING)) {
            buf_add(&text, spelling_body(value));
        } else if (value) {
            spelling_add_value(&text, value);
        }
    }
    column->cell_cost = (double)token_counter_count(planner->counter, buf_str(&text)) / (double)samples;
    column->pair_cost = column->cell_cost + PAIR_COST;
    for (const Field *field = records->columns.items[column->index]; field; field = field->parent) {
        column->pair_cost += (double)token_counter_count(planner->counter, spelling_body(field->key));
    }
    buf_free(&text);
}

static int compare_changes(const void *a, const void *b) {
    const Column *left = a;
    const Column *right = b;
    return left->changes != right->changes ? COMPARE(left->changes, right->changes)
                                           : COMPARE(left->index, right->index);
}

static void assign(Planner *planner, const bool *chosen, Role role) {
    for (size_t i = 0; i < planner->records->columns.count; i++) {
        if (chosen[i]) planner->sharing.roles[planner->columns[i].index] = role;
        planner->cell_count -= chosen[i];
    }
}

static void share_constants(Planner *planner) {
    bool *chosen = ARENA_NEW(planner->arena, bool, planner->records->columns.count);
    double gain = -HEADING_COST;
    for (size_t i = 0; i + 1 < planner->cell_count && !planner->columns[i].changes; i++) {
        double saved = planner->columns[i].cell_cost * (double)(planner->records->row_count - 1) - PAIR_COST;
        chosen[i] = saved > 0;
        gain += chosen[i] ? saved : 0;
    }
    if (gain > 0) assign(planner, chosen, ROLE_ALL_ROWS);
}

/* With `cut`, also marks the starts that keep runs short. */
static size_t count_runs(bool *starts, size_t rows, bool cut) {
    size_t runs = 0;
    for (size_t row = 0, length = RUN_MAX; row < rows; row++, length++) {
        if (!starts[row] && length < RUN_MAX) continue;
        starts[row] |= cut;
        runs++;
        length = 0;
    }
    return runs;
}

typedef struct {
    bool *starts;
    double row_saves;
    double heading_costs;
    double gain;
} Runs;

static void add_to_runs(const Planner *planner, const Runs *runs, const Column *column, Runs *out) {
    size_t rows = planner->records->row_count;
    for (size_t row = 1; row < rows; row++) {
        out->starts[row] = runs->starts[row] || changes_at(planner->records, row, column->index);
    }
    size_t count = count_runs(out->starts, rows, false);
    out->row_saves = runs->row_saves + column->cell_cost;
    out->heading_costs = runs->heading_costs + column->pair_cost;
    out->gain = count * RUN_MEAN_MIN > rows ? 0 : out->row_saves * (double)rows - out->heading_costs * (double)count;
}

static void share_runs(Planner *planner) {
    size_t rows = planner->records->row_count;
    size_t width = planner->records->columns.count;
    bool *chosen = ARENA_NEW(planner->arena, bool, width);
    Runs best = {.starts = ARENA_NEW(planner->arena, bool, rows), .heading_costs = HEADING_COST};
    Runs trial = {.starts = ARENA_NEW(planner->arena, bool, rows)};
    size_t cells_left = planner->cell_count;
    double row_cost = 0;
    for (size_t i = 0; i < width; i++) {
        const Column *column = &planner->columns[i];
        if (planner->sharing.roles[column->index] != ROLE_CELL) continue;
        row_cost += column->cell_cost;
        if (!column->changes || column->changes == SIZE_MAX || cells_left == 1) continue;
        add_to_runs(planner, &best, column, &trial);
        if (trial.gain <= best.gain) continue;
        Runs spare = best;
        best = trial;
        trial = spare;
        chosen[i] = true;
        cells_left--;
    }
    if (100 * best.gain <= RUN_GAIN_PERCENT_MIN * row_cost * (double)rows) return;
    assign(planner, chosen, ROLE_RUN);
    count_runs(best.starts, rows, true);
    planner->sharing.starts_run = best.starts;
}

Sharing sharing_plan(Arena *arena, Records *records, TokenCounter *counter) {
    size_t width = records->columns.count;
    Planner planner = {.arena = arena,
                       .records = records,
                       .counter = counter,
                       .columns = ARENA_NEW(arena, Column, width),
                       .cell_count = width,
                       .sharing.roles = ARENA_NEW(arena, Role, width)};
    records_fill_other_rows(records);
    for (size_t i = 0; i < width; i++) planner.columns[i] = (Column){.index = i, .changes = count_changes(records, i)};
    sort_items(planner.columns, width, sizeof(Column), compare_changes);
    if (width == 1 || planner.columns[0].changes == SIZE_MAX) return planner.sharing;
    for (size_t i = 0; i < width; i++) price_column(&planner, &planner.columns[i]);
    share_constants(&planner);
    share_runs(&planner);
    return planner.sharing;
}
