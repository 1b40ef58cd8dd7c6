/* How much of an overview `map` shows, and the two ways to write that. */
#ifndef OPS_CODE_MAP_SHEET_H
#define OPS_CODE_MAP_SHEET_H

#include "code/overview/overview.h"
#include "code/pack/fit.h"
#include "ops/operation.h"

typedef struct {
    const Request *request;
    Corpus *corpus;
    Overview overview;
    size_t budget;

    size_t folders;
    size_t about_bytes;
    size_t languages;
    size_t signposts[SIGN_KINDS];
    size_t parts;
    size_t landmarks;
    size_t symbols; /* of each landmark */
} MapSheet;

/* These give what is shown, in the order of the tree and of the source. Release each with free(). */
FolderSummary *map_shown_parts(const MapSheet *sheet);
Landmark *map_shown_landmarks(const MapSheet *sheet);
Node *map_shown_symbols(const MapSheet *sheet, const Landmark *landmark, size_t *count);

/* Cut to `limit` bytes at the end of a word, with "…" after it. */
Str map_shortened(Arena *arena, Str text, size_t limit);

enum { MAP_NOTE_BYTES_MAX = 60 };

/* Each takes a MapSheet. */
ReplyWriter map_write_text, map_write_json;

#endif
