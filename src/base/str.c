#include "base/str.h"

#include <stdlib.h>

int str_compare(Str a, Str b) {
    size_t shared = MIN(a.len, b.len);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.len, b.len);
}

bool str_equal_caseless(Str a, Str b) {
    if (a.len != b.len) return false;
    for (size_t i = 0; i < a.len; i++) {
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i])) return false;
    }
    return true;
}

size_t str_shared_prefix(Str a, Str b) {
    size_t most = MIN(a.len, b.len);
    size_t len = 0;
    while (len + sizeof(uint64_t) <= most && memcmp(a.data + len, b.data + len, sizeof(uint64_t)) == 0)
        len += sizeof(uint64_t);
    while (len < most && a.data[len] == b.data[len]) len++;
    return len;
}

bool str_among(Str word, const char *words) {
    if (!words || !word.len) return false;
    for (const char *at = words; word.data[0] && (at = strchr(at, word.data[0])); at++) {
        if (at > words && at[-1] != ' ') continue;
        size_t len = 1;
        while (len < word.len && at[len] == word.data[len] && at[len] && at[len] != ' ') len++;
        if (len == word.len && (!at[len] || at[len] == ' ')) return true;
    }
    return false;
}

static size_t offset_of(Str s, const char *found) { return found ? (size_t)(found - s.data) : STR_NONE; }

size_t str_find(Str s, Str needle) {
    if (!needle.len) return 0;
    if (s.len < needle.len) return STR_NONE;
    size_t last = needle.len - 1;
    const char *end = s.data + s.len - last;
    for (const char *at = s.data; (at = memchr(at, needle.data[0], (size_t)(end - at))); at++) {
        if (at[last] == needle.data[last] && memcmp(at, needle.data, last) == 0) return offset_of(s, at);
    }
    return STR_NONE;
}

size_t str_find_char(Str s, char c) { return s.len ? offset_of(s, memchr(s.data, c, s.len)) : STR_NONE; }

size_t str_find_last(Str s, char c) {
    for (size_t at = s.len; at-- > 0;) {
        if (s.data[at] == c) return at;
    }
    return STR_NONE;
}

size_t str_count(Str s, char c) {
    size_t count = 0;
    for (size_t at; (at = str_find_char(s, c)) != STR_NONE; s = str_skip(s, at + 1)) count++;
    return count;
}

Str str_trim_end(Str s) {
    while (s.len && ascii_is_space(s.data[s.len - 1])) s.len--;
    return s;
}

Str str_trim(Str s) {
    size_t from = 0;
    while (from < s.len && ascii_is_space(s.data[from])) from++;
    return str_trim_end(str_skip(s, from));
}

bool str_next(Str *rest, char separator, Str *part) {
    if (!rest->len) return false;
    size_t at = str_find_char(*rest, separator);
    *part = str_slice(*rest, 0, at);
    *rest = str_skip(*rest, part->len + 1);
    return true;
}

bool str_next_line(Str *rest, Str *line) {
    if (!str_next(rest, '\n', line)) return false;
    if (str_ends(*line, S("\r"))) line->len--;
    return true;
}

bool str_is_hex(Str s) {
    for (size_t i = 0; i < s.len; i++) {
        if (!ascii_is_digit(s.data[i]) && (s.data[i] < 'a' || s.data[i] > 'f')) return false;
    }
    return true;
}

bool str_to_int(Str s, int64_t *out) {
    bool negative = str_starts(s, S("-"));
    if (negative || str_starts(s, S("+"))) s = str_skip(s, 1);
    if (!s.len) return false;
    int64_t value = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!ascii_is_digit(s.data[i])) return false;
        int digit = s.data[i] - '0';
        if (__builtin_mul_overflow(value, 10, &value)) return false;
        if (__builtin_add_overflow(value, negative ? -digit : digit, &value)) return false;
    }
    *out = value;
    return true;
}

Str str_copy(Arena *arena, Str s) {
    char *copy = arena_bytes(arena, s.len + 1);
    if (s.len) memcpy(copy, s.data, s.len);
    copy[s.len] = '\0';
    return (Str){copy, s.len};
}

Str str_lower(Arena *arena, Str s) {
    char *copy = arena_bytes(arena, s.len + 1);
    for (size_t i = 0; i < s.len; i++) copy[i] = ascii_lower(s.data[i]);
    copy[s.len] = '\0';
    return (Str){copy, s.len};
}

Str str_replace_char(Arena *arena, Str s, char from, char to) {
    char *copy = arena_bytes(arena, s.len + 1);
    for (size_t i = 0; i < s.len; i++) copy[i] = (char)(s.data[i] == from ? to : s.data[i]);
    copy[s.len] = '\0';
    return (Str){copy, s.len};
}

static int compare_strs(const void *a, const void *b) { return str_compare(*(const Str *)a, *(const Str *)b); }

void str_list_sort(StrList *list) { vec_sort(list, compare_strs); }

bool str_list_has(const StrList *list, Str s) {
    for (size_t i = 0; i < list->count; i++) {
        if (str_equal(list->items[i], s)) return true;
    }
    return false;
}

size_t str_distance(Str a, Str b) {
    size_t width = b.len + 1;
    size_t *rows = memory_zeroed(3 * width, sizeof *rows);
    for (size_t j = 0; j < width; j++) rows[j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        size_t *row = rows + i % 3 * width;
        const size_t *above = rows + (i + 2) % 3 * width;
        const size_t *two_above = rows + (i + 1) % 3 * width;
        char left = ascii_lower(a.data[i - 1]);
        row[0] = i;
        for (size_t j = 1; j < width; j++) {
            char right = ascii_lower(b.data[j - 1]);
            size_t gap = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(gap, above[j - 1] + (left != right));
            bool swapped = i > 1 && j > 1 && left == ascii_lower(b.data[j - 2]) && right == ascii_lower(a.data[i - 2]);
            if (swapped) row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    size_t distance = rows[a.len % 3 * width + b.len];
    free(rows);
    return distance;
}
