#include "code/corpus/kinds/unindexed.h"

#include "code/corpus/kinds/folder.h"
#include "code/index/analysis.h"
#include "code/index/registry.h"
#include "code/tree/rescan.h"
#include "os/parallel.h"

enum { WORKERS_MAX = 8 };

typedef struct {
    Corpus corpus; /* first, so that a pointer to it is one to the whole */
    Str data_dir;
    Workers *workers;
    Compressor compressor;
    bool needs_index;
} Unindexed;

static const CorpusKind CORPUS_UNINDEXED;

void unindexed_give_up(Corpus *corpus) {
    if (corpus->kind == &CORPUS_UNINDEXED) ((Unindexed *)corpus)->needs_index = true;
}

static FileIndexes find_files(Corpus *corpus, Clue clue) {
    (void)clue;
    unindexed_give_up(corpus);
    return (FileIndexes){0};
}

static size_t count_files(Corpus *corpus, Clue clue) { return find_files(corpus, clue).count; }

static SymbolPlaces find_definitions(Corpus *corpus, Str owner, Str name) {
    (void)owner;
    (void)name;
    unindexed_give_up(corpus);
    return (SymbolPlaces){0};
}

static TermCounts count_term(Corpus *corpus, Term term, Str word) {
    (void)term;
    (void)word;
    unindexed_give_up(corpus);
    return (TermCounts){0};
}

static bool examine(const Corpus *corpus, FileIndex file) {
    FileRow *row = &corpus->files.items[file];
    if (row->skip || row->format.len) return !row->skip;
    Arena scratch = {0};
    Content content = folder_read_source(corpus, &scratch, row->path);
    row->flags = 0;
    analysis_describe(&content, row);
    arena_free(&scratch);
    return !row->skip;
}

/* An index knows what to do with a file that changes, or that its grammar fails on. Here it has no symbols. */
static void give_up_on(Corpus *corpus, FileIndex file) {
    unindexed_give_up(corpus);
    corpus_loaded(corpus, file)->outline = (Outline){.symbols = {ARENA_NEW(corpus->arena, Symbol, 1), 1, 0}};
}

static void start_parsing(Unindexed *unindexed, FileIndex file) {
    Corpus *corpus = &unindexed->corpus;
    const FileRow *row = corpus_file(corpus, file);
    Arena scratch = {0};
    Content content = folder_read_source(corpus, &scratch, row->path);
    if (examine(corpus, file) && !content.skip && file_content_hash(row->format, content.text) == row->hash) {
        AnalysisRequest request = {row->path, row->format, content.text, .needs_no_keys = true};
        analysis_submit(unindexed->workers, file, &request);
    } else {
        give_up_on(corpus, file);
    }
    arena_free(&scratch);
}

static void finish_parsing(Unindexed *unindexed) {
    Corpus *corpus = &unindexed->corpus;
    Arena *arena = corpus->arena;
    WorkerResult result = workers_collect(unindexed->workers);
    FileIndex file = (FileIndex)result.job;
    Outline *outline = &corpus_loaded(corpus, file)->outline;
    Analysis analysis;
    bool is_parsed = analysis_decode(result, &analysis) &&
                     outline_decode(&unindexed->compressor, arena, str_copy(arena, analysis.outline), outline);
    if (!is_parsed) give_up_on(corpus, file);
    /* Only ranking reads the sizes, but their number is that of the symbols. */
    size_t symbols = outline_own_count(outline);
    corpus->files.items[file].sizes = (Str){ARENA_NEW(arena, char, symbols), symbols};
}

/* In workers, as an index would. The outlines go straight into the corpus's cache. */
static void parse_all(Corpus *corpus, const FileIndexes *files) {
    Unindexed *unindexed = (Unindexed *)corpus;
    for (size_t i = 0; i < files->count; i++) {
        if (corpus_loaded(corpus, files->items[i])->outline.symbols.count) continue;
        if (!workers_have_room(unindexed->workers)) finish_parsing(unindexed);
        start_parsing(unindexed, files->items[i]);
    }
    while (workers_are_busy(unindexed->workers)) finish_parsing(unindexed);
}

static Outline read_outline(Corpus *corpus, Arena *arena, FileIndex file) {
    (void)arena;
    parse_all(corpus, &(FileIndexes){&file, 1, 1});
    return corpus_loaded(corpus, file)->outline;
}

static bool list_folder(const Corpus *corpus, Str folder, FsEntries *out) {
    return folder_list(corpus, ((const Unindexed *)corpus)->data_dir, folder, out);
}

static const CorpusKind CORPUS_UNINDEXED = {
    .scheme = "",
    .find_files = find_files,
    .count_files = count_files,
    .find_definitions = find_definitions,
    .count_term = count_term,
    .examine = examine,
    .expect_outlines = parse_all,
    .read_outline = read_outline,
    .read_source = folder_read_source,
    .read_whole = folder_read_whole,
    .list_folder = list_folder,
};

/* Until it is examined, any file may have a secret in it. */
static void take_files(Corpus *corpus, const Entries *entries) {
    corpus->files.items = ARENA_NEW(corpus->arena, FileRow, entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        const Entry *entry = &entries->items[i];
        FileRow row = {.path = entry->path, .flags = FILE_MASKED};
        if (entry->kind == FS_FILE) {
            corpus->files.items[corpus->files.count++] = row;
        } else {
            row.skip = content_read(corpus->arena, corpus->root, entry->path, entry->kind).skip;
            vec_push(corpus->arena, &corpus->skipped_files, row);
        }
    }
}

bool unindexed_open_for(Arena *arena, const CorpusPlace *place, CorpusUse *use, void *context, bool *needs_index,
                        Error *err) {
    Entries entries;
    *needs_index = false;
    if (!list_tree(arena, place->root, &entries, err)) return false;
    drop_stored_data(arena, place->data_dir, place->root, &entries);
    Unindexed unindexed = {.data_dir = place->data_dir,
                           .workers = workers_new(&ANALYSIS_WORKER, MIN(parallel_cores(), WORKERS_MAX))};
    Corpus *corpus = &unindexed.corpus;
    *corpus = (Corpus){&CORPUS_UNINDEXED, place->root, registry_id(arena, place->root), .arena = arena};
    corpus->stemmer = stemmer_new(STEMMER_FOR_QUERY);
    take_files(corpus, &entries);

    bool ok = use(corpus, context, err);
    *needs_index = unindexed.needs_index;
    corpus_cache_empty(&corpus->cache);
    stemmer_free(corpus->stemmer);
    compressor_free(&unindexed.compressor);
    workers_free(unindexed.workers);
    return ok;
}
