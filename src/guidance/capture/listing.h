/* The menu in a host's request, and how it changes a catalog. Everything lives in the arena. */
#ifndef GUIDANCE_CAPTURE_LISTING_H
#define GUIDANCE_CAPTURE_LISTING_H

#include "guidance/capture/program.h"

typedef struct {
    const char *kind;
    Str line; /* whole; it may have several */
    Str label;
    Str shown;
} ListingEntry;

typedef VEC(ListingEntry) Listing;

/* Empty unless `request` holds the first of the `lists`. */
Listing listing_read(Arena *arena, const Json *request, const ListLayout *lists);

/* Gives the items the listing's order and lines, unlists the rest, and fills in the catalog's `capture`. */
void listing_apply(Arena *arena, const Listing *listing, Catalog *catalog);

#endif
