/* Lines of one file to be shown exactly, and the outline that stands for them when they are too many. */
#ifndef CODE_PASSAGE_H
#define CODE_PASSAGE_H

#include "code/corpus/node.h"
#include "code/pack/whole_file.h"

/* From `first` to `last`, both included. */
typedef struct {
    uint32_t first;
    uint32_t last;
} LineRange;

static inline size_t range_length(LineRange range) { return (size_t)range.last + 1 - range.first; }

typedef struct {
    WholeFile file;
    Node node; /* the definition or file that it is, if it is one and is indexed; else NO_NODE */
    LineRange range;
    uint32_t focus;  /* the line to keep when only a part fits */
    Str *lines;      /* those of the range, without line ends */
    bool *is_folded; /* by the same positions, after passage_fold_comments; else NULL */
} Passage;

static inline bool passages_share_file(const Passage *a, const Passage *b) {
    return whole_file_is(&a->file, b->file.corpus, b->file.path);
}

/* The range must lie within the file. An empty file has the range 1 to 0. */
Passage passage_of_range(WholeFile file, LineRange range);
/* With its decorators, and the comment above it. */
Passage passage_of_node(WholeFile file, Node node);
/* The innermost definition that holds the line. Between definitions, or in plain text, the lines round it. */
Passage passage_round_line(WholeFile file, uint32_t line);

/* Drops the comment above a definition, and marks each docstring and run of comments that is longer than a line. */
void passage_fold_comments(Passage *passage);

static inline bool passage_hides(const Passage *passage, uint32_t line) {
    return passage->is_folded && passage->is_folded[line - passage->range.first];
}

/* `count` of its lines: the first, or those round its focus if that lies farther down. */
LineRange passage_part(const Passage *passage, size_t count);
/* Appends those lines as they are, with one mark for each folded run. */
void passage_write(const Passage *passage, LineRange range, bool numbered, Buf *out);

typedef struct {
    Node node;
    size_t depth; /* 0 for what lies directly in the passage */
    size_t rank;  /* outer definitions have the lowest, and variables the highest */
} OutlineRow;

typedef VEC(OutlineRow) OutlineRows;

/* What a file or a type holds, in source order. Anything else has no rows. */
OutlineRows passage_outline(const Passage *passage);

#endif
