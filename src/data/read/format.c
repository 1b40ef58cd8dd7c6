#include "data/read/format.h"

#include <stdlib.h>

#include "base/json/json.h"
#include "base/text/path.h"
#include "data/read/csv.h"

enum {
    LONGEST_ATOM = 8, /* bytes of an escape, a character or a word like false */
    TABLE_ROWS_SEEN = 50,
    TABLE_ROWS_MIN = 3,
};

static const struct {
    const char *name;
    const char *extensions;
    const char *kind_path; /* a name that kind_of_path knows */
} FORMATS[] = {
    [FORMAT_UNKNOWN] = {"", "", ""},
    [FORMAT_CSV] = {"csv", "csv", "a.csv"},
    [FORMAT_TSV] = {"tsv", "tsv", "a.tsv"},
    [FORMAT_JSON] = {"json", "json har geojson topojson", "a.json"},
    [FORMAT_JSON_LINES] = {"jsonl", "jsonl ndjson", "a.jsonl"},
    [FORMAT_JSON_VALUES] = {"jsonl", "", "a.jsonl"},
    [FORMAT_YAML] = {"yaml", "yaml yml", ""},
    [FORMAT_XLSX] = {"xlsx", "xlsx xlsm", ""},
};

/* Extensions that say nothing of what is inside. */
#define VAGUE_EXTENSIONS "txt dat data out tab psv"

const char *format_name(Format format) { return FORMATS[format].name; }

const Kind *format_kind(Format format) { return kind_of_path(str_from(FORMATS[format].kind_path)); }

bool format_is_gzip(Str start) { return str_starts(start, S("\x1F\x8B\x08")); }

static bool is_listed(Str extension, const char *list) {
    Str rest = str_from(list);
    for (Str word; str_next(&rest, ' ', &word);) {
        if (str_equal_caseless(extension, word)) return true;
    }
    return false;
}

static Str inner_extension(Str name) {
    if (is_listed(path_extension(name), "gz")) name = path_without_extension(name);
    return path_extension(name);
}

static Format format_of_extension(Str extension) {
    for (Format format = 0; format < COUNT_OF(FORMATS); format++) {
        if (is_listed(extension, FORMATS[format].extensions)) return format;
    }
    return FORMAT_UNKNOWN;
}

Format format_of_name(Str name) { return format_of_extension(inner_extension(name)); }

/* The JSON values at the start of a text. */
typedef struct {
    size_t count;     /* one that the end of the start cuts short is counted */
    bool is_indented; /* some value has several lines */
    bool shares_line; /* some value starts on the line where another ends */
    bool is_broken;   /* what follows them is not JSON */
} Values;

static bool has_line_break(Str text) {
    return str_find_char(text, '\n') != STR_NONE || str_find_char(text, '\r') != STR_NONE;
}

static Values scan_values(Str text, bool is_whole) {
    Values values = {0};
    JsonTape tape = {0};
    bool is_on_new_line = true;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        tape.count = 0;
        bool failed = json_scan(&tape, text, &at) != NULL;
        /* A log that is being written may end within its last line. */
        bool may_be_cut = !is_whole || values.count > 1;
        values.is_broken = failed && !(may_be_cut && at + LONGEST_ATOM >= text.len);
        if (values.is_broken) break;
        Str value = str_trim_end(str_slice(text, start, at));
        values.count++;
        values.is_indented |= has_line_break(value);
        values.shares_line |= !is_on_new_line;
        is_on_new_line = has_line_break(str_slice(text, start + value.len, at));
        if (failed) break;
    }
    free(tape.nodes);
    return values;
}

/* `named` is the form that the name promises, if any. */
static Format form_of_json(Values values, Format named) {
    if (values.count > 1) return values.is_indented || values.shares_line ? FORMAT_JSON_VALUES : FORMAT_JSON_LINES;
    return named == FORMAT_JSON_LINES && !values.is_indented ? FORMAT_JSON_LINES : FORMAT_JSON;
}

