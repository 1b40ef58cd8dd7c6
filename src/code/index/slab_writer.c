#include "code/index/slab_writer.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/text/path.h"
#include "code/index/grams.h"
#include "code/index/slabs.h"
#include "os/parallel.h"

enum {
    FILES_MIN = 64,       /* a search reads fewer in a millisecond or two */
    FULL_WIDTH = 1 << 15, /* 16 MB of filters end a slab */
    FULL_BYTES = FULL_WIDTH * GRAM_ROWS,
    MERGE_RATIO = 4, /* a slab joins the newer files unless it has this many times as many */
    FILE_BYTES_MAX = MIB(32),
    FILES_AT_A_TIME = 256,
    THREADS_MAX = 12,
    ROWS_AT_A_TIME = 64,
    COLUMNS_AT_A_TIME = 16,
};

typedef VEC(FileRow *) FileList;

/* Large data is left out, since it could take longer to read than all the code. Nothing is kept of a file of secrets.
 */
bool slabs_want_filter(const FileRow *file) {
    if (file->stamp == STAMP_UNSETTLED) return false;
    if (file->skip == SKIP_TOO_LARGE) return language_may_parse(file->path);
    return file->skip == SKIP_NONE || file->skip == SKIP_MINIFIED;
}

/* It is made of the very text that a search reads. If the file has changed meanwhile, so has its stamp, and the filter
 * is never used. */
static Str make_filter(Arena *arena, Str root, FileRow *file) {
    bool is_too_large = file->skip && fs_info(path_join(arena, root, file->path)).size > FILE_BYTES_MAX;
    if (is_too_large) return grams_full_filter(arena);
    Content content = content_read_whole(arena, root, file->path);
    if (content.skip) return grams_full_filter(arena);
    if (file->skip || file->flags & FILE_MASKED) content = content_masked(arena, content);
    if (file->skip && !content.masked) file->flags |= FILE_SKIPPED_CLEAN;
    return grams_filter(arena, content.text);
}

void slabs_make_filter(Str root, FileRow *file, Buf *out) {
    Arena scratch = {0};
    buf_add(out, make_filter(&scratch, root, file));
    arena_free(&scratch);
}

/* Copies ROWS_AT_A_TIME bytes from each column into as many rows. It goes by tiles that stay in the processor's cache.
 */
static void turn_into_rows(const char *restrict columns, size_t width, char *restrict rows) {
    for (size_t first = 0; first < width; first += COLUMNS_AT_A_TIME) {
        size_t end = MIN(first + COLUMNS_AT_A_TIME, width);
        for (size_t row = 0; row < ROWS_AT_A_TIME; row++) {
            for (size_t column = first; column < end; column++)
                rows[row * width + column] = columns[column * GRAM_ROWS + row];
        }
    }
}

static void write_slab(SlabWriter *writer) {
    size_t width = writer->columns.len / GRAM_ROWS;
    if (!width) return;
    uint32_t id = ++writer->last_id;
    char *rows = memory_resize(NULL, ROWS_AT_A_TIME, width);
    for (uint32_t first = 0; first < GRAM_ROWS; first += ROWS_AT_A_TIME) {
        turn_into_rows(writer->columns.data + first, width, rows);
        for (uint32_t row = 0; row < ROWS_AT_A_TIME; row++)
            store_put_slab_row(writer->store, id, first + row, (Str){rows + row * width, width});
    }
    free(rows);
    store_put_slab(writer->store, &(StoredSlab){id, buf_str(&writer->descriptions)});
    writer->descriptions.len = writer->columns.len = 0;
}

void slab_writer_add(SlabWriter *writer, const FileRow *file, Str filter) {
    /* All at once: growing would leave a copy of each smaller size in the heap. */
    if (!writer->columns.len) buf_reserve(&writer->columns, FULL_BYTES);
    bool is_full = writer->columns.len + filter.len > FULL_BYTES;
    if (is_full) write_slab(writer);
    slabs_describe_filter(file, filter.len / GRAM_ROWS, &writer->descriptions);
    buf_add(&writer->columns, filter);
    if (file->flags & FILE_SKIPPED_CLEAN) store_put_file(writer->store, file);
}

