#include "code/corpus/kinds/checkout.h"

#include "code/corpus/kinds/folder.h"
#include "code/corpus/kinds/indexed_matches.h"
#include "code/corpus/kinds/shelf.h"
#include "code/corpus/kinds/unindexed.h"
#include "code/tree/root.h"

/* At an index that looks damaged. */
enum { TRIES = 5 };
enum { COMMITS_MIN = 256, COMMITS_MAX = 2048, TERMS_PER_COMMIT = 1200 };

typedef struct {
    Arena *arena;
    const CorpusPlace *place;
    CorpusUse *use;
    void *context;
    bool rebuilt;
    bool made_index;

    /* Set by each try. */
    ShelfTurn *turn; /* or NULL */
    IndexPlace index;
    bool was_kept;
} Attempt;

static bool open_anew(Attempt *attempt, IndexedCorpus **out, Error *err) {
    const CorpusPlace *place = attempt->place;
    IndexPlace *index = &attempt->index;
    if (!registry_prepare(attempt->arena, place->data_dir, place->root, index, err)) return false;
    /* A damaged file that cannot be mended is done without. */
    if (index->in_memory && attempt->rebuilt) index->path = S("");
    if (!index->in_memory && fs_info(index->path).kind == FS_MISSING) attempt->made_index = true;

    View *view;
    bool watched = attempt->turn && shelf_watches();
    if (!view_open(place->data_dir, place->root, *index, watched, &view, err)) return false;
    *out = indexed_new(&CORPUS_CHECKOUT, view, watched);
    return true;
}

static bool take(Attempt *attempt, IndexedCorpus **out, Error *err) {
    attempt->turn = shelf_take(attempt->place, out);
    attempt->was_kept = *out != NULL;
    if (!attempt->was_kept) return open_anew(attempt, out, err);
    const IndexPlace *kept = &(*out)->view->place;
    attempt->index = (IndexPlace){str_copy(attempt->arena, kept->path), kept->in_memory};
    return true;
}

static void put_away(const Attempt *attempt, IndexedCorpus *checkout) {
    if (checkout->corpus.stale) {
        corpus_cache_empty(&checkout->corpus.cache);
        view_distrust(checkout->view);
    }
    shelf_put(attempt->turn, checkout);
}

static bool try_once(Attempt *attempt, Error *err) {
    IndexedCorpus *checkout;
    if (!take(attempt, &checkout, err)) {
        shelf_put(attempt->turn, NULL);
        return false;
    }
    checkout->place = attempt->place;
    /* The damage may have come with a seed. */
    bool may_seed = !attempt->rebuilt;
    bool is_fresh = indexed_refresh(checkout, attempt->arena, may_seed, attempt->place->progress, err);
    attempt->index.in_memory = checkout->view->place.in_memory;
    shelf_begin_query(attempt->turn);
    bool ok = is_fresh && attempt->use(&checkout->corpus, attempt->context, err);
    if (!is_fresh || !store_end(checkout->view->store, err)) {
        indexed_close(checkout);
        shelf_put(attempt->turn, NULL);
        return false;
    }
    put_away(attempt, checkout);
    return ok;
}

/* An index that another process is writing can look damaged: to a kept view, just after a reset, or from one in memory
 * that rests on it. */
static bool may_only_look_damaged(const Attempt *attempt, int try) {
    return attempt->was_kept || attempt->rebuilt || (attempt->index.in_memory && try == 1);
}

static bool try_until_sound(Attempt *attempt, Error *err) {
    for (int try = 1;; try++) {
        bool ok = try_once(attempt, err);
        bool damaged = !ok && err->kind == ERROR_DAMAGED;
        if (damaged && try < TRIES && may_only_look_damaged(attempt, try)) continue;
        if (damaged && !attempt->rebuilt) {
            attempt->rebuilt = true;
            if (!attempt->index.in_memory) store_reset(attempt->index.path);
            continue;
        }
        return ok;
    }
}

static bool has_index(Arena *arena, const CorpusPlace *place) {
    if (shelf_state(place->data_dir, place->root) == SHELF_HAS) return true;
    return registry_has_index(arena, place->data_dir, place->root);
}

