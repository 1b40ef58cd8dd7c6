/* What `read` has found for its targets, and the two ways to write it. */
#ifndef OPS_CODE_READ_READ_H
#define OPS_CODE_READ_READ_H

#include "base/hash/map.h"
#include "code/libraries/libraries.h"
#include "code/pack/fit.h"
#include "code/pack/passage.h"
#include "code/pack/sent.h"
#include "ops/operation.h"

typedef enum {
    READ_WHOLE,
    READ_PART,      /* `shown` of its lines */
    READ_OUTLINE,   /* `shown` of its rows */
    READ_SENT,      /* the conversation has it already */
    READ_REPEAT,    /* another passage of this reply holds it */
    READ_PLACE,     /* one of many that a name may mean: only its heading */
    READ_AMBIGUOUS, /* `shown` of its candidates */
    READ_MISSING,   /* likewise; they are the nearest names */
    READ_FAILED,
    READ_VIEW, /* a data file's sidecar or preview */
} ReadForm;

/* One part of a reply. A target gives several when it has overloads, or names several ranges. */
typedef struct {
    Str target;
    ReadForm form;
    Passage passage;
    bool is_file; /* it is all of one */
    bool is_data; /* so all of it is wanted, and no outline would serve */
    Str view;
    const char *note; /* for its heading, or NULL */
    OutlineRows rows;
    Nodes candidates;
    Error *error;
    size_t shown;
} ReadItem;

typedef VEC(ReadItem) ReadItems;

typedef struct {
    const Request *request;
    const Corpora *corpora;
    Libraries *libraries; /* or NULL, to keep to `corpora` */
    ReadItems items;
    size_t listed; /* the items after these are only counted */
    bool numbered;
    SentLines sent;
    Map file_numbers; /* by shown path, for `files`: each is read once */
    VEC(WholeFile) files;
} Reading;

#define BRIEF_PARAM \
    { "brief", PARAM_FLAG, .help = "Fold docstrings, and comments of more than a line" }

/* For an operation that has BRIEF_PARAM. */
Reading read_begin(const Request *request, const Corpora *corpora, bool numbered);
/* Appends what `target` stands for: whole passages, or one item that says why there is none. */
void read_find(Reading *reading, Str target);
/* The targets that may be paths, as they were typed, without their lines or names. */
StrList read_paths_given(const Request *request);
/* Makes `item` the view of a whole data file, if it should have one. Otherwise it only sets `is_data`. */
bool read_view_data(const Reading *reading, CorpusPath file, ReadItem *item);
/* Call on each whole passage before it is written: folds its comments if asked, and notes if it was sent before. */
void read_prepare(Reading *reading, ReadItem *item);
/* Sets `listed`, and each item's `form` and `shown`, so that what `write` writes is within the budget. */
void read_fit(Reading *reading, ReplyWriter *write, size_t budget);
/* Adds the lines of the reply to the conversation's ledger. */
void read_record(Reading *reading);

/* Each takes a Reading. */
ReplyWriter read_write_text;
ReplyWriter read_write_json;

/* The lines of an item that the reply holds: none, unless it is whole or a part. */
LineRange read_shown_range(const ReadItem *item);

#endif
