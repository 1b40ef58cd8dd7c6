/* A checkout's latest commits: the words of each message, and the files that it changed.
 *
 * They are read from git once for each HEAD, and kept in a file beside the index. Nothing here fails: outside git, in a
 * shallow clone, or when git does, there are just no commits. */
#ifndef CODE_HISTORY_COMMITS_H
#define CODE_HISTORY_COMMITS_H

#include "terms/terms.h"

/* A commit's age is its place in the log: 0 for the latest. A mention is a word or a path, above an age. */
typedef uint64_t CommitMention;
enum { MENTION_AGE_BITS = 16 };

static inline size_t mention_age(CommitMention mention) { return mention & ((1U << MENTION_AGE_BITS) - 1); }

typedef struct {
    const CommitMention *items;
    size_t count;
} CommitMentions;

typedef struct {
    uint8_t words; /* distinct ones */
    uint8_t files;
} CommitSize;

/* Empty when zeroed. */
typedef struct {
    size_t count;
    const CommitSize *sizes; /* by age */
    CommitMentions mentions; /* sorted */
    uint64_t key;            /* stands for what was read */
    Arena arena;
} Commits;

typedef struct {
    Str root;     /* paths are from here */
    Str revision; /* the latest commit's id; "" for HEAD */
    size_t most;  /* commits to read */
    Str file;     /* where they are kept; "" for nowhere */
} CommitSource;

/* Brings `commits` up to date. That costs a few small reads unless HEAD has moved. */
void commits_refresh(Commits *commits, const CommitSource *source, Stemmer *stemmer);
void commits_free(Commits *commits);

/* Both are latest first. */
CommitMentions commits_with_word(const Commits *commits, Term term);
CommitMentions commits_changing(const Commits *commits, Str path);

#endif
