#include "code/corpus/kinds/unindexed.h"

#include "code/corpus/kinds/folder.h"
#include "code/index/analysis.h"
#include "code/index/registry.h"

#include "code/tree/rescan.h"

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

/* In a worker, as an index would. False if that is lost. */
static bool parse(Unindexed *unindexed, Arena *arena, FileRow *row, Str text, Outline *out) {
    Buf message = {0};
    analysis_encode_request(&(AnalysisRequest){row->path, row->format, .text = text}, &message);
    workers_submit(unindexed->workers, 0, buf_str(&message), analysis_deadline_ms(text));
    WorkerResult result = workers_collect(unindexed->workers);
    buf_free(&message);
    Analysis analysis;
    if (result.lost || !analysis_decode(result.output, &analysis)) return false;
    row->sizes = str_copy(arena, analysis.keys.sizes);
    return outline_decode(&unindexed->compressor, arena, str_copy(arena, analysis.outline), out);
}

static Outline read_outline(Corpus *corpus, Arena *arena, FileIndex file) {
    FileRow *row = &corpus->files.items[file];
    Arena scratch = {0};
    Content content = folder_read_source(corpus, &scratch, row->path);
    bool is_same = examine(corpus, file) && !content.skip && file_content_hash(row->format, content.text) == row->hash;
    Outline outline;
    if (!is_same || !parse((Unindexed *)corpus, arena, row, content.text, &outline)) {
        /* An index knows what to do with a file that changes, or that its grammar fails on. */
        unindexed_give_up(corpus);
        outline = (Outline){.symbols = {ARENA_NEW(arena, Symbol, 1), 1, 0}};
    }
    arena_free(&scratch);
    return outline;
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
    Unindexed unindexed = {.data_dir = place->data_dir, .workers = workers_new(&ANALYSIS_WORKER, 1)};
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
