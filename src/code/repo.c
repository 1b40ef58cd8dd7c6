#include "code/repo.h"

#include "base/path.h"
#include "code/index/registry.h"

/* A file that changes during every one of these tries is shown without its text. */
enum { TRIES = 5 };

struct LoadedFile {
    Outline outline;
    Source source;
    const uint32_t *owners;
    uint64_t *identities;
};

static bool open_repo(Repo *repo, Str path, const Progress *progress, Error *err) {
    Snapshot snapshot;
    if (!store_open(path, &repo->store, err) ||
        !refresh_index(repo->arena, repo->store, repo->root, progress, &snapshot, err))
        return false;
    repo->files = snapshot.files;
    repo->files.count = 0;
    for (size_t i = 0; i < snapshot.files.count; i++) {
        FileRow file = snapshot.files.items[i];
        if (file.skip) {
            vec_push(repo->arena, &repo->skipped_files, file);
            continue;
        }
        if (!int_map_add(repo->arena, &repo->file_ids, file.id)) store_report_damage(repo->store, "list of files");
        repo->files.items[repo->files.count++] = file;
    }
    repo->skipped = snapshot.files.count - repo->files.count;
    repo->changes = snapshot.counts;
    repo->segments = store_segments(repo->store, repo->arena);
    repo->loaded = ARENA_NEW(repo->arena, LoadedFile *, repo->files.count);
    repo->stemmer = stemmer_new(STEMMER_FOR_QUERY);
    return store_check(repo->store, err);
}

bool repo_query(Arena *arena, const RepoPlace *place, RepoQuery *query, void *context, Error *err) {
    Str path;
    if (!registry_prepare(arena, place->data_dir, place->root, &path, err)) return false;
    bool rebuilt = false;
    for (int try = 1;; try++) {
        Repo repo = {.arena = arena, .root = place->root, .id = registry_id(arena, place->root)};
        bool ok = open_repo(&repo, path, place->progress, err) && query(&repo, context, err);
        if (repo.store && !store_check(repo.store, err)) ok = false;
        stemmer_free(repo.stemmer);
        store_close(repo.store);
        if (!ok && err->kind == ERROR_DAMAGED && !rebuilt) {
            rebuilt = true;
            if (!store_reset(path, err)) return false;
        } else if (!ok || !repo.stale || try >= TRIES) {
            return ok;
        }
    }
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
    for (size_t i = 0; i < repo->skipped_files.count; i++) {
        const FileRow *file = &repo->skipped_files.items[i];
        if (path_ends_with(file->path, text))
            return str_format(repo->arena, "%.*s is not indexed: %s.", STR_ARG(text),
                              SKIP_REMARKS[file->skip].explanation);
    }
    return S("");
}

const Language *repo_language(const Repo *repo, FileIndex file) {
    return language_named(repo->files.items[file].format);
}

static LoadedFile *loaded(Repo *repo, FileIndex file) {
    if (!repo->loaded[file]) repo->loaded[file] = ARENA_NEW(repo->arena, LoadedFile, 1);
    return repo->loaded[file];
}

const Outline *repo_outline(Repo *repo, FileIndex file) {
    Outline *outline = &loaded(repo, file)->outline;
    if (outline->symbols.count) return outline;
    const FileRow *row = &repo->files.items[file];
    if (!outline_decode(repo->arena, store_outline(repo->store, repo->arena, row->hash), outline) ||
        outline->symbols.count != row->symbols) {
        store_report_damage(repo->store, "outline");
        *outline = (Outline){0};
        vec_push(repo->arena, &outline->symbols, (Symbol){0});
    }
    return outline;
}

const Source *repo_source(Repo *repo, FileIndex file) {
    Source *source = &loaded(repo, file)->source;
    if (source->lines) return source;
    const FileRow *row = &repo->files.items[file];
    Content content = content_read(repo->arena, repo->root, row->path, FS_FILE);
    bool matches = !content.skip && update_content_hash(row->format, content.text) == row->hash;
    repo->stale |= !matches;
    source->text = matches ? content.text : S("");
    source->line_count = repo_outline(repo, file)->symbols.items[0].end_line;
    source->lines = ARENA_NEW(repo->arena, Str, source->line_count + 1);
    Str rest = source->text;
    for (uint32_t line = 1; line <= source->line_count && str_next_line(&rest, &source->lines[line]);) line++;
    return source;
}

const uint32_t *repo_line_owners(Repo *repo, FileIndex file) {
    LoadedFile *known = loaded(repo, file);
    if (!known->owners) known->owners = outline_line_owners(repo->arena, repo_outline(repo, file));
    return known->owners;
}

uint64_t **repo_identities(Repo *repo, FileIndex file) { return &loaded(repo, file)->identities; }

Str repo_line(Repo *repo, FileIndex file, uint32_t line) {
    const Source *source = repo_source(repo, file);
    return line <= source->line_count ? source->lines[line] : S("");
}

static int compare_files(const void *a, const void *b) {
    return COMPARE(((const FilePostings *)a)->file, ((const FilePostings *)b)->file);
}

PostingList repo_postings(Repo *repo, Key key) {
    PostingList list = segments_find(repo->store, repo->arena, &repo->segments, key);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        size_t file = int_map_find(&repo->file_ids, list.items[i].file);
        if (file != INT_MAP_NONE) list.items[kept++] = (FilePostings){(uint32_t)file, list.items[i].postings};
    }
    list.count = kept;
    /* Ids follow the order of indexing. Path order makes every answer independent of the index's history. */
    vec_sort(&list, compare_files);
    return list;
}
