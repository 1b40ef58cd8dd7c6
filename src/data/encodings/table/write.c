#include "base/hash/map.h"
#include "data/encodings/table/gains.h"
#include "data/encodings/table/inline.h"
#include "data/encodings/table/sharing.h"
#include "data/encodings/table/table.h"

enum {
    /* A reader must count cells to find one, so a table may be wide only where many rows repay that. */
    COLUMNS_ALWAYS_FINE = 32,
    COLUMNS_PER_ROW = 16,
    COLUMNS_MAX = 1024,
    OPENED_COLUMNS_MAX = 64,
    EMPTY_RUN_MAX = 12, /* a row with more empty cells than this before a filled one is written with its keys */
    LANDMARK_EVERY = 5, /* of the cells in a wide row, so that none is more than two from a name */
    /* A value of this many nodes is broken into lines if its parts are not tiny, even when that saves nothing. */
    LONG_VALUE = 400,
    LONG_PART = 8,
    DELIMITER_ROWS_MIN = 8,
    DELIMITER_SAMPLE_ROWS = 64,
};

typedef enum {
    USES_TABLE,
    USES_KEYED,
    USES_LIST,
    USES_PATHS,
    USES_TEXT_MARK,
    USES_LANDMARKS,
    USES_ABSENT,
    USES_SHARING,
    USES_NAMED,
    USES_BELOW,
    USES_WHOLE,
    USES_POSITION,
    USES_ORDER,
    USES_COUNT,
} Use;

static const char *const LEGEND[USES_COUNT] = {
    [USES_TABLE] = "After [N]: come column names, then N rows.",
    [USES_KEYED] = "{N}: heads an object as a table, a row per key.",
    [USES_LIST] = "A bare [N]: heads N items, one per line.",
    [USES_PATHS] = "a.b is b inside a.",
    [USES_TEXT_MARK] = ":str marks strings.",
    [USES_LANDMARKS] = "A column marked = repeats its name in each row, to count from.",
    [USES_ABSENT] = "Empty cell: key absent.",
    [USES_SHARING] = "A # line gives fields that its rows share.",
    [USES_NAMED] = "k=v after the cells is one more field.",
    [USES_BELOW] = "Indented lines are more fields of the row above.",
    [USES_WHOLE] = "=v is a whole item.",
    [USES_POSITION] = "@n only records key order.",
    [USES_ORDER] = "@order only records key order.",
};

typedef struct {
    Encoder *encoder;
    Buf *out;
    Gains gains;
    const Json *grid; /* a delimited file's rows, whose cells are all text; or NULL */
    Map delimiters;   /* the one chosen for each header so far */
    bool uses[USES_COUNT];
} Writer;

/* Where a block stands. */
typedef struct {
    size_t indent; /* of its first line */
    bool in_row;   /* rows and items are indented only here, where they could be taken for the outer table's */
} Place;

typedef struct {
    Records records;
    Sharing sharing;
    bool *is_text;     /* for each column */
    size_t cell_count; /* the columns that are not shared */
    bool keyed;
    bool is_grid;
    char delimiter;
} Table;

static void add_member_value(Writer *writer, const Json *value, Place place);

static void add_indent(Buf *out, size_t indent) {
    while (indent--) buf_add_char(out, ' ');
}

static void add_path(Writer *writer, const Field *parent, const Json *key) {
    if (parent) {
        add_path(writer, parent->parent, parent->key);
        buf_add_char(writer->out, '.');
        writer->uses[USES_PATHS] = true;
    }
    inline_add_name(writer->out, key);
}

static void add_position(Writer *writer, size_t position) {
    buf_format(writer->out, "@%zu", position);
    writer->uses[USES_POSITION] = true;
}

static bool wants_block(const Writer *writer, const Json *value) {
    if (value == writer->grid || gain_of(&writer->gains, value)) return true;
    return value->span >= LONG_VALUE && value->span >= LONG_PART * json_count(value);
}

/* In a delimited file, an empty cell is just that. */
static bool is_bare_empty(const Writer *writer, const Json *value) {
    return value->type == JSON_NULL || (value->len == 2 && !writer->encoder->document->dialect.quoted_empties);
}

