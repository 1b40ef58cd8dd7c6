#include "code/parse/sections.h"

#include "base/text/utf8.h"

enum { TITLE_BYTES_MAX = 200, ATX_LEVELS = 6, INDENT_MAX = 3, FENCE_MIN = 3 };

typedef struct {
    Arena *arena;
    Str text;
    Outline *outline;
    uint32_t last_text_line;   /* where the open section ends so far */
    uint32_t text_line_before; /* and without that line, which may turn out to be a heading */
} Document;

static void note_line(Document *document, Str line, uint32_t number) {
    if (!str_trim(line).len) return;
    document->text_line_before = document->last_text_line;
    document->last_text_line = number;
}

static void close_section(Document *document, uint32_t before_line) {
    if (document->outline->symbols.count == 1) return;
    Symbol *open = vec_last(&document->outline->symbols);
    uint32_t end = document->last_text_line < before_line ? document->last_text_line : document->text_line_before;
    open->end_line = MAX(end, open->body_line);
}

static void open_section(Document *document, Str title, uint32_t line, uint32_t body_line) {
    title = utf8_truncate(str_trim(title), TITLE_BYTES_MAX);
    if (!title.len) return;
    close_section(document, line);
    uint32_t start = (uint32_t)(title.data - document->text.data);
    Symbol section = {.name = title,
                      .kind = SYMBOL_SECTION,
                      .first_line = line,
                      .start_line = line,
                      .name_line = line,
                      .body_line = body_line,
                      .signature = {start, start + (uint32_t)title.len}};
    vec_push(document->arena, &document->outline->symbols, section);
}

static size_t run_of(Str line, char c) {
    size_t count = 0;
    while (count < line.len && line.data[count] == c) count++;
    return count;
}

/* Whether the line is one of `marks`, repeated at least `least` times, and nothing else. */
static bool is_rule(Str line, const char *marks, size_t least) {
    line = str_trim_end(line);
    return line.len >= least && line.data[0] && strchr(marks, line.data[0]) && run_of(line, line.data[0]) == line.len;
}

static Str atx_title(Str line) {
    size_t level = run_of(line, '#');
    if (!level || level > ATX_LEVELS || level == line.len || !ascii_is_space(line.data[level])) return S("");
    Str title = str_trim(str_skip(line, level));
    size_t end = title.len;
    while (end && title.data[end - 1] == '#') end--;
    return end && ascii_is_space(title.data[end - 1]) ? str_slice(title, 0, end) : title;
}

/* The fence that is open after this line: empty outside a code block. */
static Str next_fence(Str fence, Str line) {
    line = str_trim(line);
    if (fence.len) return str_starts(line, fence) && run_of(line, fence.data[0]) == line.len ? S("") : fence;
    size_t len = MAX(run_of(line, '`'), run_of(line, '~'));
    bool inline_code = str_find_char(str_skip(line, len), '`') != STR_NONE;
    return len >= FENCE_MIN && !inline_code ? str_slice(line, 0, len) : S("");
}

void sections_from_markdown(Arena *arena, Str text, Outline *outline) {
    Document document = {.arena = arena, .text = text, .outline = outline};
    Str fence = S("");
    Str paragraph = S(""); /* the line above, if it is a whole paragraph so far */
    bool after_blank = true;
    uint32_t number = 0;
    for (Str line; str_next_line(&text, &line);) {
        number++;
        Str fence_before = fence;
        fence = number == 1 && str_is(str_trim_end(line), "---") ? S("---") : next_fence(fence, line);
        size_t indent = run_of(line, ' ');
        bool prose = !fence.len && !fence_before.len && indent <= INDENT_MAX;
        Str title = prose ? atx_title(str_skip(line, indent)) : S("");
        bool underline = prose && paragraph.len && is_rule(str_skip(line, indent), "=-", 2);
        if (title.len) open_section(&document, title, number, number);
        if (underline) open_section(&document, paragraph, number - 1, number);
        paragraph = prose && after_blank && !title.len && !underline ? str_trim(line) : S("");
        after_blank = !str_trim(line).len || title.len || underline;
        note_line(&document, line, number);
    }
    close_section(&document, number + 1);
}

void sections_from_rst(Arena *arena, Str text, Outline *outline) {
    static const char MARKS[] = "=-~^\"'`#*+.:_";
    Document document = {.arena = arena, .text = text, .outline = outline};
    Str above = S("");
    uint32_t number = 0;
    for (Str line; str_next_line(&text, &line); above = line) {
        number++;
        Str title = str_trim(above);
        if (title.len && !is_rule(title, MARKS, 1) && is_rule(line, MARKS, MAX(utf8_count(title), FENCE_MIN))) {
            open_section(&document, title, number - 1, number);
        }
        note_line(&document, line, number);
    }
    close_section(&document, number + 1);
}
