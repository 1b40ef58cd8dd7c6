/* The things that an overview lists. */
#ifndef CODE_OVERVIEW_FINDINGS_H
#define CODE_OVERVIEW_FINDINGS_H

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

#endif
