#include "code/grep/scope.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"

/* Of one glob's braces: each pair multiplies the rest. */
enum { EXPANSIONS_MAX = 1000 };

typedef struct {
    const IgnoreRules *rule;
    bool leaves_out;
} Glob;

struct ScopeFilter {
    const SearchScope *scope;
    VEC(Glob) globs;
    bool has_wanted_glob;
    bool admits_all;
};

typedef struct {
    Corpus *corpus;
    const ScopeFilter *filter;
    StrList files;
    bool has_listed_folders; /* so `files` are in no order */
} Gathering;

/* Appends "*.js" and "*.ts" for "*.{js,ts}". */
static void expand_braces(Arena *arena, Str glob, StrList *out) {
    size_t close = str_find_char(glob, '}');
    size_t open = close == STR_NONE ? STR_NONE : str_find_last(str_slice(glob, 0, close), '{');
    if (open == STR_NONE) {
        vec_push(arena, out, glob);
        return;
    }
    Str choices = str_format(arena, "%.*s,", STR_ARG(str_slice(glob, open + 1, close)));
    for (Str choice; out->count < EXPANSIONS_MAX && str_next(&choices, ',', &choice);) {
        expand_braces(arena, str_splice(arena, glob, open, close + 1, choice), out);
    }
}

static void add_glob(Arena *arena, ScopeFilter *filter, Str text) {
    bool leaves_out = str_starts(text, S("!"));
    if (leaves_out) text = str_skip(text, 1);
    if (str_starts(text, S("./"))) text = str_skip(text, 1);
    StrList lines = {0};
    expand_braces(arena, text, &lines);
    const IgnoreRules *rule = ignore_push(arena, NULL, S(""), str_join(arena, &lines, "\n"));
    vec_push(arena, &filter->globs, (Glob){rule, leaves_out});
    filter->has_wanted_glob |= !leaves_out;
}

/* The last glob that matches decides. When some files are asked for, a file that matches none is not wanted. */
static bool passes_globs(const ScopeFilter *filter, Str path, bool is_directory) {
    for (size_t i = filter->globs.count; i-- > 0;) {
        const Glob *glob = &filter->globs.items[i];
        if (ignore_matches(glob->rule, path, is_directory)) return !glob->leaves_out;
    }
    return is_directory || !filter->has_wanted_glob;
}

static bool passes(const ScopeFilter *filter, Str path, bool is_directory) {
    if (filter->scope->without_hidden && str_starts(path_name(path), S("."))) return false;
    return passes_globs(filter, path, is_directory);
}

static bool matches_any(const StrList *globs, Str name) {
    for (size_t i = 0; i < globs->count; i++) {
        if (glob_matches(globs->items[i], name)) return true;
    }
    return false;
}

/* `folder` is the one that was named, which no glob can leave out. */
bool scope_filter_admits(const ScopeFilter *filter, Str folder, Str path) {
    const SearchScope *scope = filter->scope;
    if (scope->type_globs.count && !matches_any(&scope->type_globs, path_name(path))) return false;
    if (matches_any(&scope->refused_globs, path_name(path))) return false;
    if (!passes(filter, path, false)) return false;
    if (scope->most_depth && str_count(str_skip(path, folder.len + 1), '/') >= scope->most_depth) return false;
    bool judges_folders = filter->globs.count || scope->without_hidden;
    for (Str above = path_parent(path); judges_folders && above.len > folder.len; above = path_parent(above)) {
        if (!passes(filter, above, true)) return false;
    }
    return true;
}

const ScopeFilter *scope_filter_new(Arena *arena, const SearchScope *scope) {
    ScopeFilter *filter = ARENA_NEW(arena, ScopeFilter, 1);
    filter->scope = scope;
    for (size_t i = 0; i < scope->globs.count; i++) add_glob(arena, filter, scope->globs.items[i]);
    bool has_globs = scope->globs.count || scope->type_globs.count || scope->refused_globs.count;
    filter->admits_all = !has_globs && !scope->without_hidden && !scope->most_depth;
    return filter;
}

