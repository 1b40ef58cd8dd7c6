#include "front/cli/terminal.h"

#include <stdio.h>

#include "base/text/text.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"

enum { FIRST_DRAW_MS = 150, REDRAW_MS = 60, BAR_WIDTH = 24 };

#define ERASE_LINE "\r\033[K"
#define HEADING "\033[1;36m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

static bool is_dumb(void) { return str_is(env_get(ENV_TERM), "dumb"); }

void terminal_clear_progress(ProgressBar *bar) {
    if (bar->drawn) fputs(ERASE_LINE, stderr);
    bar->drawn = false;
}

static void draw_progress(void *context, const char *stage, size_t done, size_t total) {
    static const char FILL[BAR_WIDTH + 1] = "========================";
    ProgressBar *bar = context;
    if (done >= total) {
        terminal_clear_progress(bar);
        return;
    }
    int64_t now = clock_steady_ns();
    if (now < bar->next_draw_ns) return;
    bar->next_draw_ns = now + REDRAW_MS * NS_PER_MS;
    bar->drawn = true;
    fprintf(stderr, ERASE_LINE "%s [%-*.*s] %zu/%zu", stage, BAR_WIDTH, (int)(done * BAR_WIDTH / total), FILL, done,
            total);
}

const Progress *terminal_progress(ProgressBar *bar) {
    *bar = (ProgressBar){.progress = {.report = draw_progress, .context = bar},
                         .next_draw_ns = clock_steady_ns() + FIRST_DRAW_MS * NS_PER_MS};
    return file_is_terminal(STANDARD_ERROR) && !is_dumb() ? &bar->progress : NULL;
}

static void add_styled(Buf *out, const char *style, Str text) {
    if (!text.len) return;
    buf_add_c(out, style);
    text_add_printable(out, text);
    buf_add_c(out, PLAIN);
}

void terminal_render(Buf *out, Str text, bool styled) {
    bool colour = styled && !env_get(ENV_NO_COLOR).len && !is_dumb();
    bool under_heading = false;
    bool ends_line = str_ends(text, S("\n"));
    for (Str line; str_next_line(&text, &line);) {
        size_t marked = 0;
        if (colour && str_starts(line, S("## "))) {
            under_heading = true;
            marked = line.len;
            add_styled(out, HEADING, line);
        } else if (under_heading) {
            while (marked < line.len && ascii_is_digit(line.data[marked])) marked++;
            add_styled(out, DIM, str_slice(line, 0, marked));
        }
        text_add_printable(out, str_skip(line, marked));
        if (text.len || ends_line) buf_add_char(out, '\n');
    }
}