/* Prose has a space after its commas, code ends its lines with semicolons, a Markdown table starts with a bar, and a
 * log has a comma inside its time of day. */
static bool could_head_table(const CsvReader *reader) {
    const CsvCell *cells = reader->cells.items;
    size_t width = reader->cells.count;
    if (width < 2 || !cells[width - 1].text.len) return false;
    if (!cells[0].text.len) return reader->delimiter == ',';
    if (width == 2 && ascii_is_digit(cells[0].text.data[0])) return false;
    return cells[1].quoted || !str_starts(cells[1].text, S(" "));
}

static bool is_table(Str text, bool is_whole, char delimiter) {
    Arena scratch = {0};
    CsvReader reader = {.arena = &scratch, .text = text, .delimiter = delimiter};
    bool is_even = csv_next(&reader) && could_head_table(&reader);
    size_t width = reader.cells.count;
    size_t rows = 1;
    while (is_even && rows < TABLE_ROWS_SEEN) {
        bool found = csv_next(&reader);
        if (reader.cut_short && !is_whole) break;
        is_even = !reader.problem && (!reader.cells.count || reader.cells.count == width);
        if (!found) break;
        rows += reader.cells.count > 0;
    }
    arena_free(&scratch);
    return is_even && rows >= TABLE_ROWS_MIN;
}

/* "key:" or "key: value", perhaps indented or as a list's item. */
static bool is_yaml_member(Str line) {
    line = str_trim(line);
    if (str_starts(line, S("- "))) line = str_skip(line, 2);
    size_t at = 0;
    while (at < line.len && (ascii_is_alnum(line.data[at]) || line.data[at] == '_' || line.data[at] == '-')) at++;
    Str rest = str_skip(line, at);
    return at && (str_is(rest, ":") || str_starts(rest, S(": ")));
}

static bool is_yaml(Str text) {
    size_t members = 0;
    for (Str line; members < 2 && str_next_line(&text, &line);) {
        if (str_starts(line, S("%YAML"))) return true;
        if (!line.len || str_is(line, "---") || str_starts(line, S("#"))) continue;
        if (!is_yaml_member(line)) return false;
        members++;
    }
    return members == 2;
}

static Format format_of_plain_text(Str text, bool is_whole) {
    if (is_table(text, is_whole, '\t')) return FORMAT_TSV;
    if (is_table(text, is_whole, ',') || is_table(text, is_whole, ';') || is_table(text, is_whole, '|'))
        return FORMAT_CSV;
    return is_yaml(text) ? FORMAT_YAML : FORMAT_UNKNOWN;
}

Format format_detect(Str chosen, Str name, Str start, bool is_whole) {
    Format named = chosen.len ? format_of_extension(chosen) : format_of_name(name);
    if (named != FORMAT_UNKNOWN && named != FORMAT_JSON && named != FORMAT_JSON_LINES) return named;
    is_whole &= start.len <= FORMAT_START_BYTES;
    start = str_slice(start, str_starts(start, S("\uFEFF")) ? strlen("\uFEFF") : 0, FORMAT_START_BYTES);
    Str text = str_trim(start);
    if (named != FORMAT_UNKNOWN) return form_of_json(scan_values(text, is_whole), named);
    if (str_starts(start, S("PK\3\4"))) return str_contains(start, S("xl/")) ? FORMAT_XLSX : FORMAT_UNKNOWN;
    if (str_starts(text, S("{")) || str_starts(text, S("["))) {
        Values values = scan_values(text, is_whole);
        return values.is_broken ? FORMAT_UNKNOWN : form_of_json(values, named);
    }
    Str extension = inner_extension(name);
    bool is_vague = !extension.len || is_listed(extension, VAGUE_EXTENSIONS);
    return is_vague ? format_of_plain_text(start, is_whole) : FORMAT_UNKNOWN;
}
