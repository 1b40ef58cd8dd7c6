#include "code/grep/reading_list.h"

/* Fewer are read sooner than the filters are. */
enum { PATHS_MIN = 32 };

/* Walks along one list of rows, as the paths do. */
typedef struct {
    const FileRows *rows;
    size_t first; /* where its answers start in `may_meet` */
    FileIndex next;
} Cursor;

/* What is known of the corpus that the last path was in. */
typedef struct {
    Corpus *corpus;
    const bool *may_meet; /* or NULL */
    Cursor indexed;
    Cursor skipped;
} Knowledge;

static Knowledge learn(Corpus *corpus, const Need *need, size_t paths) {
    bool can_sift = corpus->kind->sift && !need_is_nothing(need) && paths >= PATHS_MIN;
    return (Knowledge){corpus, can_sift ? corpus->kind->sift(corpus, need) : NULL, .indexed = {.rows = &corpus->files},
                       .skipped = {&corpus->skipped_files, .first = corpus->files.count}};
}

static bool is_at(const Cursor *cursor, Str path) {
    if (cursor->next == cursor->rows->count) return false;
    Str own = cursor->rows->items[cursor->next].path;
    return own.len == path.len && (own.data == path.data || str_equal(own, path));
}

static bool seek(Cursor *cursor, Str path) {
    cursor->next = file_rows_first_from(cursor->rows, path);
    return is_at(cursor, path);
}

/* The cursor that now stands at the path's row, or NULL. */
static Cursor *find_row(Knowledge *known, Str path) {
    if (is_at(&known->indexed, path)) return &known->indexed;
    if (is_at(&known->skipped, path)) return &known->skipped;
    if (seek(&known->indexed, path)) return &known->indexed;
    return seek(&known->skipped, path) ? &known->skipped : NULL;
}

static void consider(Arena *arena, Knowledge *known, Str path, ReadingList *list) {
    FileToRead file = {known->corpus, path, .is_clean = false};
    Cursor *cursor = find_row(known, path);
    if (cursor) {
        FileIndex position = cursor->next++;
        if (known->may_meet && !known->may_meet[cursor->first + position]) {
            list->ruled_out++;
            return;
        }
        const FileRow *row = &cursor->rows->items[position];
        if (row->skip == SKIP_BINARY) return;
        file.is_clean = row->skip ? row->flags & FILE_SKIPPED_CLEAN : !(row->flags & FILE_MASKED);
    }
    vec_push(arena, &list->files, file);
}

ReadingList reading_list_of(Arena *arena, const CorpusPaths *paths, const Need *need) {
    ReadingList list = {0};
    for (size_t i = 0; i < paths->count;) {
        Knowledge known = learn(paths->items[i].corpus, need, paths->count);
        for (; i < paths->count && paths->items[i].corpus == known.corpus; i++)
            consider(arena, &known, paths->items[i].path, &list);
    }
    return list;
}
