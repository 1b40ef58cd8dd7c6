#include <inttypes.h>

#include "base/json/json_writer.h"
#include "base/text/text.h"
#include "data/encodings/sidecar.h"
#include "data/preview/view.h"
#include "data/read/spelling.h"

/* After the tally overflows, only a value that is at least one in this many is worth calling common. */
enum { COMMON_ONE_IN = 50 };

static const char *const TYPE_NAMES[VALUE_TYPES] = {"object", "array", "string", "number", "boolean", "null", "empty"};

static int most_frequent_first(const void *a, const void *b) {
    const Tallied *left = a;
    const Tallied *right = b;
    return left->count != right->count ? COMPARE(right->count, left->count)
                                       : str_compare(clip_text(&left->text), clip_text(&right->text));
}

/* Fills `out` and returns how many are worth showing. */
static size_t common_values(const Stats *stats, size_t most, Tallied out[TALLY_SLOTS]) {
    memcpy(out, stats->tally, sizeof stats->tally);
    sort_items(out, stats->tallied, sizeof *out, most_frequent_first);
    /* A value that occurs once is worth showing only in a list of them all. */
    size_t least = stats->tallied <= most ? 1 : 2;
    if (stats->overflowed) least = MAX(2, stats->total / COMMON_ONE_IN);
    size_t count = 0;
    while (count < MIN(most, stats->tallied) && out[count].count >= least) count++;
    return count;
}

/* As JSON. What was cut ends in "…", and so is a string even if it was a number. */
static void add_value(Buf *out, const Clip *clip, ValueType type) {
    if (type != VALUE_STRING && !clip->is_cut) {
        buf_add(out, clip_text(clip));
        return;
    }
    spelling_add_string(out, clip_text(clip));
    if (!clip->is_cut) return;
    out->len--;
    buf_add_c(out, "…\"");
}

static void add_range(Buf *out, const Clip *low, const Clip *high, ValueType type) {
    buf_add_char(out, ' ');
    add_value(out, low, type);
    if (str_equal(clip_text(low), clip_text(high))) return;
    buf_add(out, S(" to "));
    add_value(out, high, type);
}

static bool starts_with_year(Str text) {
    int64_t year;
    return text.len > 4 && !ascii_is_digit(text.data[4]) && str_to_int(str_slice(text, 0, 4), &year);
}

/* The alphabetical range of words says little, so it goes first when room is short. That of 2024-01-31 says much, and
 * that of 31/01/2024 would pass for a span of time. */
static void add_string_range(Buf *out, const Stats *stats, bool terse) {
    Str first = clip_text(&stats->first_string);
    Str last = clip_text(&stats->last_string);
    bool is_telling = str_equal(first, last) || (starts_with_year(first) && starts_with_year(last));
    if (terse && !is_telling) return;
    add_range(out, &stats->first_string, &stats->last_string, VALUE_STRING);
    if (!is_telling && first.len && !ascii_is_alpha(first.data[0])) buf_add(out, S(" in text order"));
}

static void add_types(Buf *out, const Stats *stats, bool with_ranges, bool terse) {
    size_t shown = 0;
    for (ValueType type = 0; type < VALUE_TYPES; type++) {
        if (!stats->of_type[type]) continue;
        buf_format(out, "%s%s", shown++ ? ", " : "", TYPE_NAMES[type]);
        if (stats->of_type[type] < stats->total) buf_format(out, " (%zu)", stats->of_type[type]);
        if (type == VALUE_ARRAY) buf_format(out, " of %zu", stats->shortest_array);
        if (type == VALUE_ARRAY && stats->longest_array > stats->shortest_array)
            buf_format(out, " to %zu", stats->longest_array);
        if (!with_ranges) continue;
        if (type == VALUE_NUMBER) add_range(out, &stats->least_number.text, &stats->greatest_number.text, type);
        if (type == VALUE_STRING) add_string_range(out, stats, terse);
    }
    if (!shown) buf_add(out, S("no values"));
}

static void add_field(Buf *out, const ViewField *field, Detail detail) {
    const Stats *stats = &field->node->stats;
    Tallied common[TALLY_SLOTS];
    size_t values = stats->of_type[VALUE_BOOLEAN] ? MAX(detail.values, 2) : detail.values;
    size_t count = stats->total > 1 || stats->of_type[VALUE_BOOLEAN] ? common_values(stats, values, common) : 0;
    bool lists_all = count && count == stats->tallied && !stats->overflowed;
    text_add_one_line(out, field->path);
    buf_add(out, S(": "));
    add_types(out, stats, !lists_all, detail.terse);
    if (field->absent) buf_format(out, ", absent (%zu)", field->absent);
    if (values && !stats->overflowed && !lists_all && stats->tallied > 1)
        buf_format(out, "; %zu distinct", stats->tallied);
    const char *heading = lists_all ? "; all: " : "; common: ";
    for (size_t i = 0; i < count; i++) {
        buf_add_c(out, i ? ", " : heading);
        add_value(out, &common[i].text, common[i].type);
        buf_format(out, " (%zu%s)", common[i].count, stats->overflowed ? "+" : "");
    }
    buf_add_char(out, '\n');
}

