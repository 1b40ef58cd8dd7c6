#include "data/read/figures.h"

#include "data/read/spelling.h"

enum { GROUP_DIGITS = 3, FIGURE_BYTES_MAX = 64 };

static size_t count_digits(Str text) {
    size_t count = 0;
    while (count < text.len && ascii_is_digit(text.data[count])) count++;
    return count;
}

/* The bytes of the mark between thousands that starts `text`, or 0. */
static size_t group_mark(Str text, char decimal) {
    const Str marks[] = {decimal == ',' ? S(".") : S(","), S(" "), S("'"), S("\u00A0"), S("\u202F"), S("\u2019")};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (str_starts(text, marks[i])) return marks[i].len;
    }
    return 0;
}

/* The length of what was written, or 0. `out` has room for one byte more than `text`. */
static size_t respell(Str text, char decimal, char *out) {
    size_t len = 0;
    if (str_starts(text, S("-"))) out[len++] = '-';
    text = str_skip(text, len || str_starts(text, S("+")));
    size_t digits = count_digits(text);
    bool may_group = digits && digits <= GROUP_DIGITS && text.data[0] != '0';
    if (!digits && (!text.len || text.data[0] != decimal)) return 0;
    if (!digits) out[len++] = '0';
    for (size_t mark = 0;;) {
        memcpy(out + len, text.data + mark, digits);
        len += digits;
        text = str_skip(text, mark + digits);
        mark = may_group ? group_mark(text, decimal) : 0;
        digits = count_digits(str_skip(text, mark));
        if (!mark || digits != GROUP_DIGITS) break;
    }
    memcpy(out + len, text.data, text.len);
    if (text.len && text.data[0] == decimal) out[len] = '.';
    len += text.len;
    return spelling_is_literal((Str){out, len}) ? len : 0;
}

bool figures_read(Arena *arena, Str cell, bool decimal_comma, Str *number) {
    char spelled[FIGURE_BYTES_MAX + 1];
    *number = cell = str_trim(cell);
    if (!cell.len || ascii_is_alpha(cell.data[0])) return false;
    if (!decimal_comma && spelling_is_literal(cell)) return true;
    if (cell.len > FIGURE_BYTES_MAX) return false;
    size_t len = respell(cell, decimal_comma ? ',' : '.', spelled);
    if (len) *number = str_copy(arena, (Str){spelled, len});
    return len > 0;
}

char figures_decimal_mark(Str cell) {
    char spelled[FIGURE_BYTES_MAX + 1];
    if (cell.len > FIGURE_BYTES_MAX) return 0;
    size_t with_point = respell(cell, '.', spelled);
    size_t with_comma = respell(cell, ',', spelled);
    if (with_comma && !with_point) return ',';
    /* Either way, a point that does not part thousands is a decimal one. */
    return with_point && (!with_comma || memchr(spelled, '.', with_comma)) && str_find_char(cell, '.') != STR_NONE ? '.'
                                                                                                                   : 0;
}
