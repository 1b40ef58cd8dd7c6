/* Ranks a repository's symbols for a query. Places that the query points at come first, then the rest by score. */
#ifndef CODE_RANK_H
#define CODE_RANK_H

#include "code/search/scores.h"

/* The strongest evidence for a hit, weakest first. */
typedef enum {
    WHY_TEXT,
    WHY_PATH,
    WHY_QUOTE,
    WHY_NAME,
    WHY_QUALIFIED_NAME,
    WHY_LOCATION,
    WHY_CHANGED,
    WHY_USES_REMOVED,
    WHY_CALLS_CHANGED,
    WHY_TESTS_CHANGED
} Why;

/* What a score is made of: the sum of the first six, times the last two. */
typedef enum {
    PART_WORDS,
    PART_FILE,
    PART_PATH,
    PART_NAME_WORDS,
    PART_NAMED,
    PART_QUOTED,
    PART_PRIOR,
    PART_REPEAT,
    PARTS
} Part;

extern const char *const SCORE_PART_NAMES[PARTS];

/* What the query's names say of a hit: see subjects.h. */
typedef enum {
    STANDING_OPEN,
    STANDING_SUBJECT,     /* it is what was asked for */
    STANDING_PASSED_OVER, /* a namesake of a subject, or a large type that only says where to look */
} Standing;

typedef struct {
    Node node;
    double score;
    Why why;
    uint32_t line;     /* that the query points at or quotes; or 0 */
    uint32_t end_line; /* when it points at a range; else 0 */
    Standing standing;
    double parts[PARTS];
} Hit;

typedef VEC(Hit) Hits;

typedef enum { MATCH_NONE, MATCH_WEAK, MATCH_GOOD } Match;

typedef struct {
    size_t limit;
    Str from_path;          /* the file being worked on, from the root: what it uses ranks higher. Or "". */
    StrList excluded_paths; /* files, directories or globs, from the root */
    StrList included_paths; /* the same. If there are any, all other files are excluded. */
} RankOptions;

typedef struct {
    Hits hits;              /* best first */
    bool has_only_subjects; /* the query asks for nothing but those hits */
    Match match;
    Str advice; /* why the match is weak or missing, or which words of a question no file has; else "" */
    Scores scores;
} Ranking;

Ranking rank_query(Repo *repo, const Query *query, const RankOptions *options);

bool rank_excludes(const RankOptions *options, Str file);

/* "name match" and so on. */
const char *why_text(Why why);
/* "none", "weak" or "good". */
const char *match_text(Match match);

#endif
