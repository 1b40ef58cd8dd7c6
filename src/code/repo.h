/* A repository as one query sees it: an index that is up to date, with outlines and source read on demand.
 *
 * Nothing here fails one call at a time. If the index turns out damaged, or a file changes while it is being read,
 * repo_query mends the index and runs the query again. */
#ifndef CODE_REPO_H
#define CODE_REPO_H

#include "base/int_map.h"
#include "code/index/refresh.h"
#include "code/index/segments.h"
#include "code/parse/language.h"

/* A file's position in `Repo.files`. */
typedef uint32_t FileIndex;
#define NO_FILE UINT32_MAX

typedef struct {
    Str text;   /* empty when the file no longer matches the index */
    Str *lines; /* by line number, without line ends */
    uint32_t line_count;
} Source;

typedef struct LoadedFile LoadedFile;

typedef struct {
    Arena *arena; /* holds everything that the query makes */
    Str root;
    Str id;
    FileRows files; /* the indexed ones, sorted by path */
    FileRows skipped_files;
    size_t skipped;       /* their count */
    UpdateCounts changes; /* what opening it brought up to date */
    Stemmer *stemmer;

    Store *store;
    Segments segments;
    IntMap file_ids;
    LoadedFile **loaded;
    bool stale;
} Repo;

typedef struct {
    Str data_dir;
    Str root; /* from root_choose */
    const Progress *progress;
} RepoPlace;

/* It may be run more than once, so it must start its output afresh. */
typedef bool RepoQuery(Repo *repo, void *context, Error *err);

bool repo_query(Arena *arena, const RepoPlace *place, RepoQuery *query, void *context, Error *err);

static inline Str repo_path(const Repo *repo, FileIndex file) { return repo->files.items[file].path; }
/* NO_FILE when it is not indexed. */
FileIndex repo_find(const Repo *repo, Str path);
/* "PATH is not indexed: REASON." if `text` names a skipped file, else "". */
Str repo_explain_skip(const Repo *repo, Str text);
/* The first file whose path is not less than `path`; the files of a directory follow one another. */
FileIndex repo_first_from(const Repo *repo, Str path);

/* NULL for other text. */
const Language *repo_language(const Repo *repo, FileIndex file);
const Outline *repo_outline(Repo *repo, FileIndex file);
const Source *repo_source(Repo *repo, FileIndex file);
/* See outline_line_owners. */
const uint32_t *repo_line_owners(Repo *repo, FileIndex file);
/* Where node.c keeps a file's ids. */
uint64_t **repo_identities(Repo *repo, FileIndex file);
/* "" past the end. */
Str repo_line(Repo *repo, FileIndex file, uint32_t line);

/* The files that have `key`, in path order. Each `file` is a FileIndex. */
PostingList repo_postings(Repo *repo, Key key);

#endif
