/* Orders a hit's lines by how much they are worth showing, so that any number of them makes a good excerpt. */
#ifndef CODE_EXCERPT_H
#define CODE_EXCERPT_H

#include "code/search/ranking.h"

typedef struct {
    Node node;
    VEC(uint32_t) order; /* line numbers: the signature, the lines that match, then those round them */
    uint32_t best_line;  /* the one that matches best, or 0 */
    bool is_range;       /* it has the lines that the query gave, in their order, and no others */
    size_t signature_lines;
    size_t least_lines; /* the signature and the best match with its surroundings */
} Excerpt;

/* Leaves out the lines of `apart`, the nodes inside it that are shown by themselves. */
Excerpt excerpt_plan(const WordScores *words, const Hit *hit, const Nodes *apart);

typedef enum { DETAIL_NAME, DETAIL_SIGNATURE, DETAIL_EXCERPT, DETAIL_FULL } Detail;

/* Appends the best `count` lines in source order, each after its number, with "..." for each gap. */
Detail excerpt_write(const Excerpt *excerpt, size_t count, Buf *out);

/* Appends one line of source, printable, and cut with "…" past `limit` bytes. */
void excerpt_add_line(Buf *out, Str line, size_t limit);
/* Whether a pack shows this line exactly as it is. */
bool excerpt_keeps_line(Str line);

#endif
