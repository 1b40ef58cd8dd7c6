#include "hosts/shell.h"

#include "base/buf.h"
#include "base/text/text.h"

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

/* Where errors go changes nothing that a read prints when it works. */
static Str without_error_redirection(Str command) {
    static const char *const ENDINGS[] = {" 2>/dev/null", " 2> /dev/null", " 2>&1"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        if (str_ends(command, str_from(ENDINGS[i]))) return str_slice(command, 0, command.len - strlen(ENDINGS[i]));
    }
    return command;
}

/* Takes a leading "cd FOLDER &&" or "cd FOLDER;" off `command`. A mark inside quotes leaves them open, and so fails. */
static Str take_folder(Arena *arena, Str *command) {
    size_t both = str_find(*command, S("&&"));
    size_t end = MIN(both, str_find_char(*command, ';'));
    StrList words;
    if (end == STR_NONE || !shell_split(arena, str_slice(*command, 0, end), &words)) return S("");
    if (words.count != 2 || !str_is(words.items[0], "cd") || str_starts(words.items[1], S("-"))) return S("");
    *command = str_skip(*command, end + (end == both ? strlen("&&") : 1));
    return words.items[1];
}

/* The position of the first file, after the program and what leaves the data whole; 0 for any other command. */
static size_t find_files(const StrList *words, bool *reformats) {
    size_t at = 1;
    if (str_among(words->items[0], "cat /bin/cat /usr/bin/cat")) {
        return at + (at < words->count && str_is(words->items[at], "--"));
    }
    *reformats = str_among(words->items[0], "jq /usr/bin/jq");
    while (at < words->count && str_among(words->items[at], "-c -M -r")) at++;
    return *reformats && at < words->count && str_is(words->items[at], ".") ? at + 1 : 0;
}

FileRead shell_file_read(Arena *arena, Str command) {
    command = without_error_redirection(str_trim(command));
    FileRead read = {.folder = take_folder(arena, &command)};
    StrList words;
    if (!shell_split(arena, command, &words) || !words.count) return (FileRead){0};
    size_t first = find_files(&words, &read.reformats);
    if (!first || first == words.count) return (FileRead){0};
    for (size_t i = first; i < words.count; i++) {
        if (str_starts(words.items[i], S("-"))) return (FileRead){0};
        vec_push(arena, &read.paths, words.items[i]);
    }
    return read;
}

Str shell_quote(Arena *arena, Str word) {
    Buf quoted = {0};
    text_add_shell_word(&quoted, word);
    return buf_finish(&quoted, arena);
}
