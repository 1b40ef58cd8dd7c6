#include "ops/code/paths.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"
#include "os/data_dir.h"

enum { BYTES_PER_EDIT = 4 };

static bool starts_from_here(Str given) {
    Str first = str_slice(given, 0, str_find_char(given, '/'));
    return str_among(first, ". .. ~");
}

/* The absolute path that is meant. It need not exist. */
static Str locate(const Request *request, const Repo *repo, Str given) {
    Arena *arena = repo->arena;
    Str from_root = path_normalize(arena, path_join(arena, repo->root, given));
    /* A server's directory means nothing to its client. */
    if (request->is_tool_call) return from_root;
    Str from_here = fs_absolute(arena, given);
    bool is_inside = path_is_within(fs_absolute(arena, S(".")), repo->root);
    if (starts_from_here(given) && (is_inside || str_starts(given, S("~")))) return from_here;
    if (fs_info(from_root).kind != FS_MISSING || fs_info(from_here).kind == FS_MISSING) return from_root;
    return from_here;
}

static bool is_in_version_control(Str path) {
    for (Str part; str_next(&path, '/', &part);) {
        if (ignore_is_version_control(part)) return true;
    }
    return false;
}

static bool refuse_outside(const Repo *repo, Str given, Error *err) {
    return error_set(err, ERROR_INPUT, "%.*s is outside the repository %.*s", STR_ARG(given), STR_ARG(repo->root));
}

/* The indexed file that was most likely meant: one of that name elsewhere, else a like name in that folder. Or "". */
static Str likest_path(Repo *repo, Str path) {
    FileIndexes namesakes = repo_files_ending(repo, path_name(path));
    if (namesakes.count) return repo_path(repo, namesakes.items[0]);
    Str best = S("");
    size_t fewest_edits = 1 + path_name(path).len / BYTES_PER_EDIT;
    for (FileIndex file = 0; file < repo->files.count; file++) {
        Str other = repo_path(repo, file);
        if (!str_equal(path_parent(other), path_parent(path))) continue;
        size_t edits = str_distance(path_name(other), path_name(path));
        if (edits >= fewest_edits) continue;
        best = other;
        fewest_edits = edits;
    }
    return best;
}

static bool refuse_missing(Repo *repo, Str given, Str full, Error *err) {
    Str likest = likest_path(repo, str_skip(full, repo->root.len + 1));
    Str hint = likest.len ? str_format(repo->arena, "; did you mean %.*s?", STR_ARG(likest)) : S("");
    return error_set(err, ERROR_NOT_FOUND, "%.*s: no such file or folder in the repository%.*s", STR_ARG(given),
                     STR_ARG(hint));
}

FileIndexes paths_ending_in(Repo *repo, Str given) {
    return repo_files_ending(repo, path_normalize(repo->arena, given));
}

Str paths_glob_from_root(const Request *request, Repo *repo, Str given) {
    if (!str_starts(given, S("/")) && !starts_from_here(given)) return given;
    Str full = locate(request, repo, given);
    return path_is_within(full, repo->root) ? str_skip(full, repo->root.len) : S("");
}

bool paths_resolve(const Request *request, Repo *repo, Str given, RepoEntry *out, Error *err) {
    Str full = locate(request, repo, given);
    Str real;
    if (!fs_resolve(repo->arena, full, &real, err)) {
        if (!path_is_within(full, repo->root)) return refuse_outside(repo, given, err);
        return err->kind == ERROR_NOT_FOUND && refuse_missing(repo, given, full, err);
    }
    if (!path_is_within(real, repo->root)) return refuse_outside(repo, given, err);
    FsKind kind = fs_info(real).kind;
    *out = (RepoEntry){str_skip(real, repo->root.len + 1), kind == FS_DIRECTORY};
    if (is_in_version_control(out->path))
        return error_set(err, ERROR_INPUT, "%.*s is version control's own, and is never read", STR_ARG(given));
    if (kind == FS_FILE && data_dir_holds(request->data_dir, real))
        return error_set(err, ERROR_INPUT, "%.*s is winnow's own, and no part of the repository", STR_ARG(given));
    if (kind != FS_FILE && kind != FS_DIRECTORY)
        return error_set(err, ERROR_INPUT, "%.*s is a %s", STR_ARG(given), SKIP_REMARKS[SKIP_SPECIAL].explanation);
    return true;
}
