/* The order in which a search's files, definitions and lines get room.
 *
 * The alternatives take turns, so a name with three matches is not buried by one with three thousand. Within each,
 * definitions come first, then the places where the rarer alternatives meet. */
#ifndef CODE_GREP_ORDER_H
#define CODE_GREP_ORDER_H

#include "code/grep/findings.h"

typedef VEC(FoundFile) FoundFiles;

/* How many things were ranked. The leading ones have the lowest ranks: they lie in the best kind of file that one of
 * their alternatives is found in, which is source unless it is only in tests, say. */
typedef struct {
    size_t opening; /* the first few of each alternative */
    size_t leading;
    size_t all;
} Ranks;

/* Each sets the `rank` of what it names, from 0. Call them in this order: the first before findings_read, the rest
 * after it. */
Ranks order_files(Arena *arena, const Tally *tally, FoundFiles *files);
Ranks order_places(Arena *arena, const Tally *tally, FoundFiles *files);
Ranks order_matches(Arena *arena, FoundFiles *files);
/* The lines round each match, in the order of the matches. Returns how many there are. */
size_t order_surroundings(Arena *arena, const FindingOptions *options, FoundFiles *files);

#endif
