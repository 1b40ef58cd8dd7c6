#include "guidance/bench/trials.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/parallel.h"
#include "os/thread.h"
#include "tokens/count.h"

enum { WATCH_MS = 100, HOPELESS_IN_A_ROW = 3 };

/* The first trial of an ask makes its menu, and the last one releases it. */
typedef struct {
    Mutex lock;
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
    size_t estimate; /* tokens */
    Arena arena;
    Answer answer;
    struct Job *next;
} Job;

typedef struct {
    const Run *run; /* workers read only what never changes */
    const TrialsOptions *options;
    const Selector *selector;
    Menu *menus;
    VEC(Job) jobs;
    size_t concurrency;
    atomic_bool stopping;
    Mutex lock; /* guards the rest */
    Condition ended;
    bool has_ended;
    Job *finished;
    Job **finished_end;
    size_t hopeless; /* trials in a row */
    const Job *last_straw;
    size_t committed; /* tokens: what finished trials cost, and what those under way are expected to */
    size_t overrun;   /* the most by which a trial has cost more than its estimate */
    size_t under_way;
    bool has_measured; /* a trial has ended, so `overrun` means something */
    bool is_capped;
    Condition trial_ended;
} Work;

static void make_menu(const Work *work, Menu *menu, Str ask) {
    Error err;
    mutex_lock(&menu->lock);
    if (!menu->made && !catalog_menu(&menu->arena, work->run->catalog, ask, NULL, &menu->text, &err)) {
        menu->error = str_copy(&menu->arena, str_from(err.message));
    }
    menu->made = true;
    mutex_unlock(&menu->lock);
}

static void leave_menu(Menu *menu) {
    mutex_lock(&menu->lock);
    if (!--menu->readers) arena_free(&menu->arena);
    mutex_unlock(&menu->lock);
}

static Answer answer_job(Work *work, Job *job) {
    const SelectorType *type = work->selector->type;
    Menu *menu = &work->menus[job->ask];
    Question question = {.ask = work->run->results[job->ask].ask->text,
                         .order = run_order(&job->arena, work->run, job->ask, job->trial),
                         .trial = job->trial,
                         .cancelled = &work->stopping};
    Error err;
    if (type->is_remote && !question.order) {
        make_menu(work, menu, question.ask);
        if (menu->error.len) return (Answer){.status = TRIAL_FAILED, .error = str_copy(&job->arena, menu->error)};
        question.menu = menu->text;
    } else if (type->is_remote &&
               !catalog_menu(&job->arena, work->run->catalog, question.ask, question.order, &question.menu, &err)) {
        return (Answer){.status = TRIAL_FAILED, .error = str_copy(&job->arena, str_from(err.message))};
    }
    return type->select(work->selector->state, &job->arena, &question);
}

/* Under a cap, the first trial goes alone: only its reply shows how the server counts, and how much the model says. */
static bool admit(Work *work, const Job *job) {
    size_t cap = work->options->max_tokens;
    mutex_lock(&work->lock);
    while (cap && work->under_way && !work->has_measured) condition_wait(&work->trial_ended, &work->lock);
    work->is_capped |= cap && work->committed + job->estimate + (work->under_way + 1) * work->overrun > cap;
    bool admitted = !work->is_capped && !atomic_load(&work->stopping);
    work->committed += admitted ? job->estimate : 0;
    work->under_way += admitted;
    mutex_unlock(&work->lock);
    return admitted;
}

/* A server that reports no usage is taken to have charged the estimate for a reply, and nothing for a failure. */
static void settle(Work *work, const Job *job) {
    size_t cost = job->answer.usage.prompt + job->answer.usage.completion;
    if (!cost && job->answer.status < TRIAL_FAILED) cost = job->estimate * MAX(job->answer.steps, 1);
    work->committed = work->committed - job->estimate + cost;
    work->overrun = MAX(work->overrun, cost - MIN(cost, job->estimate));
    work->has_measured |= cost > 0;
    work->under_way--;
    condition_wake_all(&work->trial_ended);
}

