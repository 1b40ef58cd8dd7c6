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

/* `column` is the first that `parent` covers. Members are matched in order, so that the order survives. */
static void fill_cells(Arena *arena, const Field *parent, const Json *object, size_t column, uint32_t *cells,
                       Records *records) {
    const Field *end = parent->children + parent->child_count;
    const Field *next = parent->children;
    MEMBER_EACH (member, object) {
        const Json *key = member.key;
        const Field *field = next;
        size_t at = column;
        while (field < end && !str_equal(json_source(field->key), json_source(key))) at += field++->width;
        if (field == end || (field->child_count && !is_record(member.value))) {
            vec_push(arena, &records->extras, (Extra){parent->key ? parent : NULL, key, column});
            continue;
        }
        if (field->child_count) {
            fill_cells(arena, field, member.value, at, cells, records);
        } else {
            cells[at] = (uint32_t)(member.value - records->container);
        }
        next = field + 1;
        column = at + field->width;
    }
}

static uint32_t *cells_of(const Records *records, size_t row) { return records->cells + row * records->columns.count; }

static void fill_rows(Arena *arena, const Field *top, bool in_order, Records *records) {
    records->rows = ARENA_NEW(arena, Row, records->row_count);
    if (!in_order) records->cells = ARENA_NEW(arena, uint32_t, records->row_count * top->width);
    MEMBER_EACH (member, records->container) {
        Row row = {.value = member.value, .first_extra = (uint32_t)records->extras.count};
        if (!in_order && is_record(row.value)) {
            fill_cells(arena, top, row.value, 0, cells_of(records, member.index), records);
        }
        row.extra_count = (uint32_t)records->extras.count - row.first_extra;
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
