#include "hosts/shell.h"

#include "base/buf.h"

static bool is_plain(char c) { return ascii_is_alnum(c) || (uint8_t)c >= 0x80 || (c && strchr("_-./+,:@%", c)); }

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* Moves one character, escape or quoted run from `rest` to `word`. */
static bool take_piece(Str *rest, Buf *word) {
    char first = rest->data[0];
    Str after = str_skip(*rest, 1);
    if (first == '\'' || first == '"') {
        size_t end = str_find_char(after, first);
        if (end == STR_NONE) return false;
        for (size_t i = 0; first == '"' && i < end; i++) {
            if (strchr("$`\\!", after.data[i])) return false;
        }
        buf_add(word, str_slice(after, 0, end));
        *rest = str_skip(after, end + 1);
    } else if (first == '\\' && after.len && after.data[0] != '\n') {
        buf_add_char(word, after.data[0]);
        *rest = str_skip(after, 1);
    } else {
        buf_add_char(word, first);
        *rest = after;
        return is_plain(first);
    }
    return true;
}

bool shell_split(Arena *arena, Str command, StrList *words) {
    *words = (StrList){0};
    bool ok = true;
    for (Str rest = str_trim(command); ok && rest.len;) {
        Buf word = {0};
        while (ok && rest.len && !is_blank(rest.data[0])) ok = take_piece(&rest, &word);
        while (rest.len && is_blank(rest.data[0])) rest = str_skip(rest, 1);
        vec_push(arena, words, buf_finish(&word, arena));
    }
    return ok;
}

StrList shell_cat_files(Arena *arena, Str command) {
    StrList words;
    StrList files = {0};
    if (!shell_split(arena, command, &words) || !words.count || !str_among(words.items[0], "cat /bin/cat /usr/bin/cat"))
        return files;
    for (size_t i = 1; i < words.count; i++) {
        if (i == 1 && str_is(words.items[i], "--")) continue;
        if (str_starts(words.items[i], S("-"))) return (StrList){0};
        vec_push(arena, &files, words.items[i]);
    }
    return files;
}

Str shell_quote(Arena *arena, Str word) {
    Buf quoted = {0};
    bool plain = word.len > 0;
    buf_add_char(&quoted, '\'');
    for (size_t i = 0; i < word.len; i++) {
        plain = plain && is_plain(word.data[i]);
        buf_add(&quoted, word.data[i] == '\'' ? S("'\\''") : str_slice(word, i, i + 1));
    }
    buf_add_char(&quoted, '\'');
    Str result = buf_finish(&quoted, arena);
    return plain ? word : result;
}
