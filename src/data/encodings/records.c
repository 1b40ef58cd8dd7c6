#include "data/encodings/records.h"

#include "base/hash/map.h"
#include "data/encodings/keys.h"
#include "data/read/spelling.h"

enum {
    COLUMN_ONE_ROW_IN = 5, /* a key that is rarer is named where it occurs: long runs of empty cells are hard to read */
    NESTING_MAX = 8,
    BLOCK_LINE_TOKENS = 3, /* what it costs to name a value in place of giving it a cell */
    /* Gains are estimated in bytes. */
    KEY_PUNCTUATION = 2,
    EXTRA_PUNCTUATION = 3,
    TABLE_OVERHEAD = 12,
};

const Json *records_uniform(Arena *arena, const Json *array) {
    const Json *first = json_is(array, JSON_ARRAY) ? json_first(array) : NULL;
    if (!first || !is_record(first)) return NULL;
    Map seen = {0};
    MEMBER_EACH (member, first) {
        if (!map_add(arena, &seen, json_source(member.key), 0)) return NULL;
    }
    JSON_EACH (item, array) {
        size_t i = 0;
        if (item->type == JSON_ROW) continue;
        if (item->type != JSON_OBJECT) return NULL;
        JSON_EACH (key, item) {
            if (i == seen.entries.count || !str_equal(json_source(key), seen.entries.items[i++].key)) return NULL;
        }
        if (i != seen.entries.count) return NULL;
    }
    return first;
}

typedef struct {
    Arena *arena;
    const RecordRules *rules;
    size_t record_count;
    size_t count_min;
} Planner;

/* Where some objects stand in the rows. */
typedef struct {
    size_t depth;
    size_t path_len;
    size_t columns_max;
} Place;

typedef struct {
    double gain;
    size_t filled; /* cells */
} Worth;

static bool plan_fields(const Planner *planner, const JsonList *objects, Place place, Field *into, Worth *worth);

static bool is_constant(const Planner *planner, const KeyUse *use) {
    if (use->containers.count != planner->record_count) return false;
    for (size_t i = 1; i < use->containers.count; i++) {
        if (!spelling_equal(use->containers.items[0], use->containers.items[i])) return false;
    }
    return true;
}

/* Tries to give the keys inside a key's values columns of their own. */
static bool open_field(const Planner *planner, const KeyUse *use, Place place, Field *field, Worth *worth) {
    JsonList objects = {0};
    for (size_t i = 0; i < use->containers.count; i++) {
        if (is_record(use->containers.items[i])) vec_push(planner->arena, &objects, use->containers.items[i]);
    }
    if (use->is_repeat || 2 * objects.count <= use->count || place.depth == NESTING_MAX) return false;
    place.depth++;
    place.path_len += use->key->len - 1U;
    if (!plan_fields(planner, &objects, place, field, worth)) return false;
    worth->gain -= (double)((use->count - objects.count) * (place.path_len + EXTRA_PUNCTUATION));
    return planner->rules->exhaustive || worth->gain > 0;
}

static bool is_better_as_blocks(const Planner *planner, const KeyUse *use) {
    const RecordRules *rules = planner->rules;
    size_t gain = 0;
    for (size_t i = 0; rules->block_gain && i < use->containers.count; i++) {
        gain += rules->block_gain(rules->context, use->containers.items[i]);
    }
    return gain > use->count * BLOCK_LINE_TOKENS;
}

/* False when the key gets no column. */
static bool plan_field(const Planner *planner, const KeyUse *use, Place place, Field *field, Worth *worth) {
    bool keep_whole = !planner->rules->exhaustive && is_constant(planner, use);
    double saved = (double)(use->count * (use->key->len - 2U + KEY_PUNCTUATION));
    Worth inside = {0};
    if (!keep_whole && open_field(planner, use, place, field, &inside)) {
        worth->gain += saved + inside.gain;
        worth->filled += inside.filled;
        return true;
    }
    if (!keep_whole && is_better_as_blocks(planner, use)) return false;
    *field = (Field){.key = field->key, .parent = field->parent, .width = 1};
    worth->gain += saved - (double)(place.path_len + use->key->len - 1U + planner->record_count - use->count);
    worth->filled += use->count;
    return true;
}

