/* Places named in pasted text: the frames of a traceback, `file:line`, or a bare path. */
#ifndef CODE_LOCATIONS_H
#define CODE_LOCATIONS_H

#include "code/corpus/node.h"

typedef struct {
    Str written;       /* in the query */
    Str path;          /* with forward slashes; perhaps from another machine */
    uint32_t line;     /* or 0 */
    Str function;      /* what the frame says that it is in, or "" */
    uint32_t end_line; /* of "path:140-185"; else 0 */
} Location;

typedef VEC(Location) Locations;

/* Those with a line come first, the deepest frame at the front and warnings after errors. */
Locations locations_read(Arena *arena, Str text);

/* The node at a location, or NO_NODE when the place is in none of the corpora. When the frame's function is no longer
 * at its line, the function wins and `*line` becomes 0. */
Node location_find(const Corpora *corpora, const Location *location, uint32_t *line);
/* For a location that is a range: moves `*node` out until it holds all of it, and returns the range's last line in the
 * file. Otherwise returns 0. */
uint32_t location_widen(const Location *location, Node *node);

#endif
