/* A corpus is a body of code that queries can be put to, such as a checkout: its files, with their outlines and source
 * read on demand. Nothing that uses one knows how it is stored or kept fresh. That is its kind's business: see kind.h.
 *
 * Nothing here fails one call at a time. If a corpus turns out damaged, or a file changes while it is being read, the
 * whole query is run again: see corpora.h. */
#ifndef CODE_CORPUS_H
#define CODE_CORPUS_H

#include "base/stop.h"
#include "code/corpus/cache.h"
#include "code/corpus/kind.h"
#include "code/parse/language.h"

enum { CORPUS_LARGE_SYMBOLS = 120000 };

typedef struct {
    size_t files;
    size_t symbols;
    size_t terms;
} CorpusSize;

struct Corpus {
    const CorpusKind *kind;
    Str root;
    Str id;
    FileRows files;         /* the indexed ones, sorted by path */
    FileRows skipped_files; /* the others */
    size_t symbols;         /* in all its files */
    size_t terms;
    CorpusSize unfetched; /* an estimate of what was searched elsewhere, and is not among its files */
    CorpusCache cache;

    /* These belong to the query in progress. */
    Arena *arena; /* holds everything that it makes */
    Stemmer *stemmer;
    uint32_t number; /* among its corpora */
    Str prefix; /* "" for a query's only corpus. Else what tells its paths from the others' in a reply: "../api/" */
    Str label;  /* "django@5.2" for an installed package, else "" */
    bool stale; /* a file did not match what was known of it */
    /* A route's name with its full path, which takes the graph to work out. NULL leaves it as its file writes it. */
    Str (*name_route)(Corpus *corpus, FileIndex file, uint32_t symbol);
    Stop stop;
    bool was_stopped; /* so what was found is not all, and must be neither kept nor shown */
};

/* Reading every outline takes 7 s and 2 GB on Linux. What would do that to look for a name first narrows the files. */
static inline bool corpus_is_large(const Corpus *corpus) { return corpus->symbols > CORPUS_LARGE_SYMBOLS; }

/* For work that can be long to ask now and then. */
static inline bool corpus_should_stop(Corpus *corpus) {
    corpus->was_stopped = corpus->was_stopped || stop_is_wanted(corpus->stop);
    return corpus->was_stopped;
}

static inline const FileRow *corpus_file(const Corpus *corpus, FileIndex file) { return &corpus->files.items[file]; }
/* From the root. */
static inline Str corpus_path(const Corpus *corpus, FileIndex file) { return corpus_file(corpus, file)->path; }
static inline uint32_t corpus_symbol_count(const Corpus *corpus, FileIndex file) {
    return file_symbols(corpus_file(corpus, file));
}
/* A path from the root, as a reply's text shows it: after the corpus's prefix. */
Str corpus_shown_path(const Corpus *corpus, Str path);

/* Before a first index, `files` are only paths, and some would be skipped. Code that runs through them for `grep` or
 * `read` calls this, which fills in a row and says whether it counts. The functions below do so themselves. */
static inline bool corpus_examine(const Corpus *corpus, FileIndex file) {
    return !corpus->kind->examine || corpus->kind->examine(corpus, file);
}

/* Files by their paths. */

/* NO_FILE when it is not indexed. */
FileIndex corpus_find(const Corpus *corpus, Str path);
/* "PATH is not indexed: REASON." if `text` names a skipped file, else "". */
Str corpus_explain_skip(const Corpus *corpus, Str text);
/* The first file whose path is not less than `path`; the files of a directory follow one another. */
FileIndex corpus_first_from(const Corpus *corpus, Str path);
/* In path order, the files whose path ends in the whole parts `ending`. */
FileIndexes corpus_files_ending(Corpus *corpus, Str ending);

/* Files by what they hold. Each list is in path order, and may rarely have a file too many: check an exact name. */

static inline FileIndexes corpus_files_with(Corpus *corpus, Clue clue) {
    return corpus->kind->find_files(corpus, clue);
}
static inline size_t corpus_count_files(Corpus *corpus, Clue clue) { return corpus->kind->count_files(corpus, clue); }
/* By FileIndex: false if the file's source surely lacks `text`, with its ASCII letters in any case. */
const bool *corpus_may_hold(Corpus *corpus, Str text);

/* One file. */

/* NULL for other text. */
const Language *corpus_language(const Corpus *corpus, FileIndex file);
const Outline *corpus_outline(Corpus *corpus, FileIndex file);
const Source *corpus_source(Corpus *corpus, FileIndex file);
/* "" past the end. */
Str corpus_line(Corpus *corpus, FileIndex file, uint32_t line);
/* See outline_line_owners. */
const uint32_t *corpus_line_owners(Corpus *corpus, FileIndex file);
/* What has been read of it so far. */
LoadedFile *corpus_loaded(Corpus *corpus, FileIndex file);
/* Any text file, indexed or not, with its secrets masked: see content_read_whole. Safe from any thread. */
static inline Content corpus_read_whole(const Corpus *corpus, Arena *arena, Str path) {
    return content_masked(arena, corpus->kind->read_whole(corpus, arena, path));
}
/* What a folder holds, indexed or not, but for version control's files and winnow's own. "" is the root. False if it is
 * no folder that can be read. */
static inline bool corpus_list_folder(const Corpus *corpus, Str folder, FsEntries *out) {
    return corpus->kind->list_folder(corpus, folder, out);
}

/* Its latest commits, up to date; NULL for a kind that has none. */
static inline const Commits *corpus_commits(Corpus *corpus) {
    return corpus->kind->commits ? corpus->kind->commits(corpus) : NULL;
}

/* For a stage to keep what it has worked out from the corpus as a whole: `size` bytes that are zeroed at first, and
 * stay until any file changes. `owner` is the address of something static that names them. They may point into
 * corpus_memo_arena. */
static inline void *corpus_memo(Corpus *corpus, const void *owner, size_t size) {
    return corpus_cache_memo(&corpus->cache, owner, size);
}
static inline Arena *corpus_memo_arena(Corpus *corpus) { return &corpus->cache.passing; }

#endif
