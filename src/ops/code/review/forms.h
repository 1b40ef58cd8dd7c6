/* A review with its budget shared out, and how it is written as text and as JSON. */
#ifndef OPS_CODE_REVIEW_FORMS_H
#define OPS_CODE_REVIEW_FORMS_H

#include "code/pack/fit.h"
#include "code/pack/links.h"
#include "code/review/changes.h"
#include "ops/operation.h"

/* A changed definition that the index has. */
typedef struct {
    Node node;
    Links links; /* for the first few */
} ChangedNode;

typedef struct {
    const Request *request;
    Corpus *corpus;
    Changes changes;
    VEC(ChangedNode) nodes; /* only for JSON */
    size_t budget;
    size_t all_rows;
    size_t enough_budget; /* to show what is left out; 0 when that is not known */
    bool is_limited;      /* `limit` left something out */

    /* How much is shown. Each is a count from the start of its list. */
    bool with_notes;
    size_t named_files;
    size_t folder_depth; /* of the folders by which the other files are counted */
    size_t rows;         /* in the order of the sections' places */
    size_t orphans;
    size_t users;
    size_t listed_nodes;
    size_t linked_nodes;
    size_t tokens;
} Review;

static inline size_t review_rows_shown(const Review *review, const Section *section) {
    return MIN(section->rows.count, review->rows - MIN(review->rows, section->place));
}

typedef enum { SHOWN_NONE, SHOWN_PART, SHOWN_ALL } Shown;

Shown review_shown(const Review *review, const ChangedFile *file);
bool review_names(const Review *review, const ChangedFile *file);
/* Whether the budget or the limit left something out. */
bool review_is_cut(const Review *review);

typedef struct {
    Str path; /* "" for the root */
    size_t files;
    size_t added;
    size_t removed;
} Folder;

typedef VEC(Folder) Folders;

/* The files that are not named, by folder. The result lives in `arena`, as do those below. */
Folders review_folders(Arena *arena, const Review *review);
/* "3 files changed, +10 -4." */
Str review_summary(Arena *arena, const Review *review);
/* Sentences for before the review: what is gone, and what could not be compared. */
StrList review_notes(Arena *arena, const Review *review);
/* Sentences for after it: what is left out, and the call that gets it. */
StrList review_hints(Arena *arena, const Review *review);

/* The shown rows of a section, each after its mark. */
void review_add_rows(const Review *review, const ChangedFile *file, const Section *section, Buf *out);
/* "41 the line" */
void review_add_numbered(Site site, Buf *out);

ReplyWriter review_write_text;
ReplyWriter review_write_json;
/* Replaces a reply that holds a review's text with JSON that describes each part of it, as pack_take_apart does. */
void review_take_apart(const Review *review, Reply *reply);

#endif
