/* The second pass of a search: the lines of one file that may be shown, and the definitions that they lie in. */
#ifndef CODE_GREP_FINDINGS_H
#define CODE_GREP_FINDINGS_H

#include "code/grep/tally.h"

/* The rank of something that no reply shows. */
#define NEVER_SHOWN SIZE_MAX

typedef struct {
    uint32_t number;
    Str text;
    bool cut_before; /* a long line is kept only round its match */
    bool cut_after;
    Alternatives alternatives; /* none for a line that only surrounds a match */
    size_t place;              /* for a match: among its file's places */
    uint32_t declares;         /* the symbol that is named on this line, or 0 */
    bool defines;              /* the match is on that name */
    bool was_sent;
    size_t rank;       /* among a reply's matches, or among its surrounding lines */
    size_t match_rank; /* for a surrounding line: that of the match which it belongs to */
} FoundLine;

/* A definition that holds matches, or one match that lies in none. */
typedef struct {
    uint32_t symbol; /* or 0 */
    size_t matches;
    Alternatives alternatives;
    bool defines;
    bool is_test; /* though its file may be source, as in Rust */
    double merit;
    size_t rank;
} Place;

typedef struct {
    const MatchedFile *matched;
    FileIndex outlined; /* see WholeFile */
    FileIndex indexed;
    VEC(FoundLine) lines; /* in order; none until findings_read */
    VEC(Place) places;
    bool defines;
    double merit;
    size_t rank;
} FoundFile;

typedef struct {
    size_t before; /* lines round each match */
    size_t after;
    size_t line_bytes;           /* a longer line is cut; SIZE_MAX for never */
    size_t most_per_alternative; /* later matches are passed over; SIZE_MAX for none */
    bool with_places;
} FindingOptions;

/* Fills in the lines and places of `file`, in the repository's arena. A secret file gets none. */
void findings_read(const Tally *tally, Matcher *matcher, const FindingOptions *options, FoundFile *file);

static inline bool line_is_match(const FoundLine *line) { return line->alternatives != 0; }
static inline bool line_is_cut(const FoundLine *line) { return line->cut_before || line->cut_after; }

#endif
