/* The files that an overview covers, as a tree of folders, and the steps that read it. */
#ifndef CODE_OVERVIEW_AREA_H
#define CODE_OVERVIEW_AREA_H

#include "code/overview/findings.h"
#include "code/search/priors.h"

typedef struct {
    FileIndex file;
    Str path;
    Role role;
    bool is_hidden; /* its name, or that of a folder below the area's own, starts with a dot */
    bool is_chore;  /* a maintainer's script or a past migration */
    size_t folder;
    size_t depth;  /* 0 directly inside the area */
    double prior;  /* up to 1: see priors.h */
    double mass;   /* see AreaFolder */
    double weight; /* how much it matters, as far as that is known without its outline */
} AreaFile;

typedef VEC(size_t) Positions;

typedef struct {
    Str path;
    size_t parent;
    size_t files;
    double mass;        /* how much of the product it is: code counts by its size, tests and data hardly at all */
    double own_mass;    /* of the files directly inside */
    Positions children; /* in Area.folders */
    Positions own;      /* in Area.files */
} AreaFolder;

typedef struct {
    Corpus *corpus;
    Str path;
    VEC(AreaFile) files;     /* in path order */
    VEC(AreaFolder) folders; /* the area's own first; a parent before its children */
} Area;

/* Not a test, an example, a document or generated. */
static inline bool is_product_file(const AreaFile *file) {
    return !file->is_hidden && (file->role == ROLE_SOURCE || file->role == ROLE_CONFIG);
}

/* The path up to its outermost folder that has one of the space-separated `names`; "" when none has. */
Str folder_named(Str path, const char *names);

Area area_of(Corpus *corpus, Str path);
/* NULL when no file of the area has this path. */
const AreaFile *area_find(const Area *area, Str path);
/* Its index's count of the files that call, extend or import a name. */
double area_users_of(const Area *area, Str name);

/* Picks up to `limit` files, as positions in `files`, so that every start of the result is shared among the folders by
 * their mass and the weight of what they offer. `weights` is by position; a file that weighs 0 is never picked. */
Positions overview_spread(const Area *area, const double *weights, size_t limit);

Landmarks overview_landmarks(const Area *area, size_t limit);
/* A file directly inside the area that has a signpost is not named again. */
FolderSummaries overview_parts(const Area *area, const Signposts signposts[SIGN_KINDS]);
Str overview_about(const Area *area);

#endif
