/* A selector is one function: an ask, a menu and a trial number in, ids out. It never generates anything.
 *
 * A kind of selector is one SelectorType in selectors/ and one row in selector.c. */
#ifndef GUIDANCE_SELECTOR_H
#define GUIDANCE_SELECTOR_H

#include <stdatomic.h>

#include "guidance/catalog/catalog.h"
#include "os/settings.h"

/* The settings that choose a model. */
/* The names of the model's variables, for messages. */
#define SETTING_BASE_URL "CONTEXT_CONTROL_BASE_URL"
#define SETTING_API_KEY "CONTEXT_CONTROL_API_KEY"
#define SETTING_MODEL "CONTEXT_CONTROL_MODEL"

/* All that a model is told besides the menu. It adds no rule of its own, so that the menu alone is measured. */
#define SELECTOR_SYSTEM_PROMPT                                                                                   \
    "The user's message holds a task and a menu of guidance. Following that message, decide which ids apply to " \
    "the task. Do not carry out the task. Reply with only a JSON array of the ids, or [] if none applies."

enum { RANKING_LENGTH = 10 };

/* Only the first two are choices, and only they are scored. */
typedef enum {
    TRIAL_ANSWERED,
    TRIAL_EMPTY,    /* the selector chose nothing */
    TRIAL_UNPARSED, /* a reply came, with no list of ids in it */
    TRIAL_FAILED,   /* no usable reply came */
    TRIAL_SKIPPED,  /* not run, or not yet */
    TRIAL_STATUSES,
} TrialStatus;

typedef struct {
    size_t prompt;
    size_t completion;
    size_t cached;    /* part of `prompt` */
    size_t reasoning; /* part of `completion` */
} Usage;

typedef struct {
    Str ask;
    Str menu;            /* empty unless the type reads it */
    const size_t *order; /* the items' positions as they stand on this trial's menu; NULL for the catalog's order */
    size_t trial;
    const atomic_bool *cancelled; /* once true, return soon, as TRIAL_SKIPPED if there is no answer yet */
} Question;

typedef struct {
    TrialStatus status;
    StrList ids; /* as the selector gave them: they may repeat, or not be on the menu */
    bool is_ranked;
    StrList ranking; /* the best ids first, picked or not: at most RANKING_LENGTH */
    Str text;        /* the raw reply */
    Str error;
    bool hopeless; /* it failed for a reason that the next trial will meet too */
    bool ends_run; /* it was skipped for the reason in `error`, which only the user can mend */
    size_t attempts;
    size_t steps; /* the requests that an agent made, as far as can be told */
    Usage usage;
} Answer;

typedef struct {
    const Settings *settings;
    int64_t timeout_ms; /* for each request */
    size_t retries;
    bool only_estimates; /* it will be asked nothing, so it needs no endpoint and no program */
    Str model;           /* what follows the colon in its name; selector_open sets it */
} SelectorOptions;

typedef enum { SELECTOR_UNAVAILABLE, SELECTOR_AVAILABLE, SELECTOR_CUSTOMARY, SELECTOR_PREFERRED } Availability;

typedef struct SelectorType SelectorType;

typedef struct {
    const SelectorType *type;
    Str model;         /* the model behind it, if there is one */
    Str endpoint;      /* its host and port */
    size_t own_tokens; /* what it adds to the menu and the ask in each request */
    size_t steps_max;  /* the requests that a trial may take, if more than one */
    void *state;
} Selector;

struct SelectorType {
    const char *name;
    const char *host;        /* for one that starts the user's agent, whose menu it needs; else NULL */
    bool is_remote;          /* it is sent the menu's text, and its trials wait on a server, not on a processor */
    bool is_steady;          /* it answers the same question in the same way every time */
    bool only_matches_words; /* it knows nothing of meaning, and every verdict must say so */
    Availability (*availability)(const Settings *settings); /* NULL: always available */
    bool (*open)(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out, Error *err);
    /* Called from several threads at once, each with its own arena for the answer. */
    Answer (*select)(void *state, Arena *arena, const Question *question);
    void (*close)(void *state); /* may be NULL */
};

/* The host of the agent that `name` starts, as "claude" and "claude:MODEL" do; NULL for any other name. */
const char *selector_host(Str name);

/* The names of the selectors that can run and start no agent, the default for `catalog` first. The catalog need only be
 * located. */
StrList selector_names(Arena *arena, const Catalog *catalog, const Settings *settings);

/* Why the default is an offline selector though some of a model's settings are given; else empty. */
Str selector_explain_default(Arena *arena, const Catalog *catalog, const Settings *settings);

/* Of the selector with that name, which a stored run may give. */
bool selector_only_matches_words(Str name);

/* An empty name opens the default. The catalog must outlive the selector. After success, call selector_close. */
bool selector_open(Arena *arena, Str name, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                   Error *err);
void selector_close(Selector *selector);

#endif
