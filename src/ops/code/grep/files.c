#include "ops/code/grep/files.h"

#include "base/limits.h"
#include "code/grep/file_types.h"
#include "code/grep/scope.h"
#include "code/remote/sieve.h"
#include "code/remote/syntax.h"
#include "ops/code/common.h"
#include "ops/code/paths.h"
#include "ops/code/remote/wishes.h"

typedef struct {
    const Request *request;
    const Corpora *corpora;
    SearchScope rules; /* all but the paths */
    StrList *paths;    /* by corpus */
    size_t named_files;
} Chooser;

/* As with ripgrep, the first word is a path once the pattern is given otherwise, or not needed. */
static bool first_word_is_path(const Request *request) {
    return request_has(request, "regexp") || request_flag(request, "files");
}

StrList grep_paths_given(const Request *request) {
    StrList paths = {0};
    const StrList *rest = request_list(request, "path");
    if (first_word_is_path(request) && request_has(request, "pattern"))
        vec_push(request->arena, &paths, request_text(request, "pattern"));
    for (size_t i = 0; i < rest->count; i++) vec_push(request->arena, &paths, rest->items[i]);
    return paths;
}

static bool is_glob(Str text) { return str_find_char(text, '*') != STR_NONE; }

static void add_to(const Chooser *chooser, const Corpus *corpus, Str path) {
    vec_push(corpus->arena, &chooser->paths[corpus->number], path);
}

static size_t add_files_of_glob(const Chooser *chooser, Str glob) {
    Corpora meant = corpora_narrow(chooser->corpora, &glob);
    size_t count = 0;
    for (size_t i = 0; i < meant.count; i++) {
        Corpus *corpus = meant.items[i];
        SearchScope scope = {.with_ignored = chooser->rules.with_ignored};
        vec_push(corpus->arena, &scope.paths, S(""));
        vec_push(corpus->arena, &scope.globs, paths_glob_from_root(chooser->request, corpus, glob));
        StrList files = scope_files(corpus, &scope);
        for (size_t j = 0; j < files.count; j++) add_to(chooser, corpus, files.items[j]);
        count += files.count;
    }
    return count;
}

/* For a path that is not there. It may be a glob that no shell has expanded, or the end of some files' paths. */
static bool add_loose_path(const Chooser *chooser, Str given) {
    size_t globbed = is_glob(given) ? add_files_of_glob(chooser, given) : 0;
    CorpusPaths ending = paths_ending_in(chooser->corpora, given);
    for (size_t i = 0; i < ending.count; i++) add_to(chooser, ending.items[i].corpus, ending.items[i].path);
    return globbed || ending.count;
}

static bool check_readable(RepoEntry file, Str given, Error *err) {
    Arena scratch = {0};
    SkipReason skip = corpus_read_whole(file.corpus, &scratch, file.path).skip;
    arena_free(&scratch);
    return !skip || error_set(err, ERROR_INPUT, "%.*s is %s", STR_ARG(given), content_why_unread(skip));
}

static bool add_given_path(Chooser *chooser, Str given, Error *err) {
    RepoEntries entries;
    if (!paths_resolve(chooser->request, chooser->corpora, given, &entries, err))
        return err->kind == ERROR_NOT_FOUND && add_loose_path(chooser, given);
    for (size_t i = 0; i < entries.count; i++) {
        RepoEntry entry = entries.items[i];
        bool will_be_read = !entry.is_directory && !request_flag(chooser->request, "files");
        if (will_be_read && !check_readable(entry, given, err)) return false;
        chooser->named_files += !entry.is_directory;
        add_to(chooser, entry.corpus, entry.path);
    }
    return true;
}

