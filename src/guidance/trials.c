#include "guidance/trials.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/parallel.h"

enum { WATCH_MS = 100, HOPELESS_IN_A_ROW = 3 };

/* The first trial of an ask makes its menu, and the last one releases it. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    bool made;
    Str text;
    Str error;
    size_t readers; /* the trials that have yet to finish */
} Menu;

/* Workers hand these to the calling thread, which alone touches the run. */
typedef struct Job {
    size_t ask;
    size_t trial;
    Arena arena;
    Answer answer;
    struct Job *next;
} Job;

typedef struct {
    const Catalog *catalog;
    const Selector *selector;
    const AskResult *results; /* workers read only `ask` */
    Menu *menus;
    VEC(Job) jobs;
    size_t concurrency;
    atomic_bool stopping;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t ended;
    bool has_ended;
    Job *finished;
    Job **finished_end;
    size_t hopeless; /* trials in a row */
    const Job *last_straw;
} Work;

static void make_menu(const Work *work, Menu *menu, Str ask) {
    Error err;
    pthread_mutex_lock(&menu->lock);
    if (!menu->made && !catalog_menu(&menu->arena, work->catalog, ask, &menu->text, &err)) {
        menu->error = str_copy(&menu->arena, str_from(err.message));
    }
    menu->made = true;
    pthread_mutex_unlock(&menu->lock);
}

static void leave_menu(Menu *menu) {
    pthread_mutex_lock(&menu->lock);
    if (!--menu->readers) arena_free(&menu->arena);
    pthread_mutex_unlock(&menu->lock);
}

static Answer answer_job(Work *work, Job *job) {
    const SelectorType *type = work->selector->type;
    Menu *menu = &work->menus[job->ask];
    Str ask = work->results[job->ask].ask->text;
    if (type->is_remote && !atomic_load(&work->stopping)) make_menu(work, menu, ask);
    if (atomic_load(&work->stopping)) return (Answer){.status = TRIAL_SKIPPED};
    if (menu->error.len) return (Answer){.status = TRIAL_FAILED, .error = str_copy(&job->arena, menu->error)};
    return type->select(work->selector->state, &job->arena, &(Question){ask, menu->text, job->trial, &work->stopping});
}

static void do_job(void *context, size_t index) {
    Work *work = context;
    Job *job = &work->jobs.items[index];
    job->answer = answer_job(work, job);
    leave_menu(&work->menus[job->ask]);
    pthread_mutex_lock(&work->lock);
    work->hopeless = job->answer.hopeless ? work->hopeless + 1 : 0;
    if (work->hopeless >= HOPELESS_IN_A_ROW && !atomic_exchange(&work->stopping, true)) work->last_straw = job;
    *work->finished_end = job;
    work->finished_end = &job->next;
    pthread_mutex_unlock(&work->lock);
}

static void *do_all_jobs(void *context) {
    Work *work = context;
    parallel_for(work->jobs.count, work->concurrency, do_job, work);
    pthread_mutex_lock(&work->lock);
    work->has_ended = true;
    pthread_cond_signal(&work->ended);
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

/* Waits a moment, then records what has finished. False once nothing more will. */
static bool collect(Work *work, Run *run) {
    int64_t until = clock_wall_ns() + WATCH_MS * NS_PER_MS;
    pthread_mutex_lock(&work->lock);
    if (!work->has_ended) {
        pthread_cond_timedwait(&work->ended, &work->lock,
                               &(struct timespec){until / NS_PER_SECOND, until % NS_PER_SECOND});
    }
    bool goes_on = !work->has_ended;
    const Job *last_straw = work->last_straw;
    Job *job = work->finished;
    work->finished = NULL;
    work->finished_end = &work->finished;
    pthread_mutex_unlock(&work->lock);
    for (; job; job = job->next) {
        run_record(run, job->ask, job->trial, &job->answer);
        if (job == last_straw) run->stopped = str_copy(run->arena, job->answer.error);
        arena_free(&job->arena);
    }
    return goes_on;
}

static void plan_jobs(Arena *arena, const Run *run, Work *work) {
    work->menus = ARENA_NEW(arena, Menu, run->ask_count);
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        pthread_mutex_init(&work->menus[ask].lock, NULL);
        for (size_t trial = 0; trial < run->trial_count; trial++) {
            if (run->results[ask].trials[trial].status != TRIAL_SKIPPED) continue;
            vec_push(arena, &work->jobs, (Job){.ask = ask, .trial = trial});
            work->menus[ask].readers++;
        }
    }
}

void trials_run(Run *run, size_t concurrency, TrialsWatcher *watch, void *context) {
    Arena scratch = {0};
    Work work = {.catalog = run->catalog,
                 .selector = run->selector,
                 .results = run->results,
                 .concurrency = run->selector->type->is_remote ? concurrency : 1,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .ended = PTHREAD_COND_INITIALIZER};
    work.finished_end = &work.finished;
    plan_jobs(&scratch, run, &work);
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, do_all_jobs, &work) == 0;
    if (!threaded) do_all_jobs(&work);
    while (collect(&work, run)) {
        if (!watch(context, run) && !atomic_exchange(&work.stopping, true)) run->stopped = S("it was cancelled");
    }
    if (threaded) pthread_join(thread, NULL);
    if (!run->counts[TRIAL_SKIPPED]) run->stopped = S("");
    for (size_t ask = 0; ask < run->ask_count; ask++) pthread_mutex_destroy(&work.menus[ask].lock);
    arena_free(&scratch);
}
