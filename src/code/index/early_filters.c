#include "code/index/early_filters.h"

#include <stdlib.h>

#include "os/thread.h"

enum { FILES_MIN = 256, FILES_MAX = 2048, BYTES_MAX = 2 << 20 };

/* One thread's work. Until that is joined, the others touch only the two flags. */
typedef struct {
    Str root;
    FileRow *files[FILES_MAX];
    size_t count;
    size_t made;
    Buf filters;
    size_t ends[FILES_MAX]; /* of each in `filters` */
    atomic_bool must_stop;
    atomic_bool has_stopped;
} Batch;

struct EarlyFilters {
    SlabWriter *writer;
    Arena arena;
    VEC(FileRow *) offered;
    size_t done;
    Thread *thread; /* NULL between batches */
    bool has_given_up;
    Batch batch;
};

EarlyFilters *early_filters_start(SlabWriter *writer) {
    EarlyFilters *early = memory_zeroed(1, sizeof *early);
    early->writer = writer;
    early->batch.root = writer->root;
    return early;
}

static void make_filters(void *context) {
    Batch *batch = context;
    thread_give_way();
    do {
        slabs_make_filter(batch->root, batch->files[batch->made], &batch->filters);
        batch->ends[batch->made++] = batch->filters.len;
    } while (batch->made < batch->count && batch->filters.len < BYTES_MAX && !atomic_load(&batch->must_stop));
    atomic_store(&batch->has_stopped, true);
}

static void start_batch(EarlyFilters *early) {
    Batch *batch = &early->batch;
    batch->count = MIN(early->offered.count - early->done, FILES_MAX);
    for (size_t i = 0; i < batch->count; i++) batch->files[i] = early->offered.items[early->done + i];
    batch->made = batch->filters.len = 0;
    atomic_store(&batch->has_stopped, false);
    early->thread = thread_start(make_filters, batch);
    early->has_given_up = !early->thread;
}

static void keep_batch(EarlyFilters *early) {
    const Batch *batch = &early->batch;
    thread_join(early->thread);
    early->thread = NULL;
    size_t start = 0;
    for (size_t i = 0; i < batch->made; i++) {
        slab_writer_add(early->writer, batch->files[i], str_slice(buf_str(&batch->filters), start, batch->ends[i]));
        start = batch->ends[i];
    }
    early->done += batch->made;
}

void early_filters_offer(EarlyFilters *early, FileRow *file) {
    if (early->has_given_up) return;
    /* A skipped file may be huge, so it waits until the parsers have given back their memory. */
    if (!file->skip && slabs_want_filter(file)) vec_push(&early->arena, &early->offered, file);
    if (early->thread && atomic_load(&early->batch.has_stopped)) keep_batch(early);
    if (!early->thread && early->offered.count - early->done >= FILES_MIN) start_batch(early);
}

void early_filters_end(EarlyFilters *early) {
    if (!early) return;
    atomic_store(&early->batch.must_stop, true);
    if (early->thread) keep_batch(early);
    buf_free(&early->batch.filters);
    arena_free(&early->arena);
    free(early);
}
