/* A repository as one query sees it: an index that is up to date, with outlines and source read on demand.
 *
 * Nothing here fails one call at a time. If the index turns out damaged, or a file changes while it is being read,
 * repo_query mends the index and runs the query again. */
#ifndef CODE_REPO_H
#define CODE_REPO_H

#include "code/index/segments.h"
#include "code/index/view.h"
#include "code/parse/language.h"

typedef struct {
    Str text;   /* empty when the file no longer matches the index */
    Str *lines; /* by line number, without line ends */
    uint32_t line_count;
} Source;

typedef struct {
    Arena *arena; /* holds everything that the query makes */
    Str root;
    Str id;
    FileRows files;       /* the indexed ones, sorted by path */
    size_t skipped;       /* how many others there are */
    UpdateCounts changes; /* what opening it brought up to date */
    Stemmer *stemmer;

    View *view;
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
static inline uint32_t repo_symbol_count(const Repo *repo, FileIndex file) {
    return file_symbols(&repo->files.items[file]);
}
/* NO_FILE when it is not indexed. */
FileIndex repo_find(const Repo *repo, Str path);
/* "PATH is not indexed: REASON." if `text` names a skipped file, else "". */
Str repo_explain_skip(const Repo *repo, Str text);
/* The first file whose path is not less than `path`; the files of a directory follow one another. */
FileIndex repo_first_from(const Repo *repo, Str path);

/* In path order, the files whose path ends in the whole parts `ending`. */
typedef VEC(FileIndex) FileIndexes;
FileIndexes repo_files_ending(Repo *repo, Str ending);

/* NULL for other text. */
const Language *repo_language(const Repo *repo, FileIndex file);
const Outline *repo_outline(Repo *repo, FileIndex file);
const Source *repo_source(Repo *repo, FileIndex file);
/* See outline_line_owners. */
const uint32_t *repo_line_owners(Repo *repo, FileIndex file);
/* Where node.c keeps a number for each of a file's symbols. `*is_new` is set when they are yet to be filled in. */
uint64_t *repo_identities(Repo *repo, FileIndex file, bool *is_new);
/* "" past the end. */
Str repo_line(Repo *repo, FileIndex file, uint32_t line);

/* The files that have `key`, in path order. Each `file` is a FileIndex. */
PostingList repo_postings(Repo *repo, Key key);
/* How many they are. */
size_t repo_count_files(Repo *repo, Key key);

/* The same files one at a time, in an order that depends on the index's history. A copy of a Scan reads on by itself.
 */
typedef struct {
    const View *view;
    StrList lists; /* those not yet begun */
    Reader list;
    FilePostings entry;
    FileIndex file; /* after scan_next, with `entry.postings` */
} Scan;

Scan repo_scan(Repo *repo, Key key);

__attribute__((always_inline)) static inline bool scan_next(Scan *scan) {
    for (;;) {
        while (segment_list_next(&scan->list, &scan->entry)) {
            scan->file = view_file_of_id(scan->view, scan->entry.file);
            if (scan->file != NO_FILE) return true;
        }
        if (scan->list.failed) store_report_damage(scan->view->store, "block");
        if (!scan->lists.count) return false;
        scan->list = (Reader){.rest = *scan->lists.items++};
        scan->lists.count--;
        scan->entry.file = 0;
    }
}

#endif
