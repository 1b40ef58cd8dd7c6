#include "code/graph/spellings.h"

#include "code/parse/expression.h"
#include "terms/words.h"

static bool follows_mark(Str line, size_t at) {
    return at && str_find_char(S(".>:#@\"'"), line.data[at - 1]) != STR_NONE;
}

static bool is_hyphenated(Str line, size_t start, size_t end) {
    bool goes_on = end + 1 < line.len && line.data[end] == '-' && ascii_is_alnum(line.data[end + 1]);
    return goes_on || (start > 1 && line.data[start - 1] == '-' && ascii_is_alnum(line.data[start - 2]));
}

WordsFound spellings_exact(Str line, Str name) {
    WordsFound found = {0};
    for (size_t from = 0, at; (at = str_find(str_skip(line, from), name)) != STR_NONE; from += at + name.len) {
        size_t start = from + at;
        size_t end = start + name.len;
        bool starts_word = !start || !is_name_byte(line.data[start - 1]) || line.data[start - 1] == '$';
        if (!starts_word || (end < line.len && is_name_byte(line.data[end]))) continue;
        found.count++;
        found.is_marked |= follows_mark(line, start);
        found.is_whole |= !is_hyphenated(line, start, end);
    }
    return found;
}

Str spellings_core(Str name) {
    Str rest = name;
    Str first;
    if (!words_next_part(&rest, &first) || !rest.len || !str_among(first, "get Get set Set is scope")) return name;
    bool is_laravels = rest.len > strlen("Attribute") && str_ends(rest, S("Attribute"));
    return is_laravels ? str_slice(rest, 0, rest.len - strlen("Attribute")) : rest;
}

static Str skip_separators(Str text) {
    while (text.len && (text.data[0] == '_' || text.data[0] == '-')) text = str_skip(text, 1);
    return text;
}

static bool have_same_letters(Str one, Str other) {
    for (;; one = str_skip(one, 1), other = str_skip(other, 1)) {
        one = skip_separators(one);
        other = skip_separators(other);
        if (!one.len || !other.len) return one.len == other.len;
        if (ascii_lower(one.data[0]) != ascii_lower(other.data[0])) return false;
    }
}

/* Takes the next run of a name's bytes and inner hyphens off `rest`. */
static bool next_word(Str *rest, Str *word) {
    while (rest->len && (!is_name_byte(rest->data[0]) || rest->data[0] == '$')) *rest = str_skip(*rest, 1);
    size_t end = 0;
    while (end < rest->len && (is_name_byte(rest->data[end]) || rest->data[end] == '-')) end++;
    *word = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end);
    return end > 0;
}

bool spellings_has_other(Str line, Str name) {
    Str core = spellings_core(name);
    for (Str word, rest = line; next_word(&rest, &word);) {
        if (str_equal(word, name)) continue;
        if (have_same_letters(word, name) || have_same_letters(spellings_core(word), name)) return true;
        if (have_same_letters(word, core) && follows_mark(line, (size_t)(word.data - line.data))) return true;
    }
    return false;
}