static void offer_file(Gathering *gathering, Str folder, Str path) {
    if (gathering->filter->admits_all || scope_filter_admits(gathering->filter, folder, path))
        vec_push(gathering->corpus->arena, &gathering->files, path);
}

static bool is_regular_file(const FileRow *row) {
    return row->skip != SKIP_SYMLINK && row->skip != SKIP_SPECIAL && row->skip != SKIP_WORKTREE;
}

/* The rows that lie in a folder follow one another, from "folder/" up to the name with the next byte for its slash. */
static FileRows rows_in(Arena *arena, const FileRows *rows, Str folder) {
    if (!folder.len || !rows->count) return *rows;
    FileIndex first = file_rows_first_from(rows, str_format(arena, "%.*s/", STR_ARG(folder)));
    FileIndex end = file_rows_first_from(rows, str_format(arena, "%.*s%c", STR_ARG(folder), '/' + 1));
    return (FileRows){rows->items + first, end - first, 0};
}

/* In the order of their paths. Returns how many lie in the folder. */
static size_t offer_listed(Gathering *gathering, Str folder) {
    Corpus *corpus = gathering->corpus;
    FileRows indexed = rows_in(corpus->arena, &corpus->files, folder);
    FileRows skipped = rows_in(corpus->arena, &corpus->skipped_files, folder);
    size_t inside = indexed.count;
    FileIndex next = 0;
    for (size_t i = 0; i < skipped.count; i++) {
        if (!is_regular_file(&skipped.items[i])) continue;
        FileIndex stop = file_rows_first_from(&indexed, skipped.items[i].path);
        for (; next < stop; next++) offer_file(gathering, folder, indexed.items[next].path);
        offer_file(gathering, folder, skipped.items[i].path);
        inside++;
    }
    for (; next < indexed.count; next++) offer_file(gathering, folder, indexed.items[next].path);
    return inside;
}

/* The index knows nothing of ignored files, so the corpus is asked for each folder. */
static void offer_all_below(Gathering *gathering, Str folder, Str directory) {
    Corpus *corpus = gathering->corpus;
    FsEntries entries;
    gathering->has_listed_folders = true;
    if (!corpus_list_folder(corpus, directory, &entries)) {
        /* Reading it fails too, and the reply then names it. */
        vec_push(corpus->arena, &gathering->files, directory);
        return;
    }
    for (size_t i = 0; i < entries.count; i++) {
        FsEntry entry = entries.items[i];
        Str path = path_join(corpus->arena, directory, entry.name);
        if (entry.kind == FS_FILE) offer_file(gathering, folder, path);
        if (entry.kind == FS_DIRECTORY && passes(gathering->filter, path, true))
            offer_all_below(gathering, folder, path);
    }
}

static void add_path(Gathering *gathering, Str path) {
    Corpus *corpus = gathering->corpus;
    FsEntries entries;
    bool is_folder = !path.len || corpus_list_folder(corpus, path, &entries);
    if (!is_folder) {
        vec_push(corpus->arena, &gathering->files, path);
        return;
    }
    if (gathering->filter->scope->with_ignored) {
        offer_all_below(gathering, path, path);
        return;
    }
    size_t listed = offer_listed(gathering, path);
    bool is_ignored = path.len && !listed;
    if (is_ignored) offer_all_below(gathering, path, path);
}

StrList scope_files(Corpus *corpus, const SearchScope *scope) {
    Gathering gathering = {.corpus = corpus, .filter = scope_filter_new(corpus->arena, scope)};
    for (size_t i = 0; i < scope->paths.count; i++) add_path(&gathering, scope->paths.items[i]);

    StrList *files = &gathering.files;
    if (scope->paths.count == 1 && !gathering.has_listed_folders) return *files;
    str_list_sort(files);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (!kept || !str_equal(files->items[kept - 1], files->items[i])) files->items[kept++] = files->items[i];
    }
    files->count = kept;
    return *files;
}
