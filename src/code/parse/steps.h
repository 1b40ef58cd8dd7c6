/* An expression says what a reference or a variable stands for, in a form common to all languages. Local variables are
 * already replaced by what they hold. It is stored as text, and read here into steps:
 *
 *     "Cache().get"   the member get of a Cache, or of what the function Cache returns
 *     "fs:read"       the name read in the scope fs
 *     "@.save"        "@" is the enclosing type's instance, "^" its base
 *     "Job()[]"       a list of Jobs; "jobs[*]" is an item of the list jobs
 *     "open()[?]"     the item of what open returns, if that is a container: a call with a question mark after it
 *     "?.save"        "?" is something unknown, "!" something built into the language */
#ifndef CODE_STEPS_H
#define CODE_STEPS_H

#include "base/str.h"

typedef enum {
    STEP_NAME, /* first: a name in scope. Later: a member of what came before. */
    /* Only as the first step. */
    STEP_SELF,
    STEP_SUPER,
    STEP_UNKNOWN,
    STEP_BUILTIN,
    /* Only as a later step, applied to what came before. */
    STEP_CALL,
    STEP_LIST_OF,
    STEP_ITEM_OF,
    STEP_UNWRAP,
} StepKind;

typedef struct {
    StepKind kind;
    Str name;
    bool is_called; /* or is the last: a method is meant, where a field has the same name */
    bool is_scope;  /* the next name is looked for in it, as in `fs::read` */
    bool is_read;   /* it is the last of a use, so a field will do */
    uint32_t arity; /* of the call, if it is the last of one */
} Step;

/* Expressions of one step, for those who write them. */
#define EXPRESSION_SELF S("@")
#define EXPRESSION_SUPER S("^")
#define EXPRESSION_UNKNOWN S("?")
#define EXPRESSION_BUILTIN S("!")

/* Each takes a step off `rest`. A later step needs a `rest` that is not empty. */
Step step_take_first(Str *rest);
Step step_take_later(Str *rest);

static inline Step step_named(Str name) { return (Step){STEP_NAME, .name = name}; }

/* The text of the first step. */
Str expression_first_name(Str expression);
/* The last name, without "()". */
Str expression_last_name(Str expression);

/* Whether the whole of it is the enclosing type's instance. */
static inline bool expression_is_self(Str expression) { return str_equal(expression, EXPRESSION_SELF); }
/* Whether the whole of it is something unknown or built in, which has no name. */
bool expression_is_nameless(Str expression);
/* Whether it ends in a call, a list or an item, and so in no name. */
bool expression_ends_in_result(Str expression);
/* Whether it starts with a name and calls nothing, so that it reads as it was written. */
bool expression_is_path(Str expression);
/* A path as code spells it, with "::" for a scope. */
Str expression_as_written(Arena *arena, Str path);

/* `expression` with one more step, in `arena`. `kind` is STEP_CALL, STEP_LIST_OF or STEP_ITEM_OF. */
Str expression_then(Arena *arena, Str expression, StepKind kind);

#endif