static void do_job(void *context, size_t index) {
    Work *work = context;
    Job *job = &work->jobs.items[index];
    bool admitted = admit(work, job);
    job->answer = admitted ? answer_job(work, job) : (Answer){.status = TRIAL_SKIPPED};
    leave_menu(&work->menus[job->ask]);
    mutex_lock(&work->lock);
    if (admitted) settle(work, job);
    if (admitted && work->options->file) run_store_add_trial(work->options->file, job->ask, job->trial, &job->answer);
    work->hopeless = job->answer.hopeless ? work->hopeless + 1 : 0;
    bool is_last = job->answer.ends_run || work->hopeless >= HOPELESS_IN_A_ROW;
    if (is_last && !atomic_exchange(&work->stopping, true)) work->last_straw = job;
    *work->finished_end = job;
    work->finished_end = &job->next;
    mutex_unlock(&work->lock);
}

static void do_all_jobs(void *context) {
    Work *work = context;
    parallel_for(work->jobs.count, work->concurrency, do_job, work);
    mutex_lock(&work->lock);
    work->has_ended = true;
    condition_wake_one(&work->ended);
    mutex_unlock(&work->lock);
}

/* Waits a moment, then records what has finished. False once nothing more will. */
static bool collect(Work *work, Run *run) {
    mutex_lock(&work->lock);
    if (!work->has_ended) condition_wait_at_most(&work->ended, &work->lock, WATCH_MS * NS_PER_MS);
    bool goes_on = !work->has_ended;
    const Job *last_straw = work->last_straw;
    Job *job = work->finished;
    work->finished = NULL;
    work->finished_end = &work->finished;
    mutex_unlock(&work->lock);
    for (; job; job = job->next) {
        run_record(run, job->ask, job->trial, &job->answer);
        if (job == last_straw) run->stopped = str_copy(run->arena, job->answer.error);
        arena_free(&job->arena);
    }
    return goes_on;
}

/* The tokens of one trial's messages, less those of its ask. */
static size_t menu_tokens(const Run *run, const Selector *selector) {
    const Tokenizer *tokenizer = tokenizer_o200k();
    size_t tokens = selector->own_tokens + tokens_count(tokenizer, run->setup.menu);
    return tokens - tokens_count(tokenizer, S(RUN_ASK_MARK));
}

static size_t ask_tokens(const Run *run, size_t ask) {
    return tokens_count(tokenizer_o200k(), run->results[ask].ask->text);
}

size_t trials_estimate(const Run *run, const Selector *selector) {
    size_t menu = menu_tokens(run, selector);
    size_t total = 0;
    for (size_t ask = 0; ask < run->ask_count; ask++)
        total += run->results[ask].counts[TRIAL_SKIPPED] * (menu + ask_tokens(run, ask));
    return total;
}

static void plan_jobs(Arena *arena, const Run *run, Work *work) {
    bool costs = work->selector->type->is_remote;
    size_t menu = costs ? menu_tokens(run, work->selector) : 0;
    work->menus = ARENA_NEW(arena, Menu, run->ask_count);
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        size_t estimate = costs ? menu + ask_tokens(run, ask) : 0;
        for (size_t trial = 0; trial < run->trial_count; trial++) {
            if (run->results[ask].trials[trial].status != TRIAL_SKIPPED) continue;
            vec_push(arena, &work->jobs, (Job){.ask = ask, .trial = trial, .estimate = estimate});
            work->menus[ask].readers++;
        }
    }
}

void trials_run(Run *run, const TrialsOptions *options) {
    Arena scratch = {0};
    Work work = {.run = run,
                 .options = options,
                 .selector = options->selector,
                 .concurrency = options->selector->type->is_remote ? options->concurrency : 1};
    work.finished_end = &work.finished;
    plan_jobs(&scratch, run, &work);
    Thread *thread = thread_start(do_all_jobs, &work);
    if (!thread) do_all_jobs(&work);
    while (collect(&work, run)) {
        if (!options->watch(options->context, run) && !atomic_exchange(&work.stopping, true))
            run->stopped = S("it was cancelled");
    }
    thread_join(thread);
    if (work.is_capped && !run->stopped.len) {
        run->stopped = str_format(run->arena, "another trial would pass the cap of %zu token%s", options->max_tokens,
                                  plural(options->max_tokens));
    }
    if (!run->counts[TRIAL_SKIPPED]) run->stopped = S("");
    for (size_t ask = 0; ask < run->ask_count; ask++) mutex_free(&work.menus[ask].lock);
    condition_free(&work.trial_ended);
    condition_free(&work.ended);
    mutex_free(&work.lock);
    arena_free(&scratch);
}
