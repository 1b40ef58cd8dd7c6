#include "code/index/update.h"

#include "code/index/analysis.h"
#include "code/index/segments.h"
#include "os/parallel.h"

enum {
    WORKERS_MAX = 32,
    UNUSED_OUTLINES_KEPT = 500, /* and as many again as there are files */
};

/* A file whose stamp is new. */
typedef struct {
    const Entry *entry;
    const FileRow *before; /* or NULL */
    FileRow row;
    bool retry_later;
} Job;

typedef struct {
    Update *update;
    Arena arena;
    VEC(Job) jobs;
    size_t finished;
    Workers *workers;
    SegmentWriter writer;
} Run;

static void remove_file(Run *run, const FileRow *file) {
    store_delete_file(run->update->store, file->path);
    run->update->counts.removed += !file->skip;
    run->update->state->replaced++;
}

/* Both lists are sorted by path. */
static void find_jobs(Run *run) {
    const FileRows *known = run->update->known;
    size_t at = 0;
    for (size_t i = 0; i < run->update->entries->count; i++) {
        const Entry *entry = &run->update->entries->items[i];
        while (at < known->count && str_compare(known->items[at].path, entry->path) < 0)
            remove_file(run, &known->items[at++]);
        bool is_known = at < known->count && str_equal(known->items[at].path, entry->path);
        const FileRow *before = is_known ? &known->items[at++] : NULL;
        if (before && stamp_holds(before->stamp, entry->stamp)) {
            run->update->files[i] = *before;
        } else {
            vec_push(&run->arena, &run->jobs, (Job){.entry = entry, .before = before});
        }
    }
    while (at < known->count) remove_file(run, &known->items[at++]);
}

static void finish(Run *run, const Job *job) {
    FileRow *row = &run->update->files[job->entry - run->update->entries->items];
    *row = job->row;
    store_put_file(run->update->store, row);
    if (run->update->early) early_filters_offer(run->update->early, row);
    progress_report(run->update->progress, "Indexing", ++run->finished, run->jobs.count);
}

static void submit(Run *run, size_t number, Arena *arena, Str text) {
    const FileRow *row = &run->jobs.items[number].row;
    AnalysisRequest request = {row->path, row->format, text,
                               .outline = store_outline(run->update->store, arena, row->hash)};
    analysis_submit(run->workers, number, &request);
}

static Content read_entry(const Update *update, Arena *arena, const Entry *entry) {
    if (update->given) return update->given->read(update->given->context, arena, entry->path);
    return content_read(arena, update->state->root, entry->path, entry->kind);
}

/* Reads the file, and hands it to a worker unless it is skipped or its text is the same as before. `flags` has
 * FILE_PARSER_FAILED on the second try. */
static void start(Run *run, size_t number, unsigned flags) {
    Job *job = &run->jobs.items[number];
    Arena arena = {0};
    Content content = read_entry(run->update, &arena, job->entry);
    job->row = (FileRow){.path = job->entry->path, .flags = flags, .stamp = job->entry->stamp};
    if (content.may_pass || job->retry_later) job->row.stamp = STAMP_UNSETTLED;
    analysis_describe(&content, &job->row);
    const FileRow *before = job->before;
    bool unchanged = before && !before->skip && !content.skip && before->hash == job->row.hash;
    if (unchanged) {
        job->row.id = before->id;
        job->row.sizes = before->sizes;
        job->row.terms = before->terms;
        job->row.edges = before->edges;
        job->row.flags |= before->flags & FILE_SYNTAX_ERROR;
    }
    if (content.skip || unchanged) {
        finish(run, job);
    } else {
        submit(run, number, &arena, content.text);
    }
    arena_free(&arena);
}

static void record(Run *run, Job *job, const Analysis *analysis) {
    Update *update = run->update;
    job->row.id = (uint32_t)update->state->next_id++;
    job->row.sizes = str_copy(update->arena, analysis->keys.sizes);
    job->row.terms = analysis->keys.terms;
    job->row.edges = analysis->edges;
    if (analysis->syntax_error) job->row.flags |= FILE_SYNTAX_ERROR;
    store_put_outline(update->store, job->row.hash, analysis->outline);
    segments_add_file(&run->writer, job->row.id, analysis->keys.keys);
    update->state->replaced += job->before != NULL;
    update->counts.indexed++;
    update->counts.nodes += file_symbols(&job->row);
    update->counts.edges += analysis->edges;
    finish(run, job);
}

/* A file that costs its worker is tried again as plain text, and is skipped if that fails too. */
static void collect(Run *run) {
    WorkerResult result = workers_collect(run->workers);
    Job *job = &run->jobs.items[result.job];
    Analysis analysis;
    if (analysis_decode(result, &analysis)) {
        record(run, job, &analysis);
        return;
    }
    job->retry_later |= result.killed;
    if (job->row.flags & FILE_PARSER_FAILED) {
        job->row.skip = SKIP_UNREADABLE;
        finish(run, job);
    } else {
        start(run, result.job, FILE_PARSER_FAILED);
    }
}

static bool run_jobs(Run *run, Error *err) {
    if (!run->jobs.items) return true;
    size_t next = 0;
    while (next < run->jobs.count || workers_are_busy(run->workers)) {
        if (next < run->jobs.count && workers_have_room(run->workers)) {
            start(run, next++, 0);
        } else {
            collect(run);
        }
        if (!store_check(run->update->store, err)) return false;
        if (progress_demand(run->update->progress) == DEMAND_ABANDONED)
            return error_set(err, ERROR_SYSTEM, "indexing was stopped");
    }
    return true;
}

static void tidy(Run *run) {
    Update *update = run->update;
    if (!update->counts.indexed && !update->counts.removed) return;
    FileRows files = {update->files, update->entries->count, update->entries->count};
    segments_compact(update->store, &files);
    if ((size_t)update->state->replaced > files.count + UNUSED_OUTLINES_KEPT) {
        store_delete_unused_outlines(update->store);
        update->state->replaced = 0;
    }
}

bool update_apply(Update *update, Error *err) {
    Run run = {.update = update, .writer = {.store = update->store}};
    /* One more than the cores, since a worker waits while its result is stored. */
    run.workers = workers_new(&ANALYSIS_WORKER, MIN(parallel_cores() + 1, WORKERS_MAX));
    workers_heed(run.workers, update->progress);
    find_jobs(&run);
    bool ok = run_jobs(&run, err);
    workers_free(run.workers);
    segments_finish(&run.writer);
    if (ok) tidy(&run);
    arena_free(&run.arena);
    return ok;
}
