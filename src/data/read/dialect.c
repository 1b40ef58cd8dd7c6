#include "data/read/dialect.h"

#include <stdlib.h>

#include "base/json/json.h"
#include "base/text/path.h"

#define CONCATENATED "-like concatenated values"
#define IN_UTF16 " in UTF-16"
#define IN_WINDOWS_1252 " in Windows-1252"
#define SPLIT_BY " split by "
#define TAB_WORD "tab"
#define QUOTED_EMPTIES " with \"\" cells"
#define LITERAL_QUOTES " with literal quotes"
#define NO_HEADER " without a header"

enum { CSV, JSON, JSON_LINES, TSV };

const Kind KINDS[] = {
    [CSV] = {.name = "csv", .title = "CSV", .unit = "row", .delimiter = ','},
    [JSON] = {.name = "json", .title = "JSON", .unit = "item"},
    [JSON_LINES] = {.name = "jsonl", .alias = "ndjson", .title = "JSONL", .unit = "line", .by_line = true},
    [TSV] = {.name = "tsv", .title = "TSV", .unit = "row", .delimiter = '\t'},
    {0},
};

const Kind *kind_of_path(Str path) {
    Str extension = path_extension(path);
    for (const Kind *kind = KINDS; kind->name; kind++) {
        if (str_equal_caseless(extension, str_from(kind->name))) return kind;
        if (kind->alias && str_equal_caseless(extension, str_from(kind->alias))) return kind;
    }
    return NULL;
}

static bool opens_container(Str text) { return str_starts(text, S("{")) || str_starts(text, S("[")); }

static bool is_one_value(Str line) {
    JsonTape tape = {0};
    size_t at = 0;
    bool whole = !json_scan(&tape, line, &at) && at == line.len;
    free(tape.nodes);
    return whole;
}

const Kind *kind_of_text(const Kind *named, Str text) {
    if (named->delimiter) return named;
    Str rest = str_trim(text);
    Str first = S("");
    str_next_line(&rest, &first);
    if (named->by_line) return str_among(str_trim(first), "[ {") ? &KINDS[JSON] : named;
    return opens_container(first) && opens_container(str_trim(rest)) && is_one_value(first) ? &KINDS[JSON_LINES]
                                                                                            : named;
}

void dialect_describe(const Dialect *dialect, Buf *out) {
    buf_add_c(out, dialect->kind->title);
    if (dialect->concatenated) buf_add(out, S(CONCATENATED));
    if (dialect->utf16) buf_add(out, S(IN_UTF16));
    if (dialect->windows_1252) buf_add(out, S(IN_WINDOWS_1252));
    if (dialect->delimiter != dialect->kind->delimiter) {
        buf_add(out, S(SPLIT_BY));
        buf_add(out, dialect->delimiter == '\t' ? S(TAB_WORD) : (Str){&dialect->delimiter, 1});
    }
    if (dialect->quoted_empties) buf_add(out, S(QUOTED_EMPTIES));
    if (dialect->literal_quotes) buf_add(out, S(LITERAL_QUOTES));
    if (dialect->no_header) buf_add(out, S(NO_HEADER));
}

static bool take(Str *text, Str words) {
    if (!str_starts(*text, words)) return false;
    *text = str_skip(*text, words.len);
    return true;
}

static bool take_delimiter(Str *text, char *out) {
    for (const char *delimiter = DIALECT_DELIMITERS; *delimiter; delimiter++) {
        *out = *delimiter;
        if (take(text, *delimiter == '\t' ? S(TAB_WORD) : (Str){delimiter, 1})) return true;
    }
    return false;
}

bool dialect_read(Str text, Dialect *out) {
    Str title = str_slice(text, 0, 0);
    while (title.len < text.len && ascii_is_alnum(text.data[title.len])) title.len++;
    const Kind *kind = KINDS;
    while (kind->name && !str_is(title, kind->title)) kind++;
    if (!kind->name) return false;
    text = str_skip(text, title.len);
    *out = (Dialect){.kind = kind, .delimiter = kind->delimiter};
    out->concatenated = kind->by_line && take(&text, S(CONCATENATED));
    out->utf16 = take(&text, S(IN_UTF16));
    if (!kind->delimiter) return true;
    out->windows_1252 = take(&text, S(IN_WINDOWS_1252));
    if (take(&text, S(SPLIT_BY)) && !take_delimiter(&text, &out->delimiter)) return false;
    out->quoted_empties = take(&text, S(QUOTED_EMPTIES));
    out->literal_quotes = take(&text, S(LITERAL_QUOTES));
    out->no_header = take(&text, S(NO_HEADER));
    return true;
}