static bool add_paths(Chooser *chooser, GrepFiles *out, Error *err) {
    Arena *arena = chooser->request->arena;
    StrList given = grep_paths_given(chooser->request);
    for (size_t i = 0; !given.count && i < chooser->corpora->count; i++)
        add_to(chooser, chooser->corpora->items[i], S(""));
    for (size_t i = 0; i < given.count; i++) {
        if (add_given_path(chooser, given.items[i], err)) continue;
        vec_push(arena, &out->refused, (UnsearchedFile){given.items[i], str_c(arena, str_from(err->message))});
    }
    out->is_one_named_file = given.count == 1 && chooser->named_files == 1 && chooser->corpora->count == 1;
    return !given.count || out->refused.count < given.count;
}

static bool add_types(const Request *request, const char *name, StrList *globs, Error *err) {
    const StrList *types = request_list(request, name);
    for (size_t i = 0; i < types->count; i++) {
        if (!file_type_add_globs(request->arena, types->items[i], globs, err)) return false;
    }
    return true;
}

static void add_globs(const Request *request, const char *name, const char *prefix, StrList *globs) {
    const StrList *given = request_list(request, name);
    for (size_t i = 0; i < given->count; i++) {
        vec_push(request->arena, globs, str_format(request->arena, "%s%.*s", prefix, STR_ARG(given->items[i])));
    }
}

static bool read_rules(const Request *request, SearchScope *scope, Error *err) {
    scope->with_ignored = request_flag(request, "no_ignore");
    scope->without_hidden = request_flag(request, "no_hidden");
    scope->most_depth = code_count(request, "max_depth", 0);
    add_globs(request, "include", "", &scope->globs);
    add_globs(request, "glob", "", &scope->globs);
    add_globs(request, "exclude", "!", &scope->globs);
    add_globs(request, "exclude_dir", "!", &scope->globs);
    return add_types(request, "type", &scope->type_globs, err) &&
           add_types(request, "type_not", &scope->refused_globs, err);
}

bool grep_files_read(const Request *request, const Corpora *corpora, GrepFiles *out, Error *err) {
    *out = (GrepFiles){0};
    Chooser chooser = {request, corpora, .paths = ARENA_NEW(request->arena, StrList, corpora->count)};
    if (!read_rules(request, &chooser.rules, err) || !add_paths(&chooser, out, err)) return false;
    for (size_t i = 0; i < corpora->count; i++) {
        SearchScope scope = chooser.rules;
        scope.paths = chooser.paths[i];
        StrList files = scope_files(corpora->items[i], &scope);
        for (size_t j = 0; j < files.count; j++)
            vec_push(request->arena, &out->paths, (CorpusPath){corpora->items[i], files.items[j]});
    }
    return true;
}

static bool is_admitted(const void *filter, Str path) { return scope_filter_admits(filter, S(""), path); }

bool grep_files_wish(const Request *request, const Corpora *local, const PatternSpec *spec, RemoteWish *wish,
                     Error *err) {
    SearchScope *rules = ARENA_NEW(request->arena, SearchScope, 1);
    if (!read_rules(request, rules, err)) return false;
    Sieve sieve = spec ? sieve_of_pattern(request->arena, spec) : (Sieve){0};
    Str named_so = syntax_both(request->arena, sieve_of_globs(request->arena, &rules->globs),
                               sieve_of_globs(request->arena, &rules->type_globs));
    StrList given = grep_paths_given(request);
    Regions regions = wish_regions(request, local, &given, wish);
    for (size_t i = 0; i < regions.count; i++) {
        Probe probe = {ASK_ALL, regions.items[i], sieve.condition, sieve.ignores_case, .most = LIMIT_REMOTE_FILES};
        /* Below a path that is given, the rules start from there: so they are left until the files are fetched. */
        if (!probe.region.path.len) {
            probe.condition = syntax_both(request->arena, named_so, probe.condition);
            probe.keeps = is_admitted;
            probe.context = scope_filter_new(request->arena, rules);
        }
        wish_probe(wish, probe);
        if (probe.region.path.len) wish_any_file(wish, probe.region);
    }
    return true;
}
