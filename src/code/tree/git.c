#include "code/tree/git.h"

#include "base/text/path.h"
#include "os/env.h"
#include "os/fs.h"
#include "os/process/run.h"

enum { GIT_TIMEOUT_MS = 60000, PATH_BYTES_PER_RUN = 64 << 10 };

static Str xdg_git_file(Arena *arena, Str name) {
    Str base = env_get(ENV_XDG_CONFIG_HOME);
    if (!base.len) base = path_join(arena, fs_home(), S(".config"));
    return path_join(arena, path_join(arena, base, S("git")), name);
}

static StrList split(Arena *arena, Str text, char separator) {
    StrList parts = {0};
    for (Str part; str_next(&text, separator, &part);) vec_push(arena, &parts, part);
    return parts;
}

StrList git_words(Arena *arena, const char *words) { return split(arena, str_from(words), ' '); }

/* Warnings may come before it. */
static Str fatal_line(Str errors) {
    size_t fatal = str_find(errors, S("\nfatal: "));
    if (fatal != STR_NONE && str_starts(errors, S("warning: "))) errors = str_skip(errors, fatal + 1);
    return str_slice(errors, 0, str_find_char(errors, '\n'));
}

static bool run_command(Arena *arena, Str directory, const StrList *words, const char *index_file, Str input,
                        Str *output, Error *err) {
    /* Inside a git hook the first ones point at that hook's repository. */
    const char *const environment[] = {"GIT_DIR",
                                       "GIT_WORK_TREE",
                                       "GIT_COMMON_DIR",
                                       "GIT_OBJECT_DIRECTORY",
                                       "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                       "GIT_SHALLOW_FILE",
                                       "GIT_CONFIG", /* makes `git config` read other settings than the rest of git */
                                       "GIT_GLOB_PATHSPECS", /* these clash with --literal-pathspecs */
                                       "GIT_NOGLOB_PATHSPECS",
                                       "GIT_ICASE_PATHSPECS",
                                       "GIT_OPTIONAL_LOCKS=0",
                                       "GIT_NO_LAZY_FETCH=1",
                                       "GIT_ALLOW_PROTOCOL=",
                                       index_file ? str_format(arena, "GIT_INDEX_FILE=%s", index_file).data
                                                  : "GIT_INDEX_FILE",
                                       NULL};
    static const char *const START[] = {"git", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"};
    const char **argv = ARENA_NEW(arena, const char *, COUNT_OF(START) + words->count + 1);
    memcpy(argv, START, sizeof START);
    for (size_t i = 0; i < words->count; i++) argv[COUNT_OF(START) + i] = str_c(arena, words->items[i]);
    Command command = {.argv = argv, .directory = str_c(arena, directory), .environment = environment};
    CommandResult result;
    if (!process_run(arena, &command, input, GIT_TIMEOUT_MS, &result, err)) return false;
    *output = result.output;
    return result.status == 0 || error_set(err, ERROR_INPUT, "git failed in %.*s: %.*s", STR_ARG(directory),
                                           STR_ARG(fatal_line(result.errors)));
}

bool git_run(Arena *arena, Str directory, const StrList *words, const char *index_file, Str *output, Error *err) {
    return run_command(arena, directory, words, index_file, S(""), output, err);
}

bool git_run_with_input(Arena *arena, Str directory, const StrList *words, Str input, Str *output, Error *err) {
    return run_command(arena, directory, words, NULL, input, output, err);
}

bool git_run_on_paths(Arena *arena, Str directory, const StrList *words, const StrList *paths, Str *output,
                      Error *err) {
    Buf joined = {0};
    bool ok = true;
    for (size_t next = 0; ok && next < paths->count;) {
        StrList all = {0};
        for (size_t i = 0; i < words->count; i++) vec_push(arena, &all, words->items[i]);
        vec_push(arena, &all, S("--"));
        for (size_t bytes = 0; next < paths->count && bytes < PATH_BYTES_PER_RUN; next++) {
            vec_push(arena, &all, paths->items[next]);
            bytes += paths->items[next].len + sizeof(char *);
        }
        ok = git_run(arena, directory, &all, NULL, output, err);
        if (ok) buf_add(&joined, *output);
    }
    *output = buf_finish(&joined, arena);
    return ok;
}

/* What git prints, or "" when it fails. */
static Str run_git(Arena *arena, Str directory, const StrList *words) {
    Str output;
    Error ignored;
    return git_run(arena, directory, words, NULL, &output, &ignored) ? output : S("");
}

bool git_without_filters(Arena *arena, Str directory, const char *words, StrList *out, Error *err) {
    StrList query = git_words(arena, "config -z --name-only --get-regexp ^filter[.]");
    StrList settings = split(arena, run_git(arena, directory, &query), '\0');
    *out = (StrList){0};
    for (size_t i = 0; i < settings.count; i++) {
        Str name = settings.items[i];
        if (str_find_char(name, '=') != STR_NONE)
            return error_set(err, ERROR_INPUT, "%.*s: git's setting %.*s cannot be switched off", STR_ARG(directory),
                             STR_ARG(name));
        vec_push(arena, out, S("-c"));
        vec_push(arena, out, str_format(arena, "%.*s=", STR_ARG(name)));
    }
    StrList rest = git_words(arena, words);
    for (size_t i = 0; i < rest.count; i++) vec_push(arena, out, rest.items[i]);
    return true;
}

bool git_commit(Arena *arena, Str directory, Str revision, Str *id, Error *err) {
    StrList words = git_words(arena, "rev-parse --verify --end-of-options");
    vec_push(arena, &words, str_format(arena, "%.*s^{commit}", STR_ARG(revision)));
    if (!git_enclosing_checkout(arena, directory).len)
        return error_set(err, ERROR_INPUT, "%.*s is not in a git repository", STR_ARG(directory));
    *id = str_trim(run_git(arena, directory, &words));
    if (id->len) return true;
    /* Git may be missing, or refuse a repository that another user owns. */
    StrList probe = git_words(arena, "rev-parse --git-dir");
    Str ignored;
    return git_run(arena, directory, &probe, NULL, &ignored, err) &&
           error_set(err, ERROR_INPUT, "%.*s has no commit '%.*s'", STR_ARG(directory), STR_ARG(revision));
}

static Str config_path(Arena *arena, Str base, Str value) {
    return str_starts(value, S("~/")) ? path_join(arena, fs_home(), str_skip(value, 2)) : path_join(arena, base, value);
}

GitConfig git_config(Arena *arena, Str checkout, GitDirectories directories) {
    GitConfig config = {.excludes_file = xdg_git_file(arena, S("ignore"))};
    Str global = env_get(ENV_GIT_CONFIG_GLOBAL);
    vec_push(arena, &config.files,
             global.len ? fs_absolute(arena, global) : path_join(arena, fs_home(), S(".gitconfig")));
    vec_push(arena, &config.files, xdg_git_file(arena, S("config")));
    vec_push(arena, &config.files, path_join(arena, directories.common, S("config")));
    StrList words = git_words(arena, "config --list --show-origin -z");
    Str rest = run_git(arena, checkout, &words);
    for (Str origin, value; str_next(&rest, '\0', &origin) && str_next(&rest, '\0', &value);) {
        Str name = S("");
        bool is_bare = str_find_char(value, '\n') == STR_NONE;
        str_next(&value, '\n', &name);
        if (str_is(name, "core.excludesfile")) config.excludes_file = config_path(arena, checkout, value);
        if (str_is(name, "core.ignorecase"))
            config.ignores_case = is_bare || str_among(str_lower(arena, value), "true yes on 1");
        if (!str_starts(origin, S("file:"))) continue;
        Str file = path_join(arena, checkout, str_skip(origin, strlen("file:")));
        if (!str_list_has(&config.files, file)) vec_push(arena, &config.files, file);
        if (str_starts(name, S("include")) && str_ends(name, S(".path")))
            vec_push(arena, &config.files, config_path(arena, path_parent(file), value));
    }
    return config;
}

bool git_tracked_but_ignored(Arena *arena, Str directory, Str patterns, StrList *out) {
    StrList words = git_words(arena, "ls-files -z --cached --ignored --exclude-standard");
    for (Str pattern; str_next_line(&patterns, &pattern);)
        vec_push(arena, &words, str_format(arena, "--exclude=%.*s", STR_ARG(pattern)));
    Str output;
    Error ignored;
    bool ok = git_run(arena, directory, &words, NULL, &output, &ignored);
    *out = ok ? split(arena, output, '\0') : (StrList){0};
    return ok;
}
