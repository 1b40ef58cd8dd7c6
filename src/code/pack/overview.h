/* A first look at a repository or a folder: its parts, and the files and definitions that the rest leans on most. */
#ifndef CODE_OVERVIEW_H
#define CODE_OVERVIEW_H

#include "code/node.h"

typedef struct {
    Str path;
    size_t files;
} Folder;

typedef struct {
    FileIndex file;
    double weight;
    Nodes symbols; /* its most used definitions, in source order */
    size_t unlisted;
} Landmark;

typedef struct {
    size_t files;
    VEC(Folder) folders;     /* directly inside, largest first */
    VEC(Landmark) landmarks; /* weightiest first */
} Overview;

/* `path` is from the root; "" for all of it. */
Overview overview_of(Repo *repo, Str path);

#endif
