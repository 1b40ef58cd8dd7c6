/* A first look at a repository, a folder or a file: what it is, where to start, what its parts hold, and the files and
 * definitions that the rest leans on most. Each list has its most telling items first, so any start of it can be shown.
 */
#ifndef CODE_OVERVIEW_OVERVIEW_H
#define CODE_OVERVIEW_OVERVIEW_H

#include "code/corpus/node.h"

typedef struct {
    Str name;
    size_t files;
} Tally;

typedef VEC(Tally) Tallies;

/* A folder, and the chief things directly inside it. */
typedef struct {
    Str path; /* "." for the files directly in the folder that is mapped */
    size_t files;
    Tallies folders; /* each named from `path` */
    StrList file_names;
    size_t unlisted;
    double weight;
} FolderSummary;

typedef VEC(FolderSummary) FolderSummaries;

typedef enum { SIGN_MANIFEST, SIGN_ENTRY_POINT, SIGN_ROUTES, SIGN_SCHEMA, SIGN_DOCUMENT, SIGN_KINDS } SignKind;

/* A file or folder that a stranger looks for first. */
typedef struct {
    Str path;
    uint32_t line; /* or 0 */
    size_t files;  /* for a folder, how many of this kind it holds; 0 for a file */
    Str note;      /* such as a package's name; may be empty */
    double weight;
} Signpost;

typedef VEC(Signpost) Signposts;

typedef struct {
    FileIndex file;
    double weight;
    Nodes symbols; /* its definitions, the most used first */
} Landmark;

typedef VEC(Landmark) Landmarks;

typedef struct {
    size_t files;
    Tallies folders; /* directly inside, by their path, largest first */
    Str about;       /* on one line; may be empty */
    Tallies languages;
    Signposts signposts[SIGN_KINDS];
    FolderSummaries parts;
    Landmarks landmarks; /* spread over the folders in proportion to their code */
} Overview;

/* `path` is from the root; "" for all of it. The outlines of at most `landmark_limit` files are weighed. */
Overview overview_of(Corpus *corpus, Str path, size_t landmark_limit);

#endif
