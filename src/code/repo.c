#include "code/repo.h"

#include "base/text/path.h"
#include "code/index/registry.h"
#include "code/index/shelf.h"

/* A file that changes during every one of these tries is shown without its text. */
enum { TRIES = 5 };
enum { MOVES_PER_FILE_MAX = 16 };

struct LoadedFile {
    Outline outline;
    Source source;
    const uint32_t *owners;
    uint64_t *identities;
};

typedef struct {
    Arena *arena;
    const RepoPlace *place;
    RepoQuery *query;
    void *context;
    bool rebuilt;
    bool made_index;
    IndexPlace index; /* set by each try, as are the rest */
    bool was_kept;
    bool stale;
} Attempt;

static bool run_query(Attempt *attempt, View *view, const UpdateCounts *changes, Error *err) {
    Arena *arena = attempt->arena;
    Str root = attempt->place->root;
    Repo repo = {arena,         root,        registry_id(arena, root), view->files, view->skipped_files.count, *changes,
                 view->stemmer, .view = view};
    bool ok = attempt->query(&repo, attempt->context, err);
    attempt->stale = repo.stale;
    return ok;
}

static bool take_view(Attempt *attempt, View **view, Error *err) {
    const RepoPlace *place = attempt->place;
    IndexPlace *index = &attempt->index;
    *view = shelf_take(place->data_dir, place->root);
    attempt->was_kept = *view != NULL;
    if (*view) {
        *index = (IndexPlace){str_copy(attempt->arena, (*view)->place.path), (*view)->place.in_memory};
        return true;
    }
    if (!registry_prepare(attempt->arena, place->data_dir, place->root, index, err)) return false;
    /* A damaged file that cannot be mended is done without. */
    if (index->in_memory && attempt->rebuilt) index->path = S("");
    attempt->made_index |= !index->in_memory && fs_info(index->path).kind == FS_MISSING;
    return view_open(place->data_dir, place->root, *index, shelf_watches(), view, err);
}

static bool try_once(Attempt *attempt, Error *err) {
    View *view;
    UpdateCounts changes;
    if (!take_view(attempt, &view, err)) return false;
    /* The damage may have come with a seed. */
    bool sound = view_refresh(view, !attempt->rebuilt, attempt->place->progress, &changes, err);
    bool ok = sound && run_query(attempt, view, &changes, err);
    if (!sound || !store_end(view->store, err)) {
        view_close(view);
        return false;
    }
    if (attempt->stale) view_distrust(view);
    shelf_put(view);
    return ok;
}

static bool try_until_settled(Attempt *attempt, Error *err) {
    for (int try = 1;; try++) {
        bool ok = try_once(attempt, err);
        bool damaged = !ok && err->kind == ERROR_DAMAGED;
        /* An index that another process is writing can look damaged: to a kept view, just after a reset, or from one
         * in memory that rests on it. */
        bool may_be_race = attempt->was_kept || attempt->rebuilt || (attempt->index.in_memory && try == 1);
        if (damaged && may_be_race && try < TRIES) continue;
        if (damaged && !attempt->rebuilt) {
            attempt->rebuilt = true;
            if (!attempt->index.in_memory) store_reset(attempt->index.path);
        } else if (!ok || !attempt->stale || try >= TRIES) {
            return ok;
        }
    }
}

bool repo_query(Arena *arena, const RepoPlace *place, RepoQuery *query, void *context, Error *err) {
    Attempt attempt = {arena, place, .query = query, .context = context};
    bool ok = try_until_settled(&attempt, err);
    /* Afterwards, since the index of a folder that was moved is the best seed. */
    if (attempt.made_index) registry_delete_orphans(arena, place->data_dir);
    return ok;
}

