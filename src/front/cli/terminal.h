/* What only a person at a terminal sees: colour and progress. */
#ifndef FRONT_TERMINAL_H
#define FRONT_TERMINAL_H

#include "base/buf.h"
#include "base/progress.h"

typedef struct {
    Progress progress;
    int64_t next_draw_ns;
    bool drawn;
} ProgressBar;

/* A bar on standard error that appears only for slow work. NULL when standard error is no terminal. */
const Progress *terminal_progress(ProgressBar *bar);
/* Erases the bar if it is showing. */
void terminal_clear_progress(ProgressBar *bar);

/* Appends `text` with its control characters made visible. If `styled` and the user allows colour, "## " headings are
 * bold and the line numbers under them dim. */
void terminal_render(Buf *out, Str text, bool styled);

#endif
