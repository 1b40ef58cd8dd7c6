#include "code/tree/walk.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "code/tree/git.h"
#include "os/charsets.h"

/* Installed packages and caches: ignored unless git tracks them or a rule says otherwise. */
#define BUILT_IN_RULES                                                                                           \
    S("node_modules/\n__pycache__/\n.venv/\nsite-packages/\n.tox/\n.mypy_cache/\n.pytest_cache/\n.ruff_cache/\n" \
      ".DS_Store\n")

/* No file has it: real stamps are odd. */
#define STAMP_GIT_FAILED ((Stamp)2)

typedef struct {
    Walk *walk;
    bool partial;                   /* adding to a listing that is already there */
    bool rules_differ;              /* a partial walk met a file of rules that the listing does not watch */
    Map watched;                    /* each watch's path, to its kind */
    const IgnoreRules *outer_rules; /* all that apply to the root from outside it */
    Str git_index;                  /* empty outside git */
} Walker;

static Str absolute(const Walker *walker, Str path) { return path_join(walker->walk->arena, walker->walk->root, path); }

/* Call it before reading what it watches: a change in between is then seen the next time. False when the path
 * is watched already. */
static bool watch(Walker *walker, Str path, WatchKind kind) {
    Walk *walk = walker->walk;
    path = str_copy(walk->arena, path);
    if (kind != WATCH_TRACKED && !map_add(walk->arena, &walker->watched, path, kind)) return false;
    vec_push(walk->arena, &walk->out->watches,
             (Watch){path, kind, watch_stamp(walk->directory, path, kind, walk->now_ns)});
    return true;
}

static void watch_rules(Walker *walker, Str path, WatchKind kind) {
    walker->rules_differ |= watch(walker, path, kind) && walker->partial;
}

/* A project that ignores everything and tracks its files all the same, as Debian's Linux does, is no empty project
 * once it is unpacked without git. */
static Str without_catch_all(Arena *arena, Str rules) {
    Buf kept = {0};
    for (Str line; str_next_line(&rules, &line);) {
        if (!str_among(str_trim_end(line), "* /*")) buf_format(&kept, "%.*s\n", STR_ARG(line));
    }
    return buf_finish(&kept, arena);
}

/* `file` is absolute or from the root; `directory` is absolute. */
static const IgnoreRules *read_rules(Walker *walker, const IgnoreRules *outer, Str directory, Str file) {
    Arena *arena = walker->walk->arena;
    Str bytes;
    Error ignored;
    watch_rules(walker, file, WATCH_RULES);
    if (!fs_read(arena, absolute(walker, file), LIMIT_IGNORE_FILE_BYTES, &bytes, &ignored)) return outer;
    Str rules = text_unix_lines(arena, text_decode(arena, bytes).text);
    if (!walker->git_index.len && str_is(file, ".gitignore")) rules = without_catch_all(arena, rules);
    return ignore_push(arena, outer, directory, rules);
}

static const IgnoreRules *checkout_rules(Walker *walker, Str checkout, GitDirectories git) {
    Arena *arena = walker->walk->arena;
    if (!git.own.len) return ignore_push(arena, NULL, checkout, BUILT_IN_RULES);
    GitConfig config = git_config(arena, checkout, git);
    const IgnoreRules *rules =
        ignore_push(arena, config.ignores_case ? ignore_caseless() : NULL, checkout, BUILT_IN_RULES);
    for (size_t i = 0; i < config.files.count; i++) watch_rules(walker, config.files.items[i], WATCH_RULES);
    rules = read_rules(walker, rules, checkout, config.excludes_file);
    return read_rules(walker, rules, checkout, path_join(arena, git.common, S("info/exclude")));
}

/* A root that its checkout ignores, such as an installed package, was asked for by name: it is read as if outside git.
 */
static void load_outer_rules(Walker *walker) {
    Arena *arena = walker->walk->arena;
    Str root = walker->walk->root;
    walker->outer_rules = checkout_rules(walker, root, (GitDirectories){0});
    Str directory = git_enclosing_checkout(arena, root);
    if (!directory.len) return;
    GitDirectories git = git_directories(arena, directory);
    const IgnoreRules *rules = checkout_rules(walker, directory, git);
    Str below = path_below(root, directory);
    for (Str name; str_next(&below, '/', &name);) {
        rules = read_rules(walker, rules, directory, path_join(arena, directory, S(".gitignore")));
        directory = path_join(arena, directory, name);
        if (ignore_matches(rules, directory, true)) return;
    }
    walker->outer_rules = rules;
    if (git.own.len) walker->git_index = path_join(arena, git.own, S("index"));
}

static FsKind kind_at(const Walker *walker, Str path) {
    return directory_entry_info(walker->walk->directory, path).kind;
}

static FsKind kind_among(const FsEntries *entries, const char *name) {
    for (size_t i = 0; i < entries->count; i++) {
        if (str_is(entries->items[i].name, name)) return entries->items[i].kind;
    }
    return FS_MISSING;
}

/* The rules inside a directory. A nested checkout, such as a submodule, starts afresh. */
static const IgnoreRules *enter(Walker *walker, const IgnoreRules *rules, Str directory, bool has_git, bool has_rules) {
    Arena *arena = walker->walk->arena;
    if (has_git) watch_rules(walker, path_join(arena, directory, S(".git")), WATCH_CHECKOUT);
    if (has_git && directory.len) {
        Str checkout = absolute(walker, directory);
        rules = checkout_rules(walker, checkout, git_directories(arena, checkout));
    }
    if (!has_rules) return rules;
    return read_rules(walker, rules, absolute(walker, directory), path_join(arena, directory, S(".gitignore")));
}

