/* Decides, for each of some data files, what an agent should read: a verified sidecar, or the file itself. */
#ifndef DATA_SELECT_H
#define DATA_SELECT_H

#include "base/progress.h"
#include "data/select/choose.h"
#include "data/select/profile.h"

/* The defaults, as text for an operation's table. */
#define SELECT_MAX_BYTES "5000000"
#define SELECT_MIN_SAVINGS_RATIO "0.05"
#define SELECT_MIN_SAVED_TOKENS "128"
#define SELECT_MAX_CACHE_BYTES "268435456"

#define NOTE_VERIFIED "roundtrip verified"

typedef struct {
    Str adapter;  /* who is asking, for the report */
    Str cwd;      /* absolute; paths resolve against it */
    Str out_dir;  /* absolute; where sidecars go */
    Str data_dir; /* absolute */
    Profile profile;
    Tier tier;
    Str format; /* what every file is read as; empty to tell it from each. Only for TIER_BEST. */
    size_t max_bytes;
    double min_savings_ratio;
    size_t min_saved_tokens;
    size_t preview_above_tokens; /* 0 for no previews */
    size_t max_cache_bytes;
    bool include_candidates;
    bool verify_report; /* only recorded here: data/verify/verify.h does it */
} SelectOptions;

/* In the order in which they are tested. */
typedef enum {
    DECISION_ERROR,
    DECISION_UNSUPPORTED_FORMAT,
    DECISION_TOO_LARGE,
    DECISION_RAW_BEST,
    DECISION_BELOW_THRESHOLD,
    DECISION_BELOW_MIN_SAVED_TOKENS,
    DECISION_SELECTED,
    DECISION_COUNT,
} Decision;

extern const char *const DECISION_NAMES[DECISION_COUNT];

typedef struct {
    Str source; /* absolute, with symlinks resolved */
    Decision decision;
    Str error;    /* for the first two decisions */
    size_t bytes; /* from DECISION_TOO_LARGE on */
    /* From DECISION_RAW_BEST on. */
    const Kind *kind;
    Str sha256;
    size_t raw_tokens;
    Candidate best;
    const Candidate *candidates;
    size_t candidate_count;
    StrList notes;
    /* For DECISION_SELECTED. */
    Str output_path;
    Str output_sha256;
    Str preview_path; /* or empty */
    size_t preview_tokens;
} Selection;

static inline bool selection_was_counted(const Selection *selection) {
    return selection->decision >= DECISION_RAW_BEST;
}

static inline Str selection_read_path(const Selection *selection) {
    return selection->decision == DECISION_SELECTED ? selection->output_path : selection->source;
}

/* What reading `read_path` costs. */
static inline size_t selection_tokens(const Selection *selection) {
    return selection->decision == DECISION_SELECTED ? selection->best.tokens : selection->raw_tokens;
}

static inline double savings_ratio(size_t raw, size_t selected) { return raw ? 1 - (double)selected / (double)raw : 0; }

/* One selection for each path, in `arena`. It cannot fail: a file's trouble is that file's decision. */
Selection *select_files(Arena *arena, const SelectOptions *options, const StrList *paths, const Progress *progress);

/* What a file that starts with `bytes` is read as, or NULL. Only the best tier looks further than its extension. */
const Kind *select_kind(Tier tier, Str format, Str path, Str bytes, bool is_whole);
/* Likewise, only that tier takes concatenated values. Otherwise as document_parse. */
bool select_parse(Arena *arena, Tier tier, Str path, Document *document, Error *err);

/* `path` made absolute against `cwd`, with "~/" expanded and, if it exists, symlinks resolved. */
Str select_resolve(Arena *arena, Str cwd, Str path);
/* Fails for a URL. */
bool select_check_local(Str path, Error *err);

#endif
