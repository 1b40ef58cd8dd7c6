/* A file as it is on disk, beside what the index knows of it. */
#ifndef CODE_WHOLE_FILE_H
#define CODE_WHOLE_FILE_H

#include "code/corpus/corpus.h"

typedef struct {
    Corpus *corpus;
    Str path;
    SkipReason skip; /* SKIP_SECRET too: then there is no text */
    Str text;
    bool is_plain; /* see Content */
    uint32_t line_count;
    FileIndex outlined; /* the indexed file whose outline fits `text`, or NO_FILE */
    FileIndex indexed;  /* the same, if the index's source is this very text: not so for a notebook */
} WholeFile;

static inline bool whole_file_is(const WholeFile *file, const Corpus *corpus, Str path) {
    return file->corpus == corpus && str_equal(file->path, path);
}

/* The text lives in `arena`. If the file has changed since it was indexed, the query is run again. */
WholeFile whole_file_read(Corpus *corpus, Arena *arena, Str path);

#endif
