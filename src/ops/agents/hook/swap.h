/* One answer of the hook, as it is worked out. Each way to answer is a file of its own. */
#ifndef OPS_AGENTS_HOOK_SWAP_H
#define OPS_AGENTS_HOOK_SWAP_H

#include "hosts/host.h"
#include "hosts/savings.h"
#include "ops/operation.h"
#include "tokens/model.h"

typedef struct {
    const Request *request;
    Arena *arena;
    const Host *host;
    int64_t started_ns;
    ToolCall call;
    Str folder;     /* where the call's files were found */
    Request select; /* holds the user's settings; run only for files */
    Model model;

    LosslessView view;
    VEC(Saving) savings;
    Str report;       /* the path of the evidence, for files */
    Str long_sidecar; /* a sentence on a sidecar that was too long to hand over, or empty */
} Swap;

/* Whether the call reads only data files, and its output starts as the first of them does. Sets `folder`. */
bool swap_find_files(Swap *swap);
/* The absolute path of one of them. */
Str swap_file_path(const Swap *swap, size_t index);
/* Each fills `view` and `savings`, or says why not. */
bool swap_files(Swap *swap, Error *err);
bool swap_output(Swap *swap, Error *err);
/* Whether the call's output is for a swap to judge: it is not asked for exactly, and may be data. */
bool swap_may_take_output(const Swap *swap);

/* What to tell the model of a file that the host would not show whole. Fills `savings`. */
bool swap_describe_oversized(Swap *swap, Str *note, Error *err);

/* A saving of this call, with no counts yet. */
Saving swap_saving(const Swap *swap, Str source);
/* What a text costs as the call's output. */
int64_t swap_count(const Swap *swap, Str text);

#endif
