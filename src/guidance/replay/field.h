/* What real agents were asked, were shown and used, from their transcripts or from ghost's tape. Files are only read.
 *
 * Every turn is counted, but only the newest are kept, so memory does not grow with the size of the transcripts. A kind
 * of transcript is one TranscriptFormat in transcripts/ and one row in transcript_files.c; a host names its kind. */
#ifndef GUIDANCE_FIELD_H
#define GUIDANCE_FIELD_H

#include "base/buf.h"
#include "base/hash/map.h"
#include "base/json/json.h"
#include "guidance/replay/tape.h"
#include "hosts/host.h"

/* Both hosts call a tool "mcp__SERVER__TOOL". */
#define TOOL_LABEL_PREFIX "mcp__"

static inline bool is_tool_label(Str name) { return str_starts(name, S(TOOL_LABEL_PREFIX)); }

/* One thing that a user asked, and all that followed until the next. */
typedef struct {
    Str id; /* the end of its session's id, and its number there */
    const char *source;
    Str time;
    Str ask;
    Str menu; /* as it was shown; empty where it is not recorded */
    size_t menu_size;
    StrList used;   /* by the model's choice */
    StrList manual; /* because the user named them */
} Turn;

/* Numbers of turns. */
typedef struct {
    Str name;
    size_t shown;
    size_t name_only; /* of those */
    size_t used;
    size_t used_unshown; /* of those, where no recorded menu had it */
    size_t manual;
} FieldItem;

typedef struct {
    Str place; /* the first, as FILE:LINE */
    Str cause;
    size_t count;
} Skip;

typedef struct {
    size_t limit; /* of the turns to keep */
    Str only;     /* if not empty, keep only the turn with this id */

    Arena arena;      /* of all but `turns` */
    Arena turn_arena; /* of `turns` */
    VEC(Turn) turns;  /* after field_finish, the newest first */
    VEC(FieldItem) items;
    Map positions; /* from a name to its place in `items` */
    VEC(Skip) skips;
    Map causes; /* to places in `skips` */
    size_t files;
    size_t sessions;
    size_t turn_count;
    uint64_t bytes;
    bool is_tape;
} Field;

/* One session as it is read. A format reports to it what each line says. */
typedef struct {
    Field *field;
    const char *source;
    Str id;
    Str folder;    /* the working directory, once a line has given it; in `arena` */
    Arena arena;   /* lasts for the session */
    Arena scratch; /* lasts for the line */
    Arena turn_arena;
    Turn turn;
    size_t turns;
    Buf menu;
    Map listed;      /* from each name on the menu to a Listed */
    Map labels;      /* a format's own notes */
    bool is_ignored; /* it is no user's own session, or is another project's */
} Transcript;

typedef enum { LISTED_NO_MORE, LISTED_BY_NAME, LISTED_DESCRIBED } Listed;

/* Each copies what it is given. */
void transcript_ask(Transcript *transcript, Str time, Str text);
void transcript_use(Transcript *transcript, Str name, bool is_manual);
void transcript_list(Transcript *transcript, Str name, Listed how);
/* Ends the session and releases it. */
void transcript_close(Transcript *transcript);

typedef struct {
    bool (*recognises)(const Json *line);
    /* "", or the kind of the line when it is one that the format does not know. */
    Str (*read_line)(Transcript *transcript, const Json *line);
} TranscriptFormat;

typedef struct {
    StrList paths;    /* files and folders; none for each host's own folder */
    const Host *host; /* read only this one's; NULL for all */
    Str project;      /* keep only the sessions that ran under this folder; empty for all */
} TranscriptOptions;

/* The host of that name, if its transcripts can be read; else NULL. */
const Host *field_find_host(Str name);
/* The names, or the titles, of the hosts whose transcripts can be read, joined by `word`. */
Str field_host_names(Arena *arena, const char *word);
Str field_host_titles(Arena *arena, const char *word);
/* Fails only when a path that was named is not there. A line that cannot be used is a Skip. */
bool field_read_transcripts(Field *field, const TranscriptOptions *options, Error *err);
void field_add_tape(Field *field, const Tape *tape);
void field_skip(Field *field, Str file, size_t line, Str cause);

/* Call once all is read. */
void field_finish(Field *field);
void field_free(Field *field);

#endif