FileIndex repo_first_from(const Repo *repo, Str path) {
    FileIndex low = 0;
    FileIndex high = (FileIndex)repo->files.count;
    while (low < high) {
        FileIndex middle = low + (high - low) / 2;
        if (str_compare(repo_path(repo, middle), path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

FileIndex repo_find(const Repo *repo, Str path) {
    FileIndex file = repo_first_from(repo, path);
    return file < repo->files.count && str_equal(repo_path(repo, file), path) ? file : NO_FILE;
}

Str repo_explain_skip(const Repo *repo, Str text) {
    for (size_t i = 0; i < repo->view->skipped_files.count; i++) {
        const FileRow *file = &repo->view->skipped_files.items[i];
        if (path_ends_with(file->path, text))
            return str_format(repo->arena, "%.*s is not indexed: %s.", STR_ARG(text),
                              SKIP_REMARKS[file->skip].explanation);
    }
    return S("");
}

FileIndexes repo_files_ending(Repo *repo, Str ending) {
    FileIndexes found = {0};
    for (FileIndex file = view_first_named(repo->view, path_name(ending)); file != NO_FILE;
         file = view_next_named(repo->view, file)) {
        if (path_ends_with(repo_path(repo, file), ending)) vec_push(repo->arena, &found, file);
    }
    return found;
}

const Language *repo_language(const Repo *repo, FileIndex file) {
    return language_named(repo->files.items[file].format);
}

static Arena *cache_arena(const Repo *repo) { return &repo->view->cache.arena; }

static LoadedFile *loaded(Repo *repo, FileIndex file) {
    LoadedFile **slot = &repo->view->loaded[file];
    if (*slot) return *slot;
    FileCache *cache = &repo->view->cache;
    const FileRow *row = &repo->files.items[file];
    size_t number = int_map_number(&cache->arena, &cache->keys, hash64_seeded(row->path, row->hash));
    if (number == cache->files.count) vec_push(&cache->arena, &cache->files, ARENA_NEW(&cache->arena, LoadedFile, 1));
    return *slot = cache->files.items[number];
}

const Outline *repo_outline(Repo *repo, FileIndex file) {
    Outline *outline = &loaded(repo, file)->outline;
    if (outline->symbols.count) return outline;
    const FileRow *row = &repo->files.items[file];
    Arena *arena = cache_arena(repo);
    if (!outline_decode(&repo->view->compressor, arena, store_outline(repo->view->store, repo->arena, row->hash),
                        outline) ||
        outline->symbols.count != file_symbols(row)) {
        store_report_damage(repo->view->store, "outline");
        /* The query runs on to its end, so every symbol that a posting names must exist. They have no lines. */
        *outline = (Outline){.symbols = {ARENA_NEW(arena, Symbol, file_symbols(row)), file_symbols(row), 0}};
    }
    return outline;
}

const Source *repo_source(Repo *repo, FileIndex file) {
    Source *source = &loaded(repo, file)->source;
    if (source->lines) return source;
    const FileRow *row = &repo->files.items[file];
    Content content = content_read(cache_arena(repo), repo->root, row->path, FS_FILE);
    bool matches = !content.skip && update_content_hash(row->format, content.text) == row->hash;
    repo->stale |= !matches;
    source->line_count = repo_outline(repo, file)->symbols.items[0].end_line;
    source->text = matches && source->line_count ? content.text : S("");
    source->lines = ARENA_NEW(cache_arena(repo), Str, source->line_count + 1);
    Str rest = source->text;
    for (uint32_t line = 1; line <= source->line_count && str_next_line(&rest, &source->lines[line]);) line++;
    return source;
}

const uint32_t *repo_line_owners(Repo *repo, FileIndex file) {
    LoadedFile *known = loaded(repo, file);
    if (!known->owners) known->owners = outline_line_owners(cache_arena(repo), repo_outline(repo, file));
    return known->owners;
}

uint64_t *repo_identities(Repo *repo, FileIndex file, bool *is_new) {
    LoadedFile *known = loaded(repo, file);
    *is_new = !known->identities;
    if (*is_new) known->identities = ARENA_NEW(cache_arena(repo), uint64_t, repo_outline(repo, file)->symbols.count);
    return known->identities;
}

Str repo_line(Repo *repo, FileIndex file, uint32_t line) {
    const Source *source = repo_source(repo, file);
    return line <= source->line_count ? source->lines[line] : S("");
}

static int compare_files(const void *a, const void *b) {
    return COMPARE(((const FilePostings *)a)->file, ((const FilePostings *)b)->file);
}

/* Files are indexed in path order but for the workers' pace, so an insertion sort is done almost at once. */
static void sort_by_file(PostingList *list) {
    size_t moves = 0;
    for (size_t i = 1; i < list->count; i++) {
        FilePostings next = list->items[i];
        size_t at = i;
        for (; at && list->items[at - 1].file > next.file; at--) list->items[at] = list->items[at - 1];
        list->items[at] = next;
        moves += i - at;
        if (moves <= MOVES_PER_FILE_MAX * list->count) continue;
        vec_sort(list, compare_files);
        return;
    }
}

Scan repo_scan(Repo *repo, Key key) {
    const View *view = repo->view;
    return (Scan){view, .lists = segments_find(view->store, repo->arena, &view->segments, key)};
}

size_t repo_count_files(Repo *repo, Key key) {
    size_t count = 0;
    for (Scan scan = repo_scan(repo, key); scan_next(&scan);) count++;
    return count;
}

PostingList repo_postings(Repo *repo, Key key) {
    PostingList list = {0};
    for (Scan scan = repo_scan(repo, key); scan_next(&scan);)
        vec_push(repo->arena, &list, (FilePostings){scan.file, scan.entry.postings});
    /* Ids follow the order of indexing. Path order makes every answer independent of the index's history. */
    sort_by_file(&list);
    return list;
}
