#include "data/stream/xlsx_values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/json/json_writer.h"
#include "base/text/utf8.h"
#include "os/clock.h"

enum {
    DAY_MS = 86400000,
    DAY_SECONDS = 86400,
    DAYS_MAX = 2958466, /* the year 10000 */
    DAYS_FROM_1900_TO_1970 = 25569,
    DAYS_FROM_1904_TO_1970 = 24107,
    FALSE_LEAP_DAY = 60, /* spreadsheets count a 29 February 1900 */
    DATE_BYTES = 10,
    ESCAPE_BYTES = 7,
    HEX = 16,
};

/* Below it, a double holds every whole number. */
#define EXACT_WHOLE_MAX 9007199254740992.0

ShownAs xlsx_builtin_format(int64_t id) {
    /* Those from 27 to 36 and from 50 are East Asian. */
    static const struct {
        int first, last;
        ShownAs shown;
    } RANGES[] = {{14, 17, SHOWN_AS_DATE}, {18, 21, SHOWN_AS_TIME}, {22, 22, SHOWN_AS_MOMENT}, {27, 31, SHOWN_AS_DATE},
                  {32, 35, SHOWN_AS_TIME}, {36, 36, SHOWN_AS_DATE}, {45, 47, SHOWN_AS_TIME},   {50, 58, SHOWN_AS_DATE}};
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        if (id >= RANGES[i].first && id <= RANGES[i].last) return RANGES[i].shown;
    }
    return SHOWN_AS_NUMBER;
}

/* The bytes of the literal text, colour or locale that starts `code`; 0 when it starts with none. */
static size_t literal_length(Str code) {
    char first = code.data[0];
    if (first == '\\' || first == '_' || first == '*') return 2;
    if (first != '"' && first != '[') return 0;
    Str inside = str_skip(code, 1);
    inside = str_slice(inside, 0, str_find_char(inside, first == '"' ? '"' : ']'));
    bool is_elapsed_time = first == '[' && str_among(inside, "h hh H HH m mm s ss");
    return is_elapsed_time ? 0 : inside.len + 2;
}

ShownAs xlsx_custom_format(Str code) {
    bool has_date = false;
    bool has_time = false;
    bool has_month_or_minute = false;
    while (code.len && code.data[0] != ';') {
        char letter = ascii_lower(code.data[0]);
        has_date |= letter == 'd' || letter == 'y';
        has_time |= letter == 'h' || letter == 's' || str_starts(code, S("[m]")) || str_starts(code, S("[mm]"));
        has_month_or_minute |= letter == 'm';
        size_t literal = literal_length(code);
        code = str_skip(code, MAX(literal, 1));
    }
    if (has_time) return has_date ? SHOWN_AS_MOMENT : SHOWN_AS_TIME;
    return has_date || has_month_or_minute ? SHOWN_AS_DATE : SHOWN_AS_NUMBER;
}

/* The hours may pass 24, in a length of time. */
static void add_time(Buf *out, int64_t ms) {
    int64_t seconds = ms / 1000;
    buf_format(out, "%02" PRId64 ":%02d:%02d", seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60));
    if (ms % 1000) buf_format(out, ".%03d", (int)(ms % 1000));
}

bool xlsx_add_date(Buf *out, double days, ShownAs shown, bool counts_from_1904) {
    if (!(days >= 0 && days < DAYS_MAX)) return false;
    int64_t ms = llround(days * DAY_MS);
    if (shown == SHOWN_AS_TIME) {
        add_time(out, ms);
        return true;
    }
    int64_t day = ms / DAY_MS;
    if (!counts_from_1904 && day < FALSE_LEAP_DAY) day++;
    day -= counts_from_1904 ? DAYS_FROM_1904_TO_1970 : DAYS_FROM_1900_TO_1970;
    Arena scratch = {0};
    buf_add(out, str_slice(clock_date(&scratch, day * DAY_SECONDS, DATE_UTC_SECOND), 0, DATE_BYTES));
    arena_free(&scratch);
    if (shown == SHOWN_AS_DATE && !(ms % DAY_MS)) return true;
    buf_add_char(out, ' ');
    add_time(out, ms % DAY_MS);
    return true;
}

void xlsx_add_number(Buf *out, double value) {
    if (value == floor(value) && fabs(value) < EXACT_WHOLE_MAX) {
        buf_format(out, "%" PRId64, (int64_t)value);
    } else {
        json_put_real(&(JsonWriter){.out = out}, NULL, value);
    }
}

void xlsx_add_text(Buf *out, Str text) {
    for (size_t at; (at = str_find(text, S("_x"))) != STR_NONE;) {
        buf_add(out, str_slice(text, 0, at));
        text = str_skip(text, at);
        char digits[5] = {0};
        if (text.len >= ESCAPE_BYTES && text.data[ESCAPE_BYTES - 1] == '_') memcpy(digits, text.data + 2, 4);
        bool is_escape = strspn(digits, "0123456789abcdefABCDEF") == 4;
        uint32_t character = is_escape ? (uint32_t)strtoul(digits, NULL, HEX) : '_';
        utf8_add(out, character ? character : UTF8_REPLACEMENT);
        text = str_skip(text, is_escape ? ESCAPE_BYTES : 1);
    }
    buf_add(out, text);
}
