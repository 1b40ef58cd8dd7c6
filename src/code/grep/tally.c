#include "code/grep/tally.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "code/grep/reading_list.h"
#include "os/parallel.h"

enum { FILES_PER_THREAD = 16, THREADS_MAX = 12 };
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
    const Tally *tally;
    const ReadingList *list;
    Outcome *outcomes; /* by file of the list */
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

/* A file that cannot match, or that the index knows to have no secret, is spared the search for one. Its lines are only
 * counted here, and are read again, masked, to be shown. */
static Content read_to_count(const FileToRead *file, Matcher *matcher, Arena *arena) {
    Content content = file->corpus->kind->read_whole(file->corpus, arena, file->path);
    if (content.skip || file->is_clean) return content;
    if (matcher_rules_out(matcher, content.text, content.is_plain)) return (Content){.text = S("")};
    return content_masked(arena, content);
}

static void search_file(Work *work, size_t number, Matcher *matcher, Share *share) {
    Arena scratch = {0};
    const FileToRead *file = &work->list->files.items[number];
    Corpus *corpus = file->corpus;
    Str path = file->path;
    Outcome *outcome = &work->outcomes[number];
    Content content = read_to_count(file, matcher, &scratch);
    *outcome = (Outcome){.matched = {.corpus = corpus, .path = path}, .skip = content.skip};
    if (!content.skip) {
        Share before = *share;
        Error err;
        matcher_begin(matcher, content.text, content.is_plain);
        count_lines(work->tally, matcher, &outcome->matched, share);
        outcome->matched.is_secret =
            outcome->matched.count && content_is_secret(&scratch, corpus->root, path, content.text);
        /* Its role will be asked for. A corpus that must examine the file for that does so here, on every core. */
        if (outcome->matched.count && corpus->kind->examine) corpus_find(corpus, path);
        Str shown =
            corpus->prefix.len ? str_format(&scratch, "%.*s%.*s", STR_ARG(corpus->prefix), STR_ARG(path)) : path;
        if (!matcher_check(matcher, shown, &err)) {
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
        if (number >= work->list->files.count) break;
        search_file(work, number, matcher, &work->shares[thread]);
    }
    matcher_free(matcher);
}

int matched_compare_paths(const MatchedFile *a, const MatchedFile *b) {
    if (a->corpus != b->corpus) return COMPARE(a->corpus->number, b->corpus->number);
    return str_compare(a->path, b->path);
}

static int by_role_then_path(const void *left, const void *right) {
    const MatchedFile *a = left;
    const MatchedFile *b = right;
    if (a->role != b->role) return COMPARE(a->role, b->role);
    return matched_compare_paths(a, b);
}

static void add_outcome(Arena *arena, Outcome *outcome, Tally *tally) {
    MatchedFile *file = &outcome->matched;
    if (outcome->runaway) {
        const char *reason = str_c(arena, str_from(outcome->runaway->message));
        vec_push(arena, &tally->unsearched, (UnsearchedFile){corpus_shown_path(file->corpus, file->path), reason});
        if (!tally->runaway) tally->runaway = reason;
        free(outcome->runaway);
        return;
    }
    if (outcome->skip == SKIP_BINARY) return;
    if (outcome->skip) {
        Str shown = corpus_shown_path(file->corpus, file->path);
        Str reason = str_format(arena, "%.*s is %s", STR_ARG(shown), content_why_unread(outcome->skip));
        vec_push(arena, &tally->unsearched, (UnsearchedFile){shown, reason.data});
        return;
    }
    tally->searched++;
    if (!file->count) return;
    file->role = role_of_path(file->corpus, file->path);
    tally->total += file->count;
    vec_push(arena, &tally->files, *file);
}

bool tally_matches(Arena *arena, const Pattern *pattern, const CorpusPaths *paths, size_t most_per_file, Tally *out,
                   Error *err) {
    ReadingList list = reading_list_of(arena, paths, pattern_need(pattern));
    size_t count = list.files.count;
    *out = (Tally){.pattern = pattern, .most_per_file = most_per_file, .searched = list.ruled_out};
    size_t threads = MIN(MIN(parallel_cores(), THREADS_MAX), 1 + count / FILES_PER_THREAD);
    Work work = {.tally = out, .list = &list};
    work.outcomes = ARENA_NEW(arena, Outcome, count);
    work.shares = ARENA_NEW(arena, Share, threads);
    parallel_for(threads, threads, search_files, &work);

    for (size_t thread = 0; thread < threads; thread++) {
        const Share *share = &work.shares[thread];
        for (size_t i = 0; i < ALTERNATIVES_MAX; i++) out->by_alternative[i] += share->by_alternative[i];
    }
    for (size_t i = 0; i < count; i++) add_outcome(arena, &work.outcomes[i], out);
    vec_sort(&out->files, by_role_then_path);
    bool has_answer = !out->runaway || (out->total && work.runaways <= RUNAWAYS_MAX);
    return has_answer || error_set(err, ERROR_LIMIT, "%s", out->runaway);
}

static void examine(void *files, size_t number) {
    const CorpusPath *file = (const CorpusPath *)files + number;
    corpus_find(file->corpus, file->path);
}

Tally tally_of_paths(Arena *arena, const CorpusPaths *paths) {
    bool must_examine = paths->count && paths->items[0].corpus->kind->examine;
    if (must_examine) parallel_for(paths->count, MIN(parallel_cores(), THREADS_MAX), examine, paths->items);
    Tally tally = {.total = paths->count};
    for (size_t i = 0; i < paths->count; i++) {
        CorpusPath file = paths->items[i];
        Role role = role_of_path(file.corpus, file.path);
        vec_push(arena, &tally.files, (MatchedFile){file.corpus, file.path, .count = 1, .role = role});
    }
    vec_sort(&tally.files, by_role_then_path);
    return tally;
}
