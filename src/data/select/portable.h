/* The safe, advanced and experimental tiers promise reports that context-compression's verifier accepts. It reads the
 * source for itself, so a file that it would read differently must be left alone in those tiers. */
#ifndef DATA_PORTABLE_H
#define DATA_PORTABLE_H

#include "data/read/document.h"

/* What that verifier would misread, to follow "a file with"; NULL when there is nothing. */
const char *portability_obstacle(const Document *document, Str name);

#endif