static void add_cell(Writer *writer, const Table *table, const Json *value, Slot slot) {
    if (!value) {
        writer->uses[USES_ABSENT] = true;
    } else if (!table->is_grid || !is_bare_empty(writer, value)) {
        inline_add_value(writer->out, value, slot);
    }
}

static bool is_landmark(const Table *table, size_t cell) {
    return table->cell_count >= WIDE_COLUMNS && cell && cell % LANDMARK_EVERY == 0;
}

static bool is_written_whole(const Table *table, size_t row) {
    size_t width = table->records.columns.count;
    for (size_t i = 0, empty = 0; width > EMPTY_RUN_MAX && i < width; i++) {
        if (table->sharing.roles[i] != ROLE_CELL) continue;
        bool is_filled = records_cell(&table->records, row, i);
        if (is_filled && empty > EMPTY_RUN_MAX) return true;
        empty = is_filled ? 0 : empty + 1;
    }
    return !is_record(table->records.rows[row].value);
}

/* False when the row was written whole, extras and all. */
static bool add_cells(Writer *writer, const Table *table, size_t row) {
    const Json *value = table->records.rows[row].value;
    if (table->keyed) {
        inline_add_value(writer->out, value - 1, (Slot){table->delimiter, true});
        buf_add_char(writer->out, table->delimiter);
    }
    if (is_written_whole(table, row)) {
        buf_add_char(writer->out, '=');
        inline_add_value(writer->out, value, (Slot){0});
        writer->uses[USES_WHOLE] = true;
        return false;
    }
    for (size_t i = 0, written = 0; i < table->records.columns.count; i++) {
        if (table->sharing.roles[i] != ROLE_CELL) continue;
        const Field *column = table->records.columns.items[i];
        if (written) buf_add_char(writer->out, table->delimiter);
        if (is_landmark(table, written++)) {
            add_path(writer, column->parent, column->key);
            buf_add_char(writer->out, '=');
        }
        add_cell(writer, table, records_cell(&table->records, row, i), (Slot){table->delimiter, table->is_text[i]});
    }
    return true;
}

/* Each value is in its column all the same: only restoring the file needs this. */
static void add_order(Writer *writer, const Table *table, const Row *row) {
    if (!row->span_count) return;
    writer->uses[USES_ORDER] = true;
    buf_format(writer->out, "%c" TABLE_ORDER, table->delimiter);
    for (size_t i = 0; i < row->span_count; i++) {
        ColumnSpan span = table->records.spans.items[row->first_span + i];
        if (i) buf_add_char(writer->out, ' ');
        buf_format(writer->out, "%u", span.first);
        if (span.last > span.first) buf_format(writer->out, "-%u", span.last);
    }
}

/* Ends the row's line. Once one extra has gone below it, the rest follow there, to keep their order. */
static void add_extras(Writer *writer, const Table *table, size_t index, Place place) {
    const Row *row = &table->records.rows[index];
    bool below = false;
    add_order(writer, table, row);
    for (size_t i = 0; i < row->extra_count; i++) {
        const Extra *extra = &table->records.extras.items[row->first_extra + i];
        if (!below) {
            below = wants_block(writer, extra->key + 1);
            buf_add_char(writer->out, (char)(below ? '\n' : table->delimiter));
        }
        writer->uses[below ? USES_BELOW : USES_NAMED] = true;
        add_indent(writer->out, below ? place.indent + 1 : 0);
        add_path(writer, extra->parent, extra->key);
        if (extra->position < table->records.columns.count) add_position(writer, extra->position);
        if (below) {
            add_member_value(writer, extra->key + 1, (Place){place.indent + 1, true});
        } else {
            buf_add_char(writer->out, '=');
            inline_add_value(writer->out, extra->key + 1, (Slot){.delimiter = table->delimiter});
        }
    }
    if (!below) buf_add_char(writer->out, '\n');
}

static void add_header(Writer *writer, const Table *table) {
    if (table->keyed) buf_add(writer->out, S(TABLE_KEY_COLUMN));
    for (size_t i = 0, written = 0; i < table->records.columns.count; i++) {
        const Field *column = table->records.columns.items[i];
        if (table->sharing.roles[i] != ROLE_CELL) continue;
        if (written || table->keyed) buf_add_char(writer->out, table->delimiter);
        add_path(writer, column->parent, column->key);
        if (table->is_text[i] && !table->is_grid) {
            buf_add(writer->out, S(TABLE_TEXT_MARK));
            writer->uses[USES_TEXT_MARK] = true;
        }
        if (is_landmark(table, written++)) {
            buf_add_char(writer->out, '=');
            writer->uses[USES_LANDMARKS] = true;
        }
    }
}

