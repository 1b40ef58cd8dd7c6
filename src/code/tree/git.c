#include "code/tree/git.h"

#include <stdlib.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"

enum { POINTER_BYTES_MAX = 8192, GIT_TIMEOUT_MS = 60000 };

/* The path that a one-line file names after `prefix`, or "". */
static Str read_pointer(Arena *arena, Str file, Str prefix) {
    Str text;
    Error ignored;
    if (!fs_read(arena, file, POINTER_BYTES_MAX, &text, &ignored) || !str_starts(text, prefix)) return S("");
    return path_normalize(arena, path_join(arena, path_parent(file), str_trim(str_skip(text, prefix.len))));
}

GitDirectories git_directories(Arena *arena, Str checkout) {
    Str own = path_join(arena, checkout, S(".git"));
    if (fs_info(own).kind != FS_DIRECTORY) own = read_pointer(arena, own, S("gitdir:"));
    if (!own.len) return (GitDirectories){own, own};
    Str common = read_pointer(arena, path_join(arena, own, S("commondir")), S(""));
    return (GitDirectories){own, common.len ? common : own};
}

Str git_enclosing_checkout(Arena *arena, Str directory) {
    while (fs_info(path_join(arena, directory, S(".git"))).kind == FS_MISSING) {
        if (directory.len <= 1) return S("");
        directory = path_parent(directory);
    }
    return directory;
}

static Str xdg_git_file(Arena *arena, Str name) {
    Str base = str_from(getenv("XDG_CONFIG_HOME"));
    if (!base.len) base = path_join(arena, fs_home(), S(".config"));
    return path_join(arena, path_join(arena, base, S("git")), name);
}

StrList git_user_configs(Arena *arena) {
    StrList configs = {0};
    vec_push(arena, &configs, path_join(arena, fs_home(), S(".gitconfig")));
    vec_push(arena, &configs, xdg_git_file(arena, S("config")));
    return configs;
}

/* What git prints, or "" when it fails. */
static Str run_git(Arena *arena, Str directory, const StrList *words) {
    /* Inside a git hook these point at that hook's repository. */
    static const char *const ENVIRONMENT[] = {"GIT_DIR",
                                              "GIT_WORK_TREE",
                                              "GIT_INDEX_FILE",
                                              "GIT_COMMON_DIR",
                                              "GIT_OPTIONAL_LOCKS=0",
                                              "GIT_NO_LAZY_FETCH=1",
                                              "GIT_ALLOW_PROTOCOL=",
                                              NULL};
    static const char *const START[] = {"git", "-c", "core.fsmonitor=false"};
    const char **argv = ARENA_NEW(arena, const char *, COUNT_OF(START) + words->count + 1);
    memcpy(argv, START, sizeof START);
    for (size_t i = 0; i < words->count; i++) argv[COUNT_OF(START) + i] = str_c(arena, words->items[i]);
    Command command = {argv, str_c(arena, directory), ENVIRONMENT, GIT_TIMEOUT_MS};
    CommandResult result;
    Error ignored;
    return process_run(arena, &command, &result, &ignored) && result.status == 0 ? result.output : S("");
}

static StrList split(Arena *arena, Str text, char separator) {
    StrList parts = {0};
    for (Str part; str_next(&text, separator, &part);) vec_push(arena, &parts, part);
    return parts;
}

Str git_excludes_file(Arena *arena, Str checkout) {
    StrList words = split(arena, S("config --path --get core.excludesFile"), ' ');
    Str configured = str_trim_end(run_git(arena, checkout, &words));
    return configured.len ? path_join(arena, checkout, configured) : xdg_git_file(arena, S("ignore"));
}

StrList git_tracked_but_ignored(Arena *arena, Str directory, Str patterns) {
    StrList words = split(arena, S("ls-files -z --cached --ignored --exclude-standard"), ' ');
    for (Str pattern; str_next_line(&patterns, &pattern);) {
        vec_push(arena, &words, str_format(arena, "--exclude=%.*s", STR_ARG(pattern)));
    }
    return split(arena, run_git(arena, directory, &words), '\0');
}
