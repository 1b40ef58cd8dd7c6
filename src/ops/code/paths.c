#include "ops/code/paths.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"
#include "os/data_dir.h"

enum { BYTES_PER_EDIT = 4, NOTED_PATH_BYTES_MAX = 60 };

static bool starts_from_here(Str given) {
    Str first = str_slice(given, 0, str_find_char(given, '/'));
    return str_among(first, ". .. ~");
}

/* The absolute path that is meant. It need not exist. */
static Str locate(const Request *request, const Corpus *corpus, Str given) {
    Arena *arena = corpus->arena;
    Str from_root = path_normalize(arena, path_join(arena, corpus->root, given));
    /* A server's directory means nothing to its client. */
    if (request->is_tool_call) return from_root;
    Str from_here = fs_absolute(arena, given);
    bool is_inside = path_is_within(fs_absolute(arena, S(".")), corpus->root);
    if (starts_from_here(given) && (is_inside || str_starts(given, S("~")))) return from_here;
    if (fs_info(from_root).kind != FS_MISSING || fs_info(from_here).kind == FS_MISSING) return from_root;
    return from_here;
}

static bool is_in_both_places(const Corpus *corpus, Str given) {
    if (!given.len || path_is_absolute(given) || starts_from_here(given)) return false;
    Str from_root = path_normalize(corpus->arena, path_join(corpus->arena, corpus->root, given));
    Str from_here = fs_absolute(corpus->arena, given);
    return path_is_within(from_here, corpus->root) && !str_equal(from_here, from_root) &&
           fs_info(from_root).kind != FS_MISSING && fs_info(from_here).kind != FS_MISSING;
}

Str paths_note_on_namesake(const Request *request, const Corpora *corpora, const StrList *given) {
    bool is_from_client = request->is_tool_call || request->roots;
    if (request->json || is_from_client || corpora->count != 1 || corpora->items[0]->kind->look_up) return S("");
    for (size_t i = 0; i < given->count; i++) {
        Str path = given->items[i];
        if (!is_in_both_places(corpora->items[0], path)) continue;
        if (path.len > NOTED_PATH_BYTES_MAX || str_find_char(path, '\n') != STR_NONE)
            return S("Paths start at the root; put ./ before one for this folder's.\n");
        return str_format(request->arena, "Took the root's %.*s; this folder's is ./%.*s\n", STR_ARG(path),
                          STR_ARG(path));
    }
    return S("");
}

static bool is_in_version_control(Str path) {
    for (Str part; str_next(&path, '/', &part);) {
        if (ignore_is_version_control(part)) return true;
    }
    return false;
}

static bool refuse_outside(const Corpus *corpus, Str given, Error *err) {
    return error_set(err, ERROR_INPUT, "%.*s is outside the repository %.*s", STR_ARG(given), STR_ARG(corpus->root));
}

/* The indexed file that was most likely meant: one of that name elsewhere, else a like name in that folder. Or "". */
static Str likest_path(Corpus *corpus, Str path) {
    FileIndexes namesakes = corpus_files_ending(corpus, path_name(path));
    if (namesakes.count) return corpus_path(corpus, namesakes.items[0]);
    Str best = S("");
    size_t fewest_edits = 1 + path_name(path).len / BYTES_PER_EDIT;
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        Str other = corpus_path(corpus, file);
        if (!str_equal(path_parent(other), path_parent(path))) continue;
        size_t edits = str_distance(path_name(other), path_name(path));
        if (edits >= fewest_edits || !corpus_examine(corpus, file)) continue;
        best = other;
        fewest_edits = edits;
    }
    return best;
}

static bool refuse_missing(Corpus *corpus, Str given, Str from_root, Error *err) {
    Str likest = likest_path(corpus, from_root);
    Str hint = S("");
    if (likest.len)
        hint = str_format(corpus->arena, "; did you mean %.*s%.*s?", STR_ARG(corpus->prefix), STR_ARG(likest));
    return error_set(err, ERROR_NOT_FOUND, "%.*s: no such file or folder in the repository%.*s", STR_ARG(given),
                     STR_ARG(hint));
}

CorpusPaths paths_ending_in(const Corpora *corpora, Str given) {
    Corpora meant = corpora_narrow(corpora, &given);
    return corpora_paths_ending(&meant, path_normalize(corpora->arena, given));
}

Str paths_glob_from_root(const Request *request, Corpus *corpus, Str given) {
    if (!path_is_absolute(given) && !starts_from_here(given)) return given;
    Str full = locate(request, corpus, given);
    return path_is_within(full, corpus->root) ? str_skip(full, corpus->root.len) : S("");
}

static bool resolve_in(const Request *request, Corpus *corpus, Str given, Str full, RepoEntry *out, Error *err) {
    Str real;
    if (!fs_resolve(corpus->arena, full, &real, err)) {
        if (!path_is_within(full, corpus->root)) return refuse_outside(corpus, given, err);
        return err->kind == ERROR_NOT_FOUND && refuse_missing(corpus, given, path_below(full, corpus->root), err);
    }
    if (!path_is_within(real, corpus->root)) return refuse_outside(corpus, given, err);
    FsKind kind = fs_info(real).kind;
    *out = (RepoEntry){corpus, path_below(real, corpus->root), kind == FS_DIRECTORY};
    if (is_in_version_control(out->path))
        return error_set(err, ERROR_INPUT, "%.*s is version control's own, and is never read", STR_ARG(given));
    if (kind == FS_FILE && data_dir_holds(request->data_dir, real))
        return error_set(err, ERROR_INPUT, "%.*s is winnow's own, and no part of the repository", STR_ARG(given));
    if (kind != FS_FILE && kind != FS_DIRECTORY)
        return error_set(err, ERROR_INPUT, "%.*s is a %s", STR_ARG(given), SKIP_REMARKS[SKIP_SPECIAL].explanation);
    return true;
}

/* For a corpus that is no folder on disk. */
static bool look_up_in(Corpus *corpus, Str given, Str from_root, RepoEntry *out, Error *err) {
    Str path = path_normalize(corpus->arena, from_root);
    if (str_is(path, ".")) path = S("");
    FsKind kind = corpus->kind->look_up(corpus, path);
    *out = (RepoEntry){corpus, path, kind == FS_DIRECTORY};
    return kind != FS_MISSING || refuse_missing(corpus, given, path, err);
}

bool paths_resolve(const Request *request, const Corpora *corpora, Str given, RepoEntries *out, Error *err) {
    Arena *arena = corpora->arena;
    Str rest = given;
    Corpora meant = corpora_narrow(corpora, &rest);
    bool has_prefix = rest.len < given.len;
    bool has_error = false;
    *out = (RepoEntries){0};
    for (size_t i = 0; i < meant.count; i++) {
        Corpus *corpus = meant.items[i];
        RepoEntry entry;
        Error failure;
        if (corpus->kind->look_up) {
            if (look_up_in(corpus, given, rest, &entry, has_error ? &failure : err)) vec_push(arena, out, entry);
            continue;
        }
        Str full =
            has_prefix ? path_normalize(arena, path_join(arena, corpus->root, rest)) : locate(request, corpus, given);
        if (resolve_in(request, corpus, given, full, &entry, &failure)) {
            vec_push(arena, out, entry);
        } else if (!has_error || path_is_within(full, corpus->root)) {
            /* That it lies outside one repository says less than what is wrong with it in another. */
            *err = failure;
            has_error = true;
        }
    }
    return out->count > 0;
}