static bool plan_fields(const Planner *planner, const JsonList *objects, Place place, Field *into, Worth *worth) {
    KeySurvey survey;
    if (!keys_survey(planner->arena, objects, planner->count_min, place.columns_max, &survey)) return false;
    size_t common_members = 0;
    for (size_t i = 0; i < survey.common.count; i++) common_members += survey.common.items[i]->count;
    if (2 * common_members < survey.members) return false;
    if (!place.depth) place.columns_max = MAX(survey.common.count, MIN(place.columns_max, planner->rules->opened_max));
    into->children = ARENA_NEW(planner->arena, Field, survey.common.count);
    size_t extras = survey.members;
    for (size_t i = 0; i < survey.common.count; i++) {
        const KeyUse *use = survey.common.items[i];
        Field *field = &into->children[into->child_count];
        Place within = place;
        within.columns_max -= into->width + (survey.common.count - i - 1);
        *field = (Field){.key = use->key, .parent = into->key ? into : NULL};
        if (!plan_field(planner, use, within, field, worth)) continue;
        into->child_count++;
        into->width += field->width;
        extras -= use->count;
    }
    worth->gain -= (double)(extras * (place.path_len + EXTRA_PUNCTUATION));
    return into->width > 0;
}

static void list_columns(Arena *arena, const Field *parent, Records *records) {
    for (const Field *field = parent->children; field < parent->children + parent->child_count; field++) {
        if (field->child_count) {
            list_columns(arena, field, records);
        } else {
            vec_push(arena, &records->columns, field);
        }
    }
}

static uint32_t *cells_of(const Records *records, size_t row) { return records->cells + row * records->columns.count; }

/* One row on its way into the columns. */
typedef struct {
    Arena *arena;
    Records *records;
    size_t row;
    uint32_t *order; /* the columns filled so far */
    size_t filled;
    size_t placed_extras; /* those before this have their positions */
    bool is_reordered;
} Filler;

/* A child of some field, and the first column that it covers. */
typedef struct {
    Field *field;
    size_t column;
} Cursor;

/* Moves `at` to the first child from there on that has this key and is still free. */
static bool seek_field(const Filler *filler, const Field *parent, const Json *key, Cursor *at) {
    for (; at->field < parent->children + parent->child_count; at->column += at->field++->width) {
        bool is_free = at->field->filled_in != filler->row + 1;
        if (is_free && str_equal(json_source(at->field->key), json_source(key))) return true;
    }
    return false;
}

static void place_extras(Filler *filler, size_t position) {
    Records *records = filler->records;
    for (; filler->placed_extras < records->extras.count; filler->placed_extras++) {
        records->extras.items[filler->placed_extras].position = position;
    }
}

static void fill_cell(Filler *filler, size_t column, const Json *value) {
    cells_of(filler->records, filler->row)[column] = (uint32_t)(value - filler->records->container);
    if (filler->filled && column < filler->order[filler->filled - 1]) filler->is_reordered = true;
    filler->order[filler->filled++] = (uint32_t)column;
    place_extras(filler, column);
}

/* `column` is the first that `parent` covers. */
static void fill_cells(Filler *filler, const Field *parent, const Json *object, size_t column) {
    const Cursor first = {parent->children, column};
    Cursor next = first;
    MEMBER_EACH (member, object) {
        /* Most keys are in order, so the search starts after the last that was found. */
        Cursor at = next;
        bool found = seek_field(filler, parent, member.key, &at);
        if (!found) {
            at = first;
            found = seek_field(filler, parent, member.key, &at);
        }
        if (!found || (at.field->child_count && !is_record(member.value))) {
            Extra extra = {.parent = parent->key ? parent : NULL, .key = member.key};
            vec_push(filler->arena, &filler->records->extras, extra);
            continue;
        }
        at.field->filled_in = filler->row + 1;
        if (at.field->child_count) {
            fill_cells(filler, at.field, member.value, at.column);
        } else {
            fill_cell(filler, at.column, member.value);
        }
        next = (Cursor){at.field + 1, at.column + at.field->width};
    }
}

