#include "code/grep/tally.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "os/parallel.h"

enum { FILES_PER_THREAD = 32, THREADS_MAX = 12 };
/* A pattern that runs away in more files than this is at fault, and not their long lines. */
enum { RUNAWAYS_MAX = 3 };

typedef struct {
    MatchedFile matched;
    SkipReason skip;
    Error *runaway; /* on the heap; or NULL */
} Outcome;

/* What one thread adds up. */
typedef struct {
    size_t by_alternative[ALTERNATIVES_MAX];
} Share;

typedef struct {
    Str root;
    const Tally *tally;
    const StrList *paths;
    Outcome *outcomes; /* by path */
    Share *shares;     /* by thread */
    atomic_size_t next_path;
    atomic_size_t runaways;
} Work;

static void count_lines(const Tally *tally, Matcher *matcher, MatchedFile *file, Share *share) {
    size_t alternatives = pattern_alternatives(tally->pattern)->count;
    for (MatchedLine line; file->count < tally->most_per_file && matcher_next(matcher, &line);) {
        file->count++;
        file->alternatives |= line.alternatives;
        for (size_t i = 0; i < alternatives; i++) share->by_alternative[i] += alternatives_have(line.alternatives, i);
    }
}

static void search_file(Work *work, size_t number, Matcher *matcher, Share *share) {
    Arena scratch = {0};
    Str path = work->paths->items[number];
    Outcome *outcome = &work->outcomes[number];
    Content content = content_read_whole(&scratch, work->root, path);
    *outcome = (Outcome){.matched.path = path, .skip = content.skip};
    if (!content.skip) {
        Share before = *share;
        Error err;
        matcher_begin(matcher, content.text);
        count_lines(work->tally, matcher, &outcome->matched, share);
        outcome->matched.is_secret = outcome->matched.count && content_is_secret(&scratch, path, content.text);
        if (!matcher_check(matcher, path, &err)) {
            outcome->runaway = memcpy(memory_zeroed(1, sizeof err), &err, sizeof err);
            *share = before;
            atomic_fetch_add(&work->runaways, 1);
        }
    }
    arena_free(&scratch);
}

static void search_files(void *context, size_t thread) {
    Work *work = context;
    Matcher *matcher = matcher_new(work->tally->pattern);
    while (atomic_load(&work->runaways) <= RUNAWAYS_MAX) {
        size_t number = atomic_fetch_add(&work->next_path, 1);
        if (number >= work->paths->count) break;
        search_file(work, number, matcher, &work->shares[thread]);
    }
    matcher_free(matcher);
}

static int by_role_then_path(const void *left, const void *right) {
    const MatchedFile *a = left;
    const MatchedFile *b = right;
    if (a->role != b->role) return COMPARE(a->role, b->role);
    return str_compare(a->path, b->path);
}

static void add_outcome(Repo *repo, Outcome *outcome, Tally *tally) {
    MatchedFile *file = &outcome->matched;
    if (outcome->runaway) {
        const char *reason = str_c(repo->arena, str_from(outcome->runaway->message));
        vec_push(repo->arena, &tally->unsearched, (UnsearchedFile){file->path, reason});
        if (!tally->runaway) tally->runaway = reason;
        free(outcome->runaway);
        return;
    }
    if (outcome->skip == SKIP_BINARY) return;
    if (outcome->skip) {
        Str reason = str_format(repo->arena, "%.*s is %s", STR_ARG(file->path), content_why_unread(outcome->skip));
        vec_push(repo->arena, &tally->unsearched, (UnsearchedFile){file->path, reason.data});
        return;
    }
    tally->searched++;
    if (!file->count) return;
    file->role = role_of_path(repo, file->path);
    tally->total += file->count;
    vec_push(repo->arena, &tally->files, *file);
}

bool tally_matches(Repo *repo, const Pattern *pattern, const StrList *paths, size_t most_per_file, Tally *out,
                   Error *err) {
    *out = (Tally){.pattern = pattern, .most_per_file = most_per_file};
    size_t threads = MIN(MIN(parallel_cores(), THREADS_MAX), 1 + paths->count / FILES_PER_THREAD);
    Work work = {.root = repo->root, .tally = out, .paths = paths};
    work.outcomes = ARENA_NEW(repo->arena, Outcome, paths->count);
    work.shares = ARENA_NEW(repo->arena, Share, threads);
    parallel_for(threads, threads, search_files, &work);

    for (size_t thread = 0; thread < threads; thread++) {
        const Share *share = &work.shares[thread];
        for (size_t i = 0; i < ALTERNATIVES_MAX; i++) out->by_alternative[i] += share->by_alternative[i];
    }
    for (size_t i = 0; i < paths->count; i++) add_outcome(repo, &work.outcomes[i], out);
    vec_sort(&out->files, by_role_then_path);
    bool has_answer = !out->runaway || (out->total && work.runaways <= RUNAWAYS_MAX);
    return has_answer || error_set(err, ERROR_LIMIT, "%s", out->runaway);
}

Tally tally_of_paths(Repo *repo, const StrList *paths) {
    Tally tally = {.total = paths->count};
    for (size_t i = 0; i < paths->count; i++) {
        Str path = paths->items[i];
        vec_push(repo->arena, &tally.files, (MatchedFile){path, .count = 1, .role = role_of_path(repo, path)});
    }
    vec_sort(&tally.files, by_role_then_path);
    return tally;
}
