/* What the readers of transcripts share. Results last for the line. */
#ifndef GUIDANCE_TRANSCRIPTS_LINES_H
#define GUIDANCE_TRANSCRIPTS_LINES_H

#include "guidance/replay/field.h"

static inline Str line_text(Transcript *transcript, const Json *object, const char *key) {
    return json_text(&transcript->scratch, json_get(object, key));
}

/* The text between the first `open` and the `close` after it; "" without both. */
static inline Str text_between(Str text, const char *open, const char *close) {
    size_t start = str_find(text, str_from(open));
    Str rest = start == STR_NONE ? S("") : str_skip(text, start + strlen(open));
    size_t end = str_find(rest, str_from(close));
    return str_slice(rest, 0, end == STR_NONE ? 0 : end);
}

static inline void note_folder(Transcript *transcript, const Json *object) {
    if (!transcript->folder.len)
        transcript->folder = str_copy(&transcript->arena, line_text(transcript, object, "cwd"));
}

#endif
