#include "base/text/text.h"
#include "guidance/catalog/formats/ghost.h"

enum { EXAMPLE_LINES_MIN = 3, HEADING_MARKS_MAX = 6 };

static size_t run_of(Str line, char mark) {
    size_t count = 0;
    while (count < line.len && line.data[count] == mark) count++;
    return count;
}

/* Empty unless the line is a heading. */
static Str heading_title(Str line) {
    size_t marks = run_of(line, '#');
    bool is_heading = marks && marks <= HEADING_MARKS_MAX && marks < line.len && ascii_is_space(line.data[marks]);
    return is_heading ? str_trim(str_skip(line, marks)) : S("");
}

/* If `line` opens a fence that is closed in `rest`, takes the fence off `rest` and counts its lines. */
static bool take_fence(Str line, Str *rest, Fence *fence, size_t *lines) {
    Str marks = str_slice(line, 0, MAX(run_of(line, '`'), run_of(line, '~')));
    if (marks.len < FENCE_MARKS_MIN) return false;
    Str ahead = *rest;
    *lines = 0;
    for (Str inner; str_next_line(&ahead, &inner); ++*lines) {
        if (!str_equal(str_trim_end(inner), marks)) continue;
        Str content = {rest->data, (size_t)(inner.data - rest->data) - (*lines > 0)};
        *fence = (Fence){str_trim(str_skip(line, marks.len)), content};
        *rest = ahead;
        return true;
    }
    return false;
}

GhostBody ghost_body(Arena *arena, Str markdown) {
    GhostBody body = {0};
    Buf prose = {0};
    bool in_skeleton = false;
    for (Str line, before = markdown; str_next_line(&markdown, &line); before = markdown) {
        Fence fence;
        size_t lines;
        if (take_fence(line, &markdown, &fence, &lines)) {
            if (in_skeleton) vec_push(arena, &body.skeletons, fence);
            body.has_example |= !in_skeleton && lines >= EXAMPLE_LINES_MIN;
        } else if (heading_title(line).len) {
            in_skeleton = run_of(line, '#') == 2 && str_equal_caseless(heading_title(line), S("Skeleton"));
            body.has_skeleton |= in_skeleton;
        }
        if (!in_skeleton) buf_add(&prose, str_slice(before, 0, before.len - markdown.len));
    }
    body.prose = str_trim(buf_finish(&prose, arena));
    return body;
}

Str ghost_paragraph_under(Arena *arena, Str markdown, Str title) {
    Str line;
    while (str_next_line(&markdown, &line) && !str_equal_caseless(heading_title(line), title)) continue;
    Buf paragraph = {0};
    while (str_next_line(&markdown, &line) && !heading_title(line).len && (str_trim(line).len || !paragraph.len)) {
        if (str_trim(line).len) buf_format(&paragraph, "%.*s ", STR_ARG(line));
    }
    return text_squeeze(arena, buf_finish(&paragraph, arena));
}