/* The row's next filled column after `column`; their number if there is none. */
static size_t next_filled(const Filler *filler, size_t column) {
    const uint32_t *cells = cells_of(filler->records, filler->row);
    size_t next = column + 1;
    while (next < filler->records->columns.count && !cells[next]) next++;
    return next;
}

static void note_order(const Filler *filler) {
    Records *records = filler->records;
    for (size_t i = 0; i < filler->filled; i++) {
        uint32_t column = filler->order[i];
        if (i && column == next_filled(filler, filler->order[i - 1])) {
            vec_last(&records->spans)->last = column;
        } else {
            vec_push(filler->arena, &records->spans, (ColumnSpan){column, column});
        }
    }
}

static void fill_rows(Arena *arena, const Field *top, bool in_order, Records *records) {
    uint32_t *order = ARENA_NEW(arena, uint32_t, top->width);
    records->rows = ARENA_NEW(arena, Row, records->row_count);
    if (!in_order) records->cells = ARENA_NEW(arena, uint32_t, records->row_count * top->width);
    MEMBER_EACH (member, records->container) {
        Row row = {.value = member.value,
                   .first_extra = (uint32_t)records->extras.count,
                   .first_span = (uint32_t)records->spans.count};
        if (!in_order && is_record(row.value)) {
            Filler filler = {arena, records, member.index, order, .placed_extras = row.first_extra};
            fill_cells(&filler, top, row.value, 0);
            place_extras(&filler, top->width);
            if (filler.is_reordered) note_order(&filler);
        }
        row.extra_count = (uint32_t)records->extras.count - row.first_extra;
        row.span_count = (uint32_t)records->spans.count - row.first_span;
        records->rows[member.index] = row;
    }
}

void records_fill_other_rows(Records *records) {
    size_t source = 0;
    while (!is_record(records->rows[source].value)) source++;
    for (size_t row = 0; records->cells && row < records->row_count; row++) {
        if (is_record(records->rows[row].value)) {
            source = row;
        } else {
            memcpy(cells_of(records, row), cells_of(records, source), records->columns.count * sizeof(uint32_t));
        }
    }
}

bool records_lay_out(Arena *arena, const Json *container, const RecordRules *rules, Records *out) {
    *out = (Records){.container = container, .row_count = json_count(container)};
    JsonList objects = {0};
    MEMBER_EACH (member, container) {
        if (!is_record(member.value)) continue;
        /* All the room at once: growing would leave its steps behind in the arena. */
        if (!objects.items) objects.items = ARENA_NEW(arena, const Json *, out->row_count);
        objects.items[objects.count++] = member.value;
    }
    if (objects.count < 2 || 2 * objects.count <= out->row_count) return false;
    size_t count_min = rules->exhaustive ? 1 : MAX(2, objects.count / COLUMN_ONE_ROW_IN);
    Planner planner = {arena, rules, objects.count, count_min};
    Field *top = ARENA_NEW(arena, Field, 1);
    Worth worth = {0};
    if (!plan_fields(&planner, &objects, (Place){.columns_max = rules->columns_max}, top, &worth)) return false;
    if (!rules->exhaustive && worth.gain <= TABLE_OVERHEAD) return false;
    if (100 * worth.filled < rules->filled_percent_min * out->row_count * top->width) return false;
    list_columns(arena, top, out);
    fill_rows(arena, top, objects.count == out->row_count && container[1].type == JSON_ROW, out);
    return true;
}
