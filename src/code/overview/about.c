/* What a project says that it is: its README's title, and its first prose or else the manifest's description. */
#include "base/text/path.h"
#include "base/text/text.h"
#include "code/overview/area.h"
#include "code/overview/manifests.h"

enum { README_LINES_READ = 60, PROSE_WORDS_LEAST = 5 };

/* What is left after the first `close`; all of `text` but its first byte when there is none. */
static Str after(Str text, char close) {
    size_t at = str_find_char(text, close);
    return str_skip(text, at == STR_NONE ? 1 : at + 1);
}

/* Without tags, images, link targets and emphasis. `*linked` is how many of the bytes kept are links' text. */
static Str plain_text(Arena *arena, Str text, size_t *linked) {
    Buf out = {0};
    bool in_link = false;
    *linked = 0;
    while (text.len) {
        char c = text.data[0];
        if (str_starts(text, S("![")) || str_starts(text, S("]["))) {
            in_link = in_link && c == '!';
            text = after(str_skip(text, 1), ']');
            if (str_starts(text, S("("))) text = after(text, ')');
            if (c == '!' && str_starts(text, S("["))) text = after(text, ']');
        } else if (str_starts(text, S("]("))) {
            in_link = false;
            text = after(text, ')');
        } else if (str_starts(text, S("&nbsp;")) || str_starts(text, S("&emsp;"))) {
            buf_add_char(&out, ' ');
            text = after(text, ';');
        } else if (c == '<') {
            in_link = str_starts(text, S("<a "));
            text = after(text, '>');
        } else {
            if (c == '[' || c == ']') in_link = c == '[';
            if (!strchr("[]*`", c)) buf_add_char(&out, c);
            *linked += in_link;
            text = str_skip(text, 1);
        }
    }
    return text_squeeze(arena, buf_finish(&out, arena));
}

static bool is_underline(Str line) { return str_starts(line, S("===")) || str_starts(line, S("---")); }

/* A list, a table, a quotation, code or a directive. */
static bool starts_other_block(Str line) {
    static const char *const STARTS[] = {"- ", "* ", "+ ", "1.", "|", ">", "```", ".. ", ":", "<!--"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        if (str_starts(line, str_from(STARTS[i]))) return true;
    }
    bool defines_link = str_starts(line, S("[")) && str_contains(line, S("]: "));
    return defines_link;
}

static Str prose_of(Arena *arena, const StrList *paragraph) {
    if (!paragraph->count || starts_other_block(paragraph->items[0])) return S("");
    size_t linked;
    Str text = plain_text(arena, str_join(arena, paragraph, " "), &linked);
    bool is_prose = str_count(text, ' ') + 1 >= PROSE_WORDS_LEAST && linked < text.len / 2;
    return is_prose ? text : S("");
}

typedef struct {
    Str title;
    Str prose;
} Opening;

/* Prose under any other heading is about installing, sponsors and the like. */
static bool introduces(Arena *arena, Str heading) {
    Str word = {0};
    str_next(&heading, ' ', &word);
    return str_among(str_lower(arena, word), "about overview introduction intro what description synopsis");
}

static Opening read_opening(Corpus *corpus, FileIndex readme) {
    Arena *arena = corpus->arena;
    Opening opening = {0};
    StrList paragraph = {0};
    for (uint32_t number = 1; number <= README_LINES_READ && !opening.prose.len; number++) {
        Str line = str_trim(corpus_line(corpus, readme, number));
        Str next = corpus_line(corpus, readme, number + 1);
        bool is_heading = str_starts(line, S("#")) || (line.len && is_underline(next));
        if (line.len && !is_heading && !is_underline(line)) {
            vec_push(arena, &paragraph, line);
            continue;
        }
        opening.prose = prose_of(arena, &paragraph);
        paragraph.count = 0;
        if (!is_heading) continue;
        size_t linked;
        Str heading = plain_text(arena, str_starts(line, S("#")) ? after(line, ' ') : line, &linked);
        bool is_top_level = number == 1 || str_starts(line, S("# ")) || str_starts(next, S("==="));
        if (introduces(arena, heading)) continue;
        if (opening.title.len || !is_top_level) break;
        opening.title = heading;
    }
    return opening;
}

Str overview_about(const Area *area) {
    Corpus *corpus = area->corpus;
    const Positions *own = &area->folders.items[0].own;
    Opening opening = {0};
    Str description = {0};
    for (size_t i = 0; i < own->count; i++) {
        const AreaFile *file = &area->files.items[own->items[i]];
        bool is_readme = str_equal_caseless(path_without_extension(path_name(file->path)), S("readme"));
        if (is_readme && !opening.title.len && !opening.prose.len) opening = read_opening(corpus, file->file);
        if (!description.len) description = text_squeeze(corpus->arena, manifest_read(corpus, file->file).description);
    }
    if (opening.prose.len) description = opening.prose;
    if (!description.len) return opening.title;
    if (!opening.title.len || str_starts(description, opening.title)) return description;
    return str_format(corpus->arena, "%.*s: %.*s", STR_ARG(opening.title), STR_ARG(description));
}
