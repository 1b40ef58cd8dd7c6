/* Reads one file of a repository as text, or says why not. */
#ifndef CODE_CONTENT_H
#define CODE_CONTENT_H

#include "os/fs.h"

/* Stored in the index: add new ones at the end. */
typedef enum {
    SKIP_NONE,
    SKIP_BINARY,
    SKIP_TOO_LARGE,
    SKIP_MINIFIED,
    SKIP_UNREADABLE,
    SKIP_SYMLINK,
    SKIP_SPECIAL,
    SKIP_SECRET,
    SKIP_WORKTREE,
    SKIP_LEFT_OUT,
    SKIP_REASONS,
} SkipReason;

typedef struct {
    const char *key; /* in JSON */
    const char *explanation;
} Remark;

extern const Remark SKIP_REMARKS[SKIP_REASONS];

typedef struct {
    SkipReason skip;
    Str text;       /* UTF-8 with LF line ends, however the file was saved */
    bool may_pass;  /* it was skipped for a fault that the next try may not meet */
    bool is_plain;  /* the file is known to be ASCII with no NUL */
    bool guessed;   /* it was not valid UTF-8 */
    bool generated; /* it says so in a banner */
    bool masked;    /* `text` has masks in place of secrets */
} Content;

/* `path` is from `root`, and `kind` is what the listing found there. The text lives in `arena`, and is masked. */
Content content_read(Arena *arena, Str root, Str path, FsKind kind);
/* Quicker, for a file in which that found nothing to mask. Use the text only if its hash shows that it is the same. */
Content content_read_unmasked(Arena *arena, Str root, Str path);

/* The same for a file that is searched or shown, whether or not the index would take it. A notebook stays as it is on
 * disk. It is skipped only as binary, unreadable, or too large even for this; ask content_is_secret before showing it.
 * It is not masked yet. */
Content content_read_whole(Arena *arena, Str root, Str path);
/* The same two for a file that is not on this machine's disk. */
Content content_of_bytes(Arena *arena, Str path, Str bytes);
Content content_of_whole_bytes(Arena *arena, Str path, Str bytes);

/* With masks in place of its secrets: see secrets/mask.h. */
Content content_masked(Arena *arena, Content content);

/* Why content_read_whole gave no text. */
const char *content_why_unread(SkipReason skip);
bool content_is_secret(Arena *arena, Str root, Str path, Str text);

#endif
