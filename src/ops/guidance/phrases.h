/* How the guidance replies put things in words. A Str that is returned lives in `arena` and is still a user's text, for
 * the caller to escape. What is appended to a Buf has nothing left in it that could steer a terminal. */
#ifndef OPS_GUIDANCE_PHRASES_H
#define OPS_GUIDANCE_PHRASES_H

#include "guidance/bench/runs/run.h"

enum { DESCRIPTION_BYTES = 400 };

/* On one line, cut to about `bytes`. */
Str clipped(Arena *arena, Str text, size_t bytes);
/* On one line. */
void add_inline(Arena *arena, Buf *out, Str text);
/* With spaces after it, up to `width` characters. */
void add_padded(Buf *out, Str text, size_t width);
/* With commas between them. */
void add_ids(Buf *out, const StrList *ids);

/* A tally's entries, the largest first; and at most `limit` of them as "a (3), b (1)". */
MapEntry *tally_sorted(Arena *arena, const Map *tally);
void add_tally(Arena *arena, Buf *out, const Map *tally, size_t limit);

/* A score, right-aligned in `width`; and the trials of each status from `first` on, after `opening`. */
void add_score(Buf *out, double score, int width);
void add_counts(Buf *out, const size_t *counts, TrialStatus first, const char *opening);

/* A line, unless `warning` is empty. */
void add_warning(Arena *arena, Buf *out, Str warning);
/* A section, if there are any. */
void add_problems(Buf *out, const Catalog *catalog);

/* Its title, or else the start of its text; and "12. Its title". */
Str ask_name(Arena *arena, const Ask *ask);
Str numbered_ask(Arena *arena, const Ask *ask);
/* What an ask expects, and what its trials picked, with shares where they differ: "a, b (40%)". */
Str expected_of(Arena *arena, const Ask *ask);
Str picks_of(Arena *arena, const Run *run, size_t ask);
/* What the model had to go by. */
Str shown_of(Arena *arena, const Item *item);

/* What must be said with any verdict of that run's selector; or "". */
Str run_caveat(Arena *arena, const Run *run);

/* "run 3 (before)"; and one line with its size, its selector and that title. */
Str run_title(Arena *arena, const Run *run);
Str run_description(Arena *arena, const Run *run);

#endif
