#include "code/search/query/noise.h"

#include "base/buf.h"

/* What runtimes print round every error. */
static const char *const BOILERPLATE[] = {
    "Traceback (most recent call last)", "During handling of the above exception, another exception occurred",
    "The above exception was the direct cause of the following exception", "Exception in thread"};

Str noise_without_colour(Arena *arena, Str text) {
    Buf out = {0};
    for (size_t at = str_find(text, S("\033[")); at != STR_NONE; at = str_find(text, S("\033["))) {
        buf_add(&out, str_slice(text, 0, at));
        at += strlen("\033[");
        while (at < text.len && (ascii_is_digit(text.data[at]) || text.data[at] == ';')) at++;
        /* One letter ends the code. */
        text = str_skip(text, at + 1);
    }
    buf_add(&out, text);
    return buf_finish(&out, arena);
}

static void blank_phrase(char *copy, Str text, Str phrase) {
    size_t at = 0;
    for (size_t found = str_find(text, phrase); found != STR_NONE; found = str_find(str_skip(text, at), phrase)) {
        memset(copy + at + found, ' ', phrase.len);
        at += found + phrase.len;
    }
}

/* The length of the folders of an absolute path to a file, with any quote before them; 0 for any other word. */
static size_t length_of_folders(Str word) {
    bool has_drive = str_contains(word, S(":\\"));
    if (has_drive) return str_find_last(word, '\\');

    Str bare = word;
    while (bare.len && strchr("\"'(<", bare.data[0])) bare = str_skip(bare, 1);
    if (!str_starts(bare, S("/"))) return 0;
    size_t last_slash = str_find_last(word, '/');
    /* Without an extension it may be a route, such as /api/send. */
    bool has_extension = str_find_char(str_skip(word, last_slash), '.') != STR_NONE;
    return has_extension ? last_slash : 0;
}

static size_t length_of_noise(Str word, bool keeps_addresses) {
    size_t folders = length_of_folders(word);
    size_t scheme = str_find(word, S("://"));
    if (scheme == STR_NONE) return folders;
    return keeps_addresses ? MAX(scheme, folders) : word.len;
}

Str noise_blanked(Arena *arena, Str text, bool keeps_addresses) {
    char *copy = memcpy(arena_bytes(arena, text.len), text.data, text.len);
    for (size_t i = 0; i < COUNT_OF(BOILERPLATE); i++) blank_phrase(copy, text, str_from(BOILERPLATE[i]));
    for (size_t start = 0; start < text.len;) {
        size_t end = start;
        while (end < text.len && !ascii_is_space(text.data[end])) end++;
        memset(copy + start, ' ', length_of_noise(str_slice(text, start, end), keeps_addresses));
        start = end + 1;
    }
    return (Str){copy, text.len};
}
