#include "data/stream/cells.h"

#include <math.h>
#include <stdlib.h>

#include "data/read/figures.h"

enum {
    SAFE_WHOLE_DIGITS = 18,
    PHONE_DIGITS_MIN = 9,
    EXACT_DIGITS = 15,
    UNIT_BYTES_MAX = 4,
    SPECIAL_WORD_BYTES_MAX = 7
};

#define MINUS_SIGN S("\u2212")
#define NOT_AVAILABLE FIGURES_MISSING " #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL!"

static size_t count_digits(Str text) {
    size_t count = 0;
    while (count < text.len && ascii_is_digit(text.data[count])) count++;
    return count;
}

static bool is_code(Str text) {
    bool has_digit = false;
    bool has_letter = false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        if (!ascii_is_alnum(c) && c != '-' && c != '_') return false;
        has_digit |= ascii_is_digit(c);
        has_letter |= ascii_is_alpha(c);
    }
    return has_digit && has_letter;
}

CellSort cell_sort_of_text(Str cell) {
    cell = str_trim(cell);
    if (!cell.len) return CELL_BLANK;
    if (cell.len <= SPECIAL_WORD_BYTES_MAX) {
        if (str_equal_caseless(cell, S("true")) || str_equal_caseless(cell, S("false"))) return CELL_BOOLEAN;
        if (str_among(cell, NOT_AVAILABLE)) return CELL_NOT_AVAILABLE;
    }
    bool is_padded_with_zeros = cell.len > 1 && cell.data[0] == '0' && count_digits(cell) == cell.len;
    return is_code(cell) || is_padded_with_zeros ? CELL_CODE : CELL_WORDS;
}

static CellSort sort_of_number(Str cell, Str number) {
    Str unsigned_part = str_skip(number, number.data[0] == '-');
    Str rest = str_skip(unsigned_part, count_digits(unsigned_part));
    int64_t whole;
    if (!rest.len) {
        bool is_phone = cell.data[0] == '+' && number.len >= PHONE_DIGITS_MIN;
        return is_phone || !str_to_int(number, &whole) ? CELL_CODE : CELL_WHOLE;
    }
    /* Programs write a point or the exponent's sign. */
    bool is_bare_power = rest.data[0] != '.' && ascii_is_digit(rest.data[1]);
    if (!is_bare_power) return CELL_FRACTION;
    return isfinite(number_value(number)) ? CELL_POWER : CELL_CODE;
}

/* A typeset minus, or an accountant's (29.10) or 29.10-. Those two need a fraction, or (1) would pass for one. */
static bool read_other_negative(Arena *arena, Str cell, bool decimal_comma, Str *number) {
    Str figures;
    cell = str_trim(cell);
    if (str_starts(cell, MINUS_SIGN)) {
        figures = str_skip(cell, MINUS_SIGN.len);
    } else if (str_ends(cell, S("-")) || (str_starts(cell, S("(")) && str_ends(cell, S(")")))) {
        figures = str_slice(cell, str_ends(cell, S(")")), cell.len - 1);
        if (str_find_char(figures, decimal_comma ? ',' : '.') == STR_NONE) return false;
    } else {
        return false;
    }
    return figures_read(arena, str_format(arena, "-%.*s", STR_ARG(figures)), decimal_comma, number);
}

CellSort cell_sort(Arena *arena, Str cell, bool decimal_comma, Str *number) {
    *number = cell;
    if (cell.len && cell.len <= SAFE_WHOLE_DIGITS && count_digits(cell) == cell.len)
        return cell.len > 1 && cell.data[0] == '0' ? CELL_CODE : CELL_WHOLE;
    if (cell.len && ascii_is_alpha(cell.data[0])) return cell_sort_of_text(cell);
    if (!figures_read(arena, cell, decimal_comma, number) && !read_other_negative(arena, cell, decimal_comma, number))
        return cell_sort_of_text(cell);
    return sort_of_number(str_trim(cell), *number);
}

bool cell_read_amount(Arena *arena, Str cell, bool decimal_comma, Str *number) {
    if (figures_read(arena, cell, decimal_comma, number)) return true;
    cell = str_trim(cell);
    size_t start = 0;
    size_t end = cell.len;
    while (start < end && !ascii_is_digit(cell.data[start])) start++;
    while (end > start && !ascii_is_digit(cell.data[end - 1])) end--;
    Str before = str_slice(cell, 0, start);
    if (start == end || before.len > UNIT_BYTES_MAX + 1 || cell.len - end > UNIT_BYTES_MAX + 1) return false;
    /* Accountants write what is owed in brackets. */
    bool is_negative = str_find_char(before, '-') != STR_NONE || str_find_char(before, '(') != STR_NONE ||
                       str_contains(before, MINUS_SIGN) || str_is(str_skip(cell, end), "-");
    if (str_ends(before, decimal_comma ? S(",") : S("."))) start--;
    while (start + 1 < end && cell.data[start] == '0' && ascii_is_digit(cell.data[start + 1])) start++;
    Str figures = str_format(arena, "%s%.*s", is_negative ? "-" : "", STR_ARG(str_slice(cell, start, end)));
    return figures_read(arena, figures, decimal_comma, number);
}

static double parse_slowly(Str number) {
    Arena scratch = {0};
    double value = strtod(str_c(&scratch, number), NULL);
    arena_free(&scratch);
    return value;
}

/* A double holds 15 digits and their power of ten exactly, so one division rounds rightly. */
double number_value(Str number) {
    bool negative = number.data[0] == '-';
    int64_t digits = 0;
    int64_t scale = 0;
    if (number.len - negative > EXACT_DIGITS) return parse_slowly(number);
    for (size_t i = negative; i < number.len; i++) {
        if (number.data[i] == '.') {
            scale = 1;
        } else if (ascii_is_digit(number.data[i])) {
            digits = digits * 10 + (number.data[i] - '0');
            scale *= 10;
        } else {
            return parse_slowly(number);
        }
    }
    double value = (double)digits / (double)MAX(scale, 1);
    return negative ? -value : value;
}

bool census_shows_codes(const Census *census) {
    const size_t *count = census->of_sort;
    /* Among measurements, a stray "5kg" does not make codes of the rest. */
    if (count[CELL_CODE]) return count[CELL_CODE] >= count[CELL_FRACTION];
    return count[CELL_POWER] && !count[CELL_WHOLE] && !count[CELL_FRACTION];
}