typedef struct {
    Str root;
    FileRow *const *files;
    Buf filters[FILES_AT_A_TIME];
} Batch;

static void filter_one(void *context, size_t number) {
    Batch *batch = context;
    slabs_make_filter(batch->root, batch->files[number], &batch->filters[number]);
}

static void write_filters(SlabWriter *writer, const FileList *files, const Progress *progress) {
    for (size_t done = 0; done < files->count;) {
        Error failure;
        if (!store_check(writer->store, &failure) || progress_demand(progress) == DEMAND_ABANDONED) break;
        Batch batch = {writer->root, .files = files->items + done};
        size_t count = MIN(files->count - done, FILES_AT_A_TIME);
        parallel_for(count, MIN(parallel_cores(), THREADS_MAX), filter_one, &batch);
        for (size_t i = 0; i < count; i++) {
            slab_writer_add(writer, batch.files[i], buf_str(&batch.filters[i]));
            buf_free(&batch.filters[i]);
        }
        done += count;
        progress_report(progress, "Filtering", done, files->count);
    }
    write_slab(writer);
}

/* Deletes the slabs whose files should join the `waiting` ones, and clears their filters in `is_used`. */
static void delete_weak_slabs(Store *store, const Slabs *slabs, size_t waiting, bool *is_used) {
    for (size_t i = slabs->all.count; i-- > 0;) {
        const Slab *slab = &slabs->all.items[i];
        size_t used = 0;
        for (uint32_t j = 0; j < slab->count; j++) used += is_used[slab->first + j];
        bool is_mostly_dead = used * 2 < slab->count;
        bool is_small = slab->width < FULL_WIDTH / MERGE_RATIO && used <= waiting * MERGE_RATIO;
        if (!is_mostly_dead && !is_small) continue;
        store_delete_slab(store, slab->id);
        memset(is_used + slab->first, 0, slab->count * sizeof *is_used);
        waiting += used;
    }
}

static FileList files_without_filter(Arena *arena, const Slabs *slabs, const FileRows *files, const bool *is_used) {
    FileList list = {0};
    for (size_t i = 0; i < files->count; i++) {
        bool has_filter = slabs->filter_of[i] != NO_FILTER && is_used[slabs->filter_of[i]];
        if (!has_filter && slabs_want_filter(&files->items[i])) vec_push(arena, &list, &files->items[i]);
    }
    return list;
}

static FileList choose_files(Arena *arena, const SlabWriter *writer, const Slabs *slabs, const FileRows *files) {
    bool *is_used = ARENA_NEW(arena, bool, slabs->filters);
    for (size_t i = 0; i < files->count; i++) {
        if (slabs->filter_of[i] != NO_FILTER) is_used[slabs->filter_of[i]] = true;
    }
    FileList waiting = files_without_filter(arena, slabs, files, is_used);
    /* A first index's slabs are all new. What they leave may be few files, but the largest. */
    bool has_early_slabs = writer->last_id > 0;
    if (has_early_slabs) return waiting;
    if (waiting.count < FILES_MIN) return (FileList){0};
    delete_weak_slabs(writer->store, slabs, waiting.count, is_used);
    return files_without_filter(arena, slabs, files, is_used);
}

void slab_writer_finish(SlabWriter *writer, const FileRows *files, const Progress *progress) {
    write_slab(writer);
    Arena arena = {0};
    Slabs slabs = slabs_load(writer->store, &arena, files);
    FileList chosen = choose_files(&arena, writer, &slabs, files);
    if (slabs.all.count) writer->last_id = vec_last(&slabs.all)->id;
    write_filters(writer, &chosen, progress);
    arena_free(&arena);
}

void slab_writer_free(SlabWriter *writer) {
    buf_free(&writer->descriptions);
    buf_free(&writer->columns);
}