/* Writes nothing when no column has the role. */
static void add_heading(Writer *writer, const Table *table, Role role, size_t row, size_t indent) {
    size_t end = role == ROLE_RUN ? row + 1 : table->records.row_count;
    while (end < table->records.row_count && !table->sharing.starts_run[end]) end++;
    size_t next = 0;
    for (size_t i = 0; i < table->records.columns.count; i++) {
        const Field *column = table->records.columns.items[i];
        if (table->sharing.roles[i] != role) continue;
        if (next) {
            buf_add_char(writer->out, ',');
        } else {
            add_indent(writer->out, indent);
            buf_format(writer->out, "%s%zu row%s: ", role == ROLE_RUN ? TABLE_NEXT_ROWS : TABLE_ALL_ROWS, end - row,
                       plural(end - row));
        }
        add_path(writer, column->parent, column->key);
        if (i != next) add_position(writer, i);
        buf_add_char(writer->out, '=');
        add_cell(writer, table, records_cell(&table->records, row, i), (Slot){',', table->is_grid});
        next = i + 1;
    }
    if (next) buf_add_char(writer->out, '\n');
    writer->uses[USES_SHARING] |= next > 0;
}

static size_t sample_cost(Writer *writer, const Table *table) {
    size_t rows = table->records.row_count;
    size_t samples = MIN(rows, DELIMITER_SAMPLE_ROWS);
    size_t start = writer->out->len;
    for (size_t i = 0; i < samples; i++) {
        add_cells(writer, table, i * rows / samples);
        buf_add_char(writer->out, '\n');
    }
    size_t cost = token_counter_count(writer->encoder->counter, str_skip(buf_str(writer->out), start));
    writer->out->len = start;
    return cost;
}

static char cheapest_delimiter(Writer *writer, Table trial) {
    char best = ',';
    size_t best_cost = SIZE_MAX;
    for (const char *delimiter = TABLE_DELIMITERS; *delimiter; delimiter++) {
        trial.delimiter = *delimiter;
        size_t cost = sample_cost(writer, &trial);
        if (cost >= best_cost) continue;
        best = *delimiter;
        best_cost = cost;
    }
    return best;
}

/* Tables with the same header get the same delimiter. One column has no header to show any but the comma. */
static char choose_delimiter(Writer *writer, const Table *table) {
    if (table->keyed + table->cell_count == 1 || table->records.row_count < DELIMITER_ROWS_MIN) return ',';
    Arena *arena = writer->encoder->arena;
    size_t start = writer->out->len;
    bool added;
    add_header(writer, table);
    MapEntry *entry = map_entry(arena, &writer->delimiters, str_skip(buf_str(writer->out), start), &added);
    if (added) entry->key = str_copy(arena, entry->key);
    writer->out->len = start;
    if (added) entry->value = (size_t)cheapest_delimiter(writer, *table);
    return (char)entry->value;
}

/* A column of strings is marked when that saves more quotes than it costs. */
static bool needs_text_mark(const Records *records, size_t column) {
    enum { QUOTED_MIN = 4 };
    size_t quoted = 0;
    for (size_t row = 0; row < records->row_count; row++) {
        const Json *value = records_cell(records, row, column);
        if (value && value->type != JSON_STRING) return false;
        quoted += value && quoted < QUOTED_MIN && inline_looks_typed(value);
    }
    return quoted == QUOTED_MIN;
}

static size_t block_gain(const void *gains, const Json *value) { return gain_of(gains, value); }

