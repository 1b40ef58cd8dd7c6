#include "code/history/patch.h"

#include "base/buf.h"

enum { OCTAL_DIGITS = 3 };

/* Takes off `rest` what follows a backslash, as in C. */
static char take_escape(Str *rest) {
    size_t letter = str_find_char(S("abtnvfr"), rest->data[0]);
    size_t digits = 0;
    unsigned code = 0;
    while (digits < MIN(rest->len, OCTAL_DIGITS) && ascii_is_digit(rest->data[digits]))
        code = code * 8 + (unsigned)(rest->data[digits++] - '0');
    if (!digits) code = letter == STR_NONE ? (uint8_t)rest->data[0] : '\a' + (unsigned)letter;
    *rest = str_skip(*rest, MAX(digits, 1));
    return (char)code;
}

/* `names` is the same path twice, since renames are off. It is in quotes if it holds an unusual byte. An empty file has
 * no other line that names it. */
static Str read_path(Arena *arena, Str names) {
    Str path = str_slice(names, 0, names.len / 2);
    if (!str_starts(path, S("\""))) return path;
    Buf out = {0};
    for (Str rest = str_slice(path, 1, path.len - 1); rest.len;) {
        char c = rest.data[0];
        rest = str_skip(rest, 1);
        if (c == '\\' && rest.len) c = take_escape(&rest);
        buf_add_char(&out, c);
    }
    return buf_finish(&out, arena);
}

static bool read_number(Str text, uint32_t *out) {
    int64_t number;
    if (!str_to_int(text, &number) || number < 0 || number > UINT32_MAX) return false;
    *out = (uint32_t)number;
    return true;
}

/* "@@ -first,count +first,count @@", where a count of 1 is left out. */
static void add_hunk(Arena *arena, PatchFile *file, Str heading) {
    Str range = str_skip(heading, str_find_char(heading, '+'));
    range = str_slice(range, 1, str_find_char(range, ' '));
    Str first = S("");
    Hunk hunk = {.count = 1};
    str_next(&range, ',', &first);
    if (read_number(first, &hunk.first) && (!range.len || read_number(range, &hunk.count)))
        vec_push(arena, &file->hunks, hunk);
}

Patch patch_read(Arena *arena, Str text) {
    const Str start = S("diff --git ");
    Patch patch = {0};
    for (Str line; str_next(&text, '\n', &line);) {
        if (str_starts(line, start))
            vec_push(arena, &patch, (PatchFile){.path = read_path(arena, str_skip(line, start.len))});
        if (!patch.count) continue;
        PatchFile *file = vec_last(&patch);
        file->is_deleted |= str_starts(line, S("deleted file mode "));
        if (str_starts(line, S("@@ "))) add_hunk(arena, file, line);
        if (file->hunks.count && str_starts(line, S("-"))) vec_push(arena, &file->removed_lines, str_skip(line, 1));
    }
    return patch;
}
