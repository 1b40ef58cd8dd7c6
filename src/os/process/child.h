/* The one way to start a process. run.h and workers.h are its two common uses.
 *
 * A child's standard streams are pipes. Nothing moves through them but in children_wait, so neither side can hold up
 * the other. A set of children belongs to one thread. */
#ifndef OS_CHILD_H
#define OS_CHILD_H

#include "base/buf.h"
#include "base/error.h"
#include "os/process/command.h"

typedef struct Children Children;
typedef struct Child Child;

typedef struct {
    Buf output; /* what has come so far; the caller may take from either */
    Buf errors;
    bool output_has_ended;
    bool errors_have_ended;
    bool has_exited;
    int status;       /* once it has: the exit code, or 128 plus the signal */
    bool was_stopped; /* by a user or by the system, as for lack of memory: not by a fault of its own */
} ChildState;

enum { WAIT_FOR_EVER = -1 };

Children *children_new(void);
/* Each child must have been released. Takes NULL. */
void children_free(Children *children);
/* Moves bytes until something has happened to some child, or `timeout_ms` have passed. It may return sooner. */
void children_wait(Children *children, int64_t timeout_ms);

/* NULL when it cannot be started, with the cause left for error_system. */
Child *child_start(Children *children, const Command *command);
/* Kills it unless it has exited, and releases it. Takes NULL. */
void child_free(Child *child);

/* Valid until child_free. */
ChildState *child_state(Child *child);
/* Queues a copy of `bytes` for its input. What a child does not take is dropped. */
void child_send(Child *child, Str bytes);
/* Ends its input after what is queued. */
void child_end_input(Child *child);
/* Has it give way to other programs. That cannot be undone. */
void child_lower_priority(Child *child);
/* Asks it to leave, which it may ignore. */
void child_ask_to_stop(Child *child);
/* Waits for it to exit, for at most `timeout_ms`. Returns whether it has. */
bool child_wait(Child *child, int64_t timeout_ms);

#endif