/* The format as the user knows it, which for YAML and a sheet is not the one that was scanned. */
static const char *kind_name(const Scan *scan) {
    Format format = scan->source->file->format;
    return format_kind(format) ? scan->dialect.kind->name : format_name(format);
}

static void add_format(Buf *out, const Scan *scan) {
    const DataFile *file = scan->source->file;
    if (file->format == FORMAT_YAML) {
        buf_add(out, S("YAML"));
    } else if (file->format == FORMAT_XLSX) {
        buf_add(out, S("Sheet "));
        spelling_add_string(out, scan->source->sheet);
        if (scan->dialect.no_header) buf_add(out, S(" without a header"));
    } else {
        dialect_describe(&scan->dialect, out);
    }
    if (scan->decimal_comma) buf_add(out, S(" with decimal commas"));
    buf_format(out, ", %" PRIu64 " byte%s%s", file->size, plural(file->size), file->was_gzip ? " gzipped" : "");
}

static const char *unit_of(const Scan *scan) {
    Format format = scan->source->file->format;
    if (scan->source->path.steps.count) return "record";
    if (format == FORMAT_YAML && scan->dialect.kind->by_line) return "document";
    return format == FORMAT_JSON_VALUES ? "value" : scan->dialect.kind->unit;
}

static void add_other_sheets(Buf *out, const View *view, Detail detail) {
    if (!view->other_sheets.count) return;
    buf_add(out, S("Other sheets:"));
    for (size_t i = 0; i < MIN(view->other_sheets.count, detail.sheets); i++) {
        buf_add_c(out, i ? ", " : " ");
        spelling_add_string(out, view->other_sheets.items[i]);
    }
    buf_add_c(out, view->other_sheets.count > detail.sheets ? " …\n" : "\n");
}

static void add_label(Buf *out, const View *view) {
    const Scan *scan = view->scan;
    const Stats *root = &scan->shape.root->stats;
    buf_add(out, S(SIDECAR_MAGIC SIDECAR_VERSION " preview of "));
    text_add_one_line(out, view->name);
    buf_add(out, S(": LOSSY, a summary and not the data. For exact values, query the file.]\n"));
    add_format(out, scan);
    if (root->of_type[VALUE_OBJECT]) buf_add(out, S(", an object"));
    if (root->of_type[VALUE_ARRAY])
        buf_format(out, ", %zu %s%s", root->longest_array, unit_of(scan), plural(root->longest_array));
    if (scan->source->path.steps.count) {
        buf_add(out, S(" at "));
        text_add_one_line(out, scan->source->path.text);
    }
    if (scan->ragged_rows) buf_format(out, " (%zu not as wide as the header)", scan->ragged_rows);
    if (scan->torn_last_line) buf_add(out, S(" (and a last one that is cut short)"));
    if (scan->rows_above) buf_format(out, ", after %zu above the header", scan->rows_above);
    buf_add_char(out, '\n');
}

static size_t sample_count(const View *view, Detail detail) {
    return view->records ? MIN(detail.samples, view->records->samples.count) : 0;
}

static size_t sample_slot(const View *view, Detail detail, size_t i) {
    return i * view->records->samples.count / sample_count(view, detail);
}

/* A map is recognised only after its first keys, so its samples have no true index. */
static bool has_indexes(const View *view) { return str_ends(view->records_path, S("[]")); }

static void add_samples(Buf *out, const View *view, Detail detail) {
    if (!sample_count(view, detail)) return;
    const Samples *samples = &view->records->samples;
    buf_format(out, "## Samples: %zu of %zu", sample_count(view, detail), view->records->stats.total);
    if (!view->scan->dialect.delimiter) {
        buf_add(out, S(" at "));
        text_add_one_line(out, view->records_path);
    }
    buf_add_char(out, '\n');
    for (size_t i = 0; i < sample_count(view, detail); i++) {
        size_t slot = sample_slot(view, detail, i);
        if (has_indexes(view)) buf_format(out, "[%zu] ", samples->indexes[slot]);
        text_add_one_line(out, buf_str(&samples->texts[slot]));
        buf_add_char(out, '\n');
    }
}

/* Like the samples, its text gives way to the fields. */
static Str row_apart(const Buf *row, Detail detail) { return detail.samples ? buf_str(row) : S("…"); }

static void add_row_apart(Buf *out, const char *title, const Buf *row, Detail detail) {
    if (!row->len) return;
    buf_format(out, "%s, not counted: ", title);
    text_add_one_line(out, row_apart(row, detail));
    buf_add_char(out, '\n');
}