static bool open_for(Arena *arena, const CorpusPlace *place, CorpusUse *use, void *context, Error *err) {
    if (place->may_go_unindexed && !has_index(arena, place)) {
        bool needs_index;
        bool answered = unindexed_open_for(arena, place, use, context, &needs_index, err);
        if (!needs_index) return answered;
    }
    Attempt attempt = {arena, place, use, .context = context};
    bool ok = try_until_sound(&attempt, err);
    /* Afterwards, since the index of a folder that was moved is the best seed. */
    if (attempt.made_index) registry_delete_orphans(arena, place->data_dir);
    return ok;
}

/* corpus_source compares the text with its row's hash. */
static Content read_source(const Corpus *corpus, Arena *arena, Str path) {
    FileIndex file = corpus_find(corpus, path);
    bool had_no_secret = file != NO_FILE && !(corpus_file(corpus, file)->flags & FILE_MASKED);
    if (had_no_secret) return content_read_unmasked(arena, corpus->root, path);
    return folder_read_source(corpus, arena, path);
}

static bool list_folder(const Corpus *corpus, Str folder, FsEntries *out) {
    return folder_list(corpus, ((const IndexedCorpus *)corpus)->view->data_dir, folder, out);
}

/* Reading them must stay a small part of indexing. The steps are wide, so that edits seldom change the number. */
static size_t commits_worth_reading(const Corpus *corpus) {
    size_t commits = COMMITS_MIN;
    while (commits < COMMITS_MAX && 2 * commits * TERMS_PER_COMMIT <= corpus->terms) commits *= 2;
    return commits;
}

static const Commits *commits(Corpus *corpus) {
    IndexedCorpus *checkout = indexed_of(corpus);
    const CorpusPlace *place = checkout->place;
    const IndexPlace *index = &checkout->view->place;
    CommitSource source = {.root = place->history_root.len ? place->history_root : corpus->root,
                           .revision = place->history_revision,
                           .most = commits_worth_reading(corpus)};
    if (index->path.len) source.file = str_format(corpus->arena, "%.*s" STORE_COMMITS_ENDING, STR_ARG(index->path));
    commits_refresh(&checkout->commits, &source, corpus->stemmer);
    return &checkout->commits;
}

const CorpusKind CORPUS_CHECKOUT = {
    .scheme = "",
    .locate = root_choose,
    .open_for = open_for,
    .find_files = indexed_find_files,
    .count_files = indexed_count_files,
    .find_definitions = indexed_find_definitions,
    .sift = indexed_sift,
    .count_term = indexed_count_term,
    .match_terms = indexed_match_terms,
    .commits = commits,
    .read_outline = indexed_read_outline,
    .read_source = read_source,
    .read_whole = folder_read_whole,
    .list_folder = list_folder,
};

bool checkout_require(const CorpusKind *kind, Str root, const char *what, Error *err) {
    if (kind == &CORPUS_CHECKOUT) return true;
    return error_set(err, ERROR_USAGE, "%s needs a checkout, and %.*s is not one", what, STR_ARG(root));
}

bool checkout_state(const Corpus *corpus, const char *what, CheckoutState *out, Error *err) {
    if (!checkout_require(corpus->kind, corpus->root, what, err)) return false;
    const IndexedCorpus *checkout = (const IndexedCorpus *)corpus;
    *out = (CheckoutState){.indexed = checkout->changes.indexed,
                           .removed = checkout->changes.removed,
                           .nodes = checkout->changes.nodes,
                           .edges = checkout->changes.edges,
                           .in_memory = checkout->view->place.in_memory,
                           .is_held = checkout->view->stands_in,
                           .data_dir = checkout->view->data_dir};
    return true;
}

bool checkout_decode_outline(Corpus *corpus, Str bytes, Outline *out) {
    bool is_checkout = corpus->kind == &CORPUS_CHECKOUT;
    if (is_checkout && outline_decode(&indexed_of(corpus)->view->compressor, corpus->arena, bytes, out)) return true;
    *out = (Outline){0};
    return false;
}

bool checkout_recall_outline(Corpus *corpus, uint64_t hash, Outline *out) {
    if (corpus->kind != &CORPUS_CHECKOUT) return false;
    Str stored = store_outline(indexed_of(corpus)->view->store, corpus->arena, hash);
    return stored.len && checkout_decode_outline(corpus, stored, out);
}