static bool plan_table(Writer *writer, Arena *arena, const Json *value, Table *table) {
    *table = (Table){.keyed = value->type == JSON_OBJECT, .is_grid = value == writer->grid, .delimiter = ','};
    size_t columns_max = MAX(COLUMNS_ALWAYS_FINE, COLUMNS_PER_ROW * json_count(value));
    RecordRules rules = {.exhaustive = table->is_grid,
                         .columns_max = table->is_grid ? SIZE_MAX : MIN(columns_max, COLUMNS_MAX),
                         .opened_max = OPENED_COLUMNS_MAX,
                         .block_gain = block_gain,
                         .context = &writer->gains};
    if (!records_lay_out(arena, value, &rules, &table->records)) return false;
    table->sharing = sharing_plan(arena, &table->records, writer->encoder->counter);
    table->is_text = ARENA_NEW(arena, bool, table->records.columns.count);
    for (size_t i = 0; i < table->records.columns.count; i++) {
        table->is_text[i] = table->is_grid || needs_text_mark(&table->records, i);
        table->cell_count += table->sharing.roles[i] == ROLE_CELL;
    }
    table->delimiter = choose_delimiter(writer, table);
    return true;
}

static void add_table(Writer *writer, const Table *table, Place place) {
    size_t indent = place.in_row ? place.indent : 0;
    writer->uses[table->keyed ? USES_KEYED : USES_TABLE] = true;
    buf_format(writer->out, table->keyed ? "{%zu}: " : "[%zu]: ", table->records.row_count);
    add_header(writer, table);
    buf_add_char(writer->out, '\n');
    add_heading(writer, table, ROLE_ALL_ROWS, 0, indent);
    for (size_t row = 0; row < table->records.row_count; row++) {
        const bool *starts_run = table->sharing.starts_run;
        if (starts_run && starts_run[row]) add_heading(writer, table, ROLE_RUN, row, indent);
        add_indent(writer->out, indent);
        if (add_cells(writer, table, row)) {
            add_extras(writer, table, row, place);
        } else {
            buf_add_char(writer->out, '\n');
        }
    }
}

static bool try_table(Writer *writer, const Json *value, Place place) {
    Arena scratch = {0};
    Table table;
    bool planned = plan_table(writer, &scratch, value, &table);
    if (planned) add_table(writer, &table, place);
    arena_free(&scratch);
    return planned;
}

static void add_list(Writer *writer, const Json *array, Place place) {
    size_t index = 0;
    writer->uses[USES_LIST] = true;
    buf_format(writer->out, "[%zu]:\n", json_count(array));
    JSON_EACH (item, array) {
        if (wants_block(writer, item)) {
            buf_format(writer->out, "%*s%zu", (int)place.indent + 1, "", index);
            add_member_value(writer, item, (Place){place.indent + 1, place.in_row});
        } else {
            add_indent(writer->out, place.in_row ? place.indent : 0);
            inline_add_value(writer->out, item, (Slot){0});
            buf_add_char(writer->out, '\n');
        }
        index++;
    }
}

static void add_members(Writer *writer, const Json *object, Place place) {
    JSON_EACH (key, object) {
        add_indent(writer->out, place.indent);
        inline_add_name(writer->out, key);
        add_member_value(writer, key + 1, place);
    }
}

/* What follows a key, to the end of the value's last line. */
static void add_member_value(Writer *writer, const Json *value, Place place) {
    if (!wants_block(writer, value)) {
        buf_add(writer->out, S(": "));
        inline_add_value(writer->out, value, (Slot){0});
        buf_add_char(writer->out, '\n');
    } else if (try_table(writer, value, place)) {
        return;
    } else if (value->type == JSON_ARRAY) {
        add_list(writer, value, place);
    } else {
        buf_add(writer->out, S(":\n"));
        add_members(writer, value, (Place){place.indent + 1, place.in_row});
    }
}

bool table_encode(Encoder *encoder) {
    const Document *document = encoder->document;
    const Json *root = document_root(document);
    if (!json_first(root)) return false;
    Writer writer = {.encoder = encoder,
                     .out = encoder->out,
                     .gains = document->dialect.delimiter ? (Gains){0} : gains_estimate(encoder->arena, root),
                     .grid = document->dialect.delimiter ? document_rows(document) : NULL};
    if (try_table(&writer, root, (Place){0})) {
        /* The whole document is one table. */
    } else if (root->type == JSON_ARRAY) {
        add_list(&writer, root, (Place){0});
    } else {
        add_members(&writer, root, (Place){0});
    }
    for (size_t use = 0; use < USES_COUNT; use++) {
        if (writer.uses[use]) buf_format(&encoder->legend, " %s", LEGEND[use]);
    }
    return true;
}
