/* Selectors that put the ask to the user's own installed agent, and see which skill it loads.
 *
 * Each trial starts the program in a temporary project that holds the catalog's names and descriptions and nothing
 * else, and ends it at the first pick. The program signs in by itself: its credentials never pass through winnow.
 *
 * An agent is one AgentProgram, and a SelectorType whose `open` hands that to agent_open. */
#ifndef GUIDANCE_SELECTORS_AGENT_H
#define GUIDANCE_SELECTORS_AGENT_H

#include "guidance/bench/selector.h"
#include "guidance/bench/selectors/agents/project.h"
#include "os/process/run.h"

/* An agent that has taken this many steps without a pick has begun the task without one. */
enum { AGENT_STEPS_MAX = 5 };

/* What is the same for every trial. */
typedef struct {
    const Catalog *catalog;
    SelectorOptions options;
    Str path; /* of the program */
    Project project;
    VEC(const char *) arguments;   /* after the program's name; the ask comes on standard input */
    VEC(const char *) environment; /* changes to ours */
    Map ids;                       /* from what the program calls an item to its position in the catalog */
} AgentSetup;

/* One trial, as far as the program's events have told it. */
typedef struct {
    const AgentSetup *setup;
    Arena *arena;
    Answer answer;   /* its `text` is made from `log` */
    StrList log;     /* a line for each step */
    Str trouble;     /* the last error that the program meant to recover from */
    StrList replies; /* lines that are yet to be sent to the program */
    bool is_over;
} AgentTrial;

typedef struct {
    const char *program;  /* its name in PATH */
    const char *kinds;    /* of the items that it can be given, with spaces between */
    size_t prompt_tokens; /* its own instructions and tools in a request, by o200k_base */
    /* Fills in the rest of `setup`, which has its first three fields. */
    bool (*prepare)(Arena *arena, AgentSetup *setup, Error *err);
    /* The message that carries an ask, for a program that goes on listening. NULL: the ask is its whole input. */
    Str (*message_for)(Arena *arena, Str ask);
    /* Takes one line of the program's output. */
    void (*read_event)(AgentTrial *trial, const Json *event);
} AgentProgram;

bool agent_open(Arena *arena, const AgentProgram *program, const Catalog *catalog, const SelectorOptions *options,
                Selector *out, Error *err);
Answer agent_select(void *state, Arena *arena, const Question *question);

/* For `prepare`. Arguments end with NULL. */

void agent_add_arguments(Arena *arena, AgentSetup *setup, const char *const *arguments);
/* Runs the program to its end with just these arguments, in an empty folder. Fails as process_run does. */
bool agent_run(Arena *arena, const AgentSetup *setup, const char *const *arguments, CommandResult *out, Error *err);

/* For `read_event`. */

/* Records a tool that the agent called. */
void agent_note_call(AgentTrial *trial, Str tool, Str input);
/* Records that it loaded `name`, which need not be in the catalog. */
void agent_note_pick(AgentTrial *trial, Str name);
/* Counts a step. The trial is over if there has been a pick, or the step was the last one allowed. */
void agent_end_step(AgentTrial *trial);
/* Ends the trial with what has been picked, if anything. */
void agent_finish(AgentTrial *trial);
/* Ends it with the program's own words for an error. */
void agent_fail(AgentTrial *trial, Str cause);
/* The same for a missing login or a spent limit, which also ends the run, and leaves this trial to be run again. */
void agent_halt(AgentTrial *trial, Str cause);

#endif
