/* The n-gram filters of an index's files, stored so that a search reads little of them.
 *
 * A slab holds the filters of many files side by side, and is stored by rows. So asking all its files for one gram
 * reads one row. It is written once and never changed. A filter belongs to one version of a file, by its path and
 * stamp. A file that has none is simply read, so no state of the slabs can lose a match.
 *
 *     columns = { eight bytes of hash, of the path and stamp, one of the filter's width as a power of two }...
 */
#ifndef CODE_SLABS_H
#define CODE_SLABS_H

#include "base/buf.h"
#include "code/index/store.h"
#include "terms/need.h"

/* Where one file's filter lies in each row of its slab. */
typedef struct {
    uint32_t offset;
    uint32_t width;
} FilterPlace;

typedef struct {
    uint32_t id;
    uint32_t width; /* of a row */
    uint32_t first; /* the number of its first filter */
    uint32_t count;
} Slab;

typedef struct {
    VEC(Slab) all;       /* oldest first */
    FilterPlace *places; /* by a filter's number. Those of one slab follow one another. */
    size_t filters;
    uint32_t *filter_of; /* for each of the files that it was loaded for: the number of its filter, or NO_FILTER */
} Slabs;

#define NO_FILTER UINT32_MAX

/* The result lives in `arena`. Reports damage to the store. */
Slabs slabs_load(Store *store, Arena *arena, const FileRows *files);

/* Appends to a slab's `columns`. */
void slabs_describe_filter(const FileRow *file, size_t width, Buf *columns);

/* By a filter's number: whether its file may meet the need. */
const bool *slabs_sift(const Slabs *slabs, Store *store, Arena *arena, const Need *need);

#endif