void view_write_text(const View *view, Detail detail, Buf *out) {
    add_label(out, view);
    add_other_sheets(out, view, detail);
    add_row_apart(out, "Units", &view->scan->units_row, detail);
    add_row_apart(out, "Last row", &view->scan->total_row, detail);
    if (view->fields.count) buf_add(out, S("## Fields\n"));
    for (size_t i = 0; i < view->fields.count; i++) {
        if (view->fields.items[i].rank < detail.fields) add_field(out, &view->fields.items[i], detail);
    }
    size_t left_out = view->fields.count - detail.fields;
    if (left_out) buf_format(out, "left out: %zu more field%s\n", left_out, plural(left_out));
    if (view->scan->shape.is_partial) buf_add(out, S("left out: fields too deep or too many to follow\n"));
    add_samples(out, view, detail);
    if (detail.query) buf_format(out, "## Query\n%.*s\n", STR_ARG(view->query));
}

static void put_value(JsonWriter *json, const char *key, const Clip *clip, ValueType type) {
    Buf text = {0};
    add_value(&text, clip, type);
    json_put_source(json, key, buf_str(&text));
    buf_free(&text);
}

static void put_ranges(JsonWriter *json, const Stats *stats) {
    if (stats->of_type[VALUE_NUMBER]) {
        put_value(json, "min", &stats->least_number.text, VALUE_NUMBER);
        put_value(json, "max", &stats->greatest_number.text, VALUE_NUMBER);
    }
    if (stats->of_type[VALUE_STRING]) {
        put_value(json, "min_string", &stats->first_string, VALUE_STRING);
        put_value(json, "max_string", &stats->last_string, VALUE_STRING);
    }
    if (stats->of_type[VALUE_ARRAY]) {
        json_put_size(json, "min_length", stats->shortest_array);
        json_put_size(json, "max_length", stats->longest_array);
    }
}

static void put_field(JsonWriter *json, const ViewField *field, size_t values) {
    const Stats *stats = &field->node->stats;
    Tallied common[TALLY_SLOTS];
    size_t count = common_values(stats, values, common);
    json_open_object(json, NULL);
    json_put_str(json, "path", field->path);
    json_open_object(json, "types");
    for (ValueType type = 0; type < VALUE_TYPES; type++) {
        if (stats->of_type[type]) json_put_size(json, TYPE_NAMES[type], stats->of_type[type]);
    }
    json_close_object(json);
    if (field->absent) json_put_size(json, "absent", field->absent);
    put_ranges(json, stats);
    if (stats->tallied && !stats->overflowed) json_put_size(json, "distinct", stats->tallied);
    if (count) json_open_array(json, "common");
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        put_value(json, "value", &common[i].text, common[i].type);
        json_put_size(json, stats->overflowed ? "at_least" : "count", common[i].count);
        json_close_object(json);
    }
    if (count) json_close_array(json);
    json_close_object(json);
}

static void put_place(JsonWriter *json, const View *view, Detail detail) {
    const Source *source = view->scan->source;
    json_put_str(json, "rows_path", source->path.steps.count ? source->path.text : view->records_path);
    if (source->sheet.len) json_put_str(json, "sheet", source->sheet);
    StrList others = view->other_sheets;
    others.count = MIN(others.count, detail.sheets);
    if (others.count) json_put_strs(json, "other_sheets", &others);
}

void view_write_json(const View *view, Detail detail, Buf *out) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_put_bool(&json, "lossless", false);
    json_put_str(&json, "name", view->name);
    json_put_c(&json, "kind", kind_name(view->scan));
    json_put_size(&json, "bytes", view->scan->source->file->size);
    json_put_size(&json, "rows",
                  view->records ? view->records->stats.total : view->scan->shape.root->stats.longest_array);
    put_place(&json, view, detail);
    json_put_bool(&json, "truncated", detail.fields < view->fields.count || view->scan->shape.is_partial);
    if (view->scan->torn_last_line) json_put_bool(&json, "torn_last_line", true);
    if (view->scan->dialect.no_header) json_put_bool(&json, "no_header", true);
    if (view->scan->decimal_comma) json_put_bool(&json, "decimal_comma", true);
    if (view->scan->units_row.len) json_put_str(&json, "units_row", row_apart(&view->scan->units_row, detail));
    if (view->scan->total_row.len) json_put_str(&json, "total_row", row_apart(&view->scan->total_row, detail));
    json_open_array(&json, "fields");
    for (size_t i = 0; i < view->fields.count; i++) {
        if (view->fields.items[i].rank < detail.fields) put_field(&json, &view->fields.items[i], detail.values);
    }
    json_close_array(&json);
    json_open_array(&json, "samples");
    for (size_t i = 0; i < sample_count(view, detail); i++) {
        json_put_str(&json, NULL, buf_str(&view->records->samples.texts[sample_slot(view, detail, i)]));
    }
    json_close_array(&json);
    if (detail.query) json_put_str(&json, "query", view->query);
    json_close_object(&json);
    buf_add_char(out, '\n');
}
