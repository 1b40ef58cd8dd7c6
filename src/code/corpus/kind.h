/* What a kind of corpus provides. A kind is one CorpusKind in kinds/, and one row in corpora.c.
 *
 * It deals in files, symbols and counts. Whether those come from postings, a package or a server is its own affair. */
#ifndef CODE_CORPUS_KIND_H
#define CODE_CORPUS_KIND_H

#include "base/progress.h"
#include "code/corpus/matches.h"
#include "code/history/commits.h"
#include "code/parse/outline.h"
#include "os/fs.h"
#include "terms/need.h"

typedef struct Corpus Corpus;
typedef struct CorpusKind CorpusKind;

typedef VEC(FileIndex) FileIndexes;

/* Something that a file can be found by. */
typedef enum {
    CLUE_WORD,       /* of a symbol's name, signature, doc or body, in any case or inflection */
    CLUE_REFERENCE,  /* a name that is called, extended or imported; or the last part of an imported module */
    CLUE_USE,        /* a name that is read in any other way */
    CLUE_DEFINITION, /* a name that is defined, in any ASCII case */
} ClueKind;

typedef struct {
    ClueKind kind;
    Str text;
} Clue;

static inline Clue clue_word(Str word) { return (Clue){CLUE_WORD, word}; }
static inline Clue clue_reference(Str name) { return (Clue){CLUE_REFERENCE, name}; }
static inline Clue clue_use(Str name) { return (Clue){CLUE_USE, name}; }
static inline Clue clue_definition(Str name) { return (Clue){CLUE_DEFINITION, name}; }

typedef struct {
    FileIndex file;
    uint32_t symbol;
} SymbolPlace;

typedef VEC(SymbolPlace) SymbolPlaces;

/* Where a corpus is, and how one query wants it. */
typedef struct {
    const CorpusKind *kind;
    Str root;
    Str prefix;          /* see Corpus */
    bool is_one_of_many; /* more than a server keeps open, so it is not worth watching */
    Str data_dir;
    const Progress *progress; /* or NULL */
    /* For a tree that was written out from a commit: the checkout that has its history, and the commit's id. */
    Str history_root;
    Str history_revision;
    /* For an installed package, of either kind: see kinds/package.h. */
    const struct Installed *package;
    Str label; /* see Corpus */
    bool glance_will_do;
    bool is_indexed_ahead; /* by a server, before any question */
    bool may_go_unindexed; /* the query can do without a first index: see kinds/unindexed.h */
} CorpusPlace;

/* It may be run more than once, so it must start its output afresh. */
typedef bool CorpusUse(Corpus *corpus, void *context, Error *err);

struct CorpusKind {
    /* What an address of this kind starts with; "" for a plain path. */
    const char *scheme;
    /* The root that an address stands for. An empty address is the default one. A server's client is held to
     * its roots by this. */
    bool (*locate)(Arena *arena, Str address, Str *root, Error *err);
    /* Opens the corpus, up to date, fills in its struct Corpus but for `number` and `prefix`, and runs `use` on it:
     * again if it proves damaged. If `use` leaves it `stale`, the caller may open it once more, and it must then look
     * at its files afresh. NULL for kinds/remote.h, which opens its own. */
    bool (*open_for)(Arena *arena, const CorpusPlace *place, CorpusUse *use, void *context, Error *err);

    /* Results are in path order, and live in the corpus's arena. */
    FileIndexes (*find_files)(Corpus *corpus, Clue clue);
    size_t (*count_files)(Corpus *corpus, Clue clue);
    /* The definitions that may be called `name`; with an `owner`, only the members of types of that name. */
    SymbolPlaces (*find_definitions)(Corpus *corpus, Str owner, Str name);

    /* For each of its `files`, and then each of its `skipped_files`: false if its text surely does not meet the need.
     * NULL for a kind that cannot tell. */
    const bool *(*sift)(Corpus *corpus, const Need *need);

    /* For ranking, which pools the counts of all its corpora before it asks any for matches. */
    TermCounts (*count_term)(Corpus *corpus, Term term, Str word);
    Matches (*match_terms)(Corpus *corpus, const WeighedTerms *terms);
    /* NULL for a kind that has no history. */
    const Commits *(*commits)(Corpus *corpus);

    /* For a kind whose rows are only paths at first, else NULL. Fills in the row, and says whether the file is one that
     * an index would take. Threads may call it for different files. */
    bool (*examine)(const Corpus *corpus, FileIndex file);
    /* For a kind that parses on demand, else NULL: these files' outlines will be asked for, and may be made together.
     */
    void (*expect_outlines)(Corpus *corpus, const FileIndexes *files);
    /* It has as many symbols as the file's row says. */
    Outline (*read_outline)(Corpus *corpus, Arena *arena, FileIndex file);
    /* The text that the outline was made from, as the file now is. */
    Content (*read_source)(const Corpus *corpus, Arena *arena, Str path);
    Content (*read_whole)(const Corpus *corpus, Arena *arena, Str path);
    /* All that a folder holds, indexed or not, in the corpus's arena. False if it is no folder that can be read. */
    bool (*list_folder)(const Corpus *corpus, Str folder, FsEntries *out);
    /* What is at a path from the root. NULL for a kind whose root is a folder on disk, which is then asked. */
    FsKind (*look_up)(const Corpus *corpus, Str path);
};

#endif
