#include "code/corpus/corpus.h"

#include "base/text/path.h"
#include "base/text/utf8.h"
#include "code/tree/notebook.h"

Str corpus_shown_path(const Corpus *corpus, Str path) {
    if (!corpus->prefix.len) return path;
    return str_format(corpus->arena, "%.*s%.*s", STR_ARG(corpus->prefix), STR_ARG(path));
}

FileIndex corpus_first_from(const Corpus *corpus, Str path) { return file_rows_first_from(&corpus->files, path); }

static FileIndex find_exactly(const Corpus *corpus, Str path) {
    FileIndex file = corpus_first_from(corpus, path);
    bool is_listed = file < corpus->files.count && str_equal(corpus_path(corpus, file), path);
    return is_listed && corpus_examine(corpus, file) ? file : NO_FILE;
}

/* A Mac often stores an accent apart from its letter, while people type them as one, and git lists them so. */
FileIndex corpus_find(const Corpus *corpus, Str path) {
    FileIndex file = find_exactly(corpus, path);
    if (file != NO_FILE || utf8_is_ascii(path)) return file;
    Arena scratch = {0};
    for (Utf8Form form = 0; file == NO_FILE && form < UTF8_FORMS; form++)
        file = find_exactly(corpus, utf8_in_form(&scratch, path, form));
    arena_free(&scratch);
    return file;
}

Str corpus_explain_skip(const Corpus *corpus, Str text) {
    for (size_t i = 0; i < corpus->skipped_files.count; i++) {
        const FileRow *file = &corpus->skipped_files.items[i];
        if (!path_ends_with(file->path, text)) continue;
        return str_format(corpus->arena, "%.*s is not indexed: %s.", STR_ARG(text),
                          SKIP_REMARKS[file->skip].explanation);
    }
    return S("");
}

/* A hash table of the files by their names without folders. A slot's files are chained in path order. Each link is a
 * FileIndex plus one, so that 0 ends a chain. */
typedef struct {
    FileIndex *first; /* by slot */
    FileIndex *next;  /* by FileIndex */
} Namesakes;

static size_t slot_of(const Corpus *corpus, Str path) { return hash64(path_name(path)) % corpus->files.count; }

static const Namesakes *namesakes_of(Corpus *corpus) {
    static const char OWNER;
    Namesakes *namesakes = corpus_memo(corpus, &OWNER, sizeof *namesakes);
    if (namesakes->first) return namesakes;
    namesakes->first = ARENA_NEW(corpus_memo_arena(corpus), FileIndex, corpus->files.count);
    namesakes->next = ARENA_NEW(corpus_memo_arena(corpus), FileIndex, corpus->files.count);
    for (FileIndex file = (FileIndex)corpus->files.count; file-- > 0;) {
        FileIndex *first = &namesakes->first[slot_of(corpus, corpus_path(corpus, file))];
        namesakes->next[file] = *first;
        *first = file + 1;
    }
    return namesakes;
}

static FileIndexes files_ending_exactly(Corpus *corpus, Str ending) {
    FileIndexes found = {0};
    if (!corpus->files.count) return found;
    const Namesakes *namesakes = namesakes_of(corpus);
    for (FileIndex link = namesakes->first[slot_of(corpus, ending)]; link; link = namesakes->next[link - 1]) {
        FileIndex file = link - 1;
        if (path_ends_with(corpus_path(corpus, file), ending) && corpus_examine(corpus, file))
            vec_push(corpus->arena, &found, file);
    }
    return found;
}

FileIndexes corpus_files_ending(Corpus *corpus, Str ending) {
    FileIndexes found = files_ending_exactly(corpus, ending);
    for (Utf8Form form = 0; !found.count && !utf8_is_ascii(ending) && form < UTF8_FORMS; form++)
        found = files_ending_exactly(corpus, utf8_in_form(corpus->arena, ending, form));
    return found;
}

const bool *corpus_may_hold(Corpus *corpus, Str text) {
    const bool *sifted = corpus->kind->sift ? corpus->kind->sift(corpus, &(Need){NEED_TEXT, .text = text}) : NULL;
    bool *may_hold = ARENA_NEW(corpus->arena, bool, corpus->files.count);
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        /* A notebook is sifted by its JSON, where the source is escaped. */
        may_hold[file] = !sifted || sifted[file] || path_is_notebook(corpus_path(corpus, file));
    }
    return may_hold;
}

const Language *corpus_language(const Corpus *corpus, FileIndex file) {
    return language_named(corpus_file(corpus, file)->format);
}

LoadedFile *corpus_loaded(Corpus *corpus, FileIndex file) {
    corpus_examine(corpus, file);
    return corpus_cache_file(&corpus->cache, &corpus->files, file);
}

const Outline *corpus_outline(Corpus *corpus, FileIndex file) {
    Outline *outline = &corpus_loaded(corpus, file)->outline;
    if (!outline->symbols.count) *outline = corpus->kind->read_outline(corpus, &corpus->cache.lasting, file);
    return outline;
}

const Source *corpus_source(Corpus *corpus, FileIndex file) {
    Source *source = &corpus_loaded(corpus, file)->source;
    if (source->lines) return source;

    Arena *arena = &corpus->cache.lasting;
    const FileRow *row = corpus_file(corpus, file);
    Content content = corpus->kind->read_source(corpus, arena, row->path);
    bool matches = !content.skip && file_content_hash(row->format, content.text) == row->hash;
    if (!matches) corpus->stale = true;

    source->line_count = corpus_outline(corpus, file)->symbols.items[0].end_line;
    source->text = matches && source->line_count ? content.text : S("");
    source->lines = ARENA_NEW(arena, Str, source->line_count + 1);
    Str rest = source->text;
    for (uint32_t line = 1; line <= source->line_count; line++) {
        if (!str_next_line(&rest, &source->lines[line])) break;
    }
    return source;
}

Str corpus_line(Corpus *corpus, FileIndex file, uint32_t line) {
    const Source *source = corpus_source(corpus, file);
    return line <= source->line_count ? source->lines[line] : S("");
}

const uint32_t *corpus_line_owners(Corpus *corpus, FileIndex file) {
    LoadedFile *loaded = corpus_loaded(corpus, file);
    if (!loaded->owners) loaded->owners = outline_line_owners(&corpus->cache.lasting, corpus_outline(corpus, file));
    return loaded->owners;
}