static void add_entry(Walker *walker, Str path, FsKind kind) {
    Walk *walk = walker->walk;
    if (walk->without_stamps) {
        vec_push(walk->arena, &walk->out->entries, (Entry){path, .kind = kind});
        return;
    }
    FsInfo info = directory_entry_info(walk->directory, path);
    if (info.kind != FS_MISSING) vec_push(walk->arena, &walk->out->entries, entry_of(path, info, walk->now_ns));
}

static bool is_linked_worktree(const Walker *walker, Str directory) {
    GitDirectories git = git_directories(walker->walk->arena, absolute(walker, directory));
    return !str_equal(git.own, git.common);
}

/* False when the directory is not entered: it cannot be read, or it is a second copy of a repository. */
static bool walk_directory(Walker *walker, const IgnoreRules *rules, Str directory, Error *err) {
    Arena *arena = walker->walk->arena;
    Str full = absolute(walker, directory);
    FsEntries entries;
    if (!fs_list(arena, full, &entries, err)) return false;
    if (!fs_allows(full, FS_RUN)) return error_system(err, "list", full);
    FsKind git = kind_among(&entries, ".git");
    if (directory.len && git == FS_FILE && is_linked_worktree(walker, directory)) return false;
    rules = enter(walker, rules, directory, git != FS_MISSING, kind_among(&entries, ".gitignore") == FS_FILE);
    for (size_t i = 0; i < entries.count; i++) {
        FsEntry entry = entries.items[i];
        Str child = path_join(arena, full, entry.name);
        Str path = path_below(child, walker->walk->root);
        if (ignore_is_version_control(entry.name) || ignore_matches(rules, child, entry.kind == FS_DIRECTORY)) continue;
        /* A directory that is watched already has been read, or will be. */
        bool entered = entry.kind == FS_DIRECTORY &&
                       (!watch(walker, path, WATCH_DIRECTORY) || walk_directory(walker, rules, path, err));
        if (!entered) add_entry(walker, path, entry.kind);
    }
    return true;
}

/* False when git cannot say; the watch on its index then notes that, so that it is asked again. */
static bool tracked_files(const Walk *walk, StrList *out) {
    if (git_tracked_but_ignored(walk->arena, walk->root, BUILT_IN_RULES, out)) return true;
    for (size_t i = 0; i < walk->out->watches.count; i++) {
        if (walk->out->watches.items[i].kind == WATCH_GIT_INDEX) walk->out->watches.items[i].stamp = STAMP_GIT_FAILED;
    }
    return false;
}

static void add_tracked_files(Walker *walker) {
    Arena *arena = walker->walk->arena;
    watch(walker, walker->git_index, WATCH_GIT_INDEX);
    StrList tracked;
    tracked_files(walker->walk, &tracked);
    for (size_t i = 0; i < tracked.count; i++) {
        Str path = tracked.items[i];
        Str real;
        Error ignored;
        watch(walker, path, WATCH_TRACKED);
        bool inside =
            fs_resolve(arena, absolute(walker, path), &real, &ignored) && str_equal(real, absolute(walker, path));
        if (inside && kind_at(walker, path) == FS_FILE) add_entry(walker, path, FS_FILE);
    }
}

bool walk_all(Walk *walk, Error *err) {
    Walker walker = {.walk = walk};
    load_outer_rules(&walker);
    watch(&walker, S(""), WATCH_DIRECTORY);
    if (!walk_directory(&walker, walker.outer_rules, S(""), err)) return false;
    if (walker.git_index.len) add_tracked_files(&walker);
    return true;
}

/* The rules that apply to `directory` from above it. */
static const IgnoreRules *rules_above(Walker *walker, Str directory) {
    if (!directory.len) return walker->outer_rules;
    Arena *arena = walker->walk->arena;
    Str parent = path_parent(directory);
    return enter(walker, rules_above(walker, parent), parent,
                 kind_at(walker, path_join(arena, parent, S(".git"))) != FS_MISSING,
                 kind_at(walker, path_join(arena, parent, S(".gitignore"))) == FS_FILE);
}

bool walk_changed(Walk *walk, const StrList *changed) {
    Walker walker = {.walk = walk, .partial = true};
    const Watches *watches = &walk->out->watches;
    for (size_t i = 0; i < watches->count; i++) {
        if (watches->items[i].kind != WATCH_TRACKED)
            map_add(walk->arena, &walker.watched, watches->items[i].path, watches->items[i].kind);
    }
    load_outer_rules(&walker);
    for (size_t i = 0; i < changed->count; i++) {
        Error ignored;
        if (!walk_directory(&walker, rules_above(&walker, changed->items[i]), changed->items[i], &ignored))
            return false;
    }
    return !walker.rules_differ;
}

bool walk_tracked_are_same(Walk *walk, Stamp index_before) {
    StrList tracked;
    if (!tracked_files(walk, &tracked)) return true;
    if (index_before == STAMP_GIT_FAILED) return false;
    size_t matched = 0;
    for (size_t i = 0; i < walk->out->watches.count; i++) {
        const Watch *known = &walk->out->watches.items[i];
        if (known->kind != WATCH_TRACKED) continue;
        if (matched == tracked.count || !str_equal(known->path, tracked.items[matched++])) return false;
    }
    return matched == tracked.count;
}
