#include "data/stream/sql_name.h"

#include <sqlite3.h>

#include "data/read/csv.h"

void sql_add_quoted_name(Buf *out, Str name) { csv_add_cell(out, name, ',', true); }

static bool is_word(Str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (!ascii_is_alnum(text.data[i]) && text.data[i] != '_') return false;
    }
    return text.len && !ascii_is_digit(text.data[0]);
}

static bool needs_quotes(Str name) {
    if (is_word(name)) return sqlite3_keyword_check(name.data, (int)name.len);
    /* A first part of "data" could as well be the table. */
    if (str_equal_caseless(str_slice(name, 0, strlen("data.")), S("data.")) || str_ends(name, S("."))) return true;
    Str rest = name;
    for (Str part; str_next(&rest, '.', &part);) {
        if (!is_word(part)) return true;
    }
    return !name.len;
}

void sql_add_name(Buf *out, Str name) {
    if (needs_quotes(name)) {
        sql_add_quoted_name(out, name);
    } else {
        buf_add(out, name);
    }
}
