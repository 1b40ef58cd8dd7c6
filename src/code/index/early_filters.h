/* Makes a first index's n-gram filters while its files are still being parsed.
 *
 * The parsers wait whenever the index is being written, which leaves a tenth of the processor idle. One thread, which
 * gives way to them where it can, takes up that time. Whatever it does not reach is left for slab_writer_finish. */
#ifndef CODE_EARLY_FILTERS_H
#define CODE_EARLY_FILTERS_H

#include "code/index/slab_writer.h"

typedef struct EarlyFilters EarlyFilters;

/* `writer` is used only inside the calls below, and so on the caller's thread. */
EarlyFilters *early_filters_start(SlabWriter *writer);
/* The row must stay in place and unchanged until the end. Never waits. */
void early_filters_offer(EarlyFilters *early, FileRow *file);
/* Gives the writer what has been made, and releases `early`. Takes NULL. */
void early_filters_end(EarlyFilters *early);

#endif
