#include "code/parse/windows.h"

/* A run of at most WINDOW_MAX lines stays with the file. A window ends at the best break between the two sizes. */
enum { WINDOW_MIN = 20, WINDOW_MAX = 50 };

enum { BLANK = -1, DEEP = 1000 };

/* Each line's indentation, or BLANK. */
static int *measure_indents(Arena *arena, Str text, uint32_t lines) {
    int *indents = ARENA_NEW(arena, int, lines + 2);
    Str line;
    for (uint32_t number = 1; number <= lines; number++) {
        if (!str_next_line(&text, &line)) line = S("");
        size_t indent = 0;
        while (indent < line.len && ascii_is_space(line.data[indent])) indent++;
        indents[number] = indent == line.len ? BLANK : (int)MIN(indent, DEEP);
    }
    return indents;
}

/* The best first line for the next window: after a blank line, and as far left as can be. */
static uint32_t find_break(const int *indents, uint32_t start) {
    uint32_t best = start + WINDOW_MAX;
    int best_cost = 2 * DEEP + 1;
    for (uint32_t line = start + WINDOW_MIN; line <= start + WINDOW_MAX; line++) {
        int cost = indents[line] + (indents[line - 1] == BLANK ? 0 : DEEP);
        if (indents[line] == BLANK || cost > best_cost) continue;
        best = line;
        best_cost = cost;
    }
    return best;
}

static void add_window(Arena *arena, Outline *outline, const int *indents, uint32_t start, uint32_t end) {
    while (start <= end && indents[start] == BLANK) start++;
    while (start <= end && indents[end] == BLANK) end--;
    if (start > end) return;
    Symbol window = {.kind = SYMBOL_WINDOW,
                     .first_line = start,
                     .start_line = start,
                     .name_line = start,
                     .body_line = start,
                     .end_line = end};
    vec_push(arena, &outline->symbols, window);
}

static void cut_run(Arena *arena, Outline *outline, const int *indents, uint32_t start, uint32_t end) {
    while (end - start + 1 > WINDOW_MAX) {
        uint32_t next = find_break(indents, start);
        add_window(arena, outline, indents, start, next - 1);
        start = next;
    }
    add_window(arena, outline, indents, start, end);
}

void windows_add(Arena *arena, Str text, Outline *outline) {
    uint32_t lines = outline->symbols.items[0].end_line;
    if (lines <= WINDOW_MAX) return;
    const uint32_t *owners = outline_line_owners(arena, outline);
    const int *indents = NULL;
    for (uint32_t start = 1; start <= lines; start++) {
        if (owners[start]) continue;
        uint32_t end = start;
        while (end < lines && !owners[end + 1]) end++;
        if (end - start + 1 > WINDOW_MAX) {
            if (!indents) indents = measure_indents(arena, text, lines);
            cut_run(arena, outline, indents, start, end);
        }
        start = end;
    }
}
