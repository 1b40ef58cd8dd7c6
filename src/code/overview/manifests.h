/* Which files are manifests, and what they say about a project. */
#ifndef CODE_OVERVIEW_MANIFESTS_H
#define CODE_OVERVIEW_MANIFESTS_H

#include "code/corpus/corpus.h"

typedef enum {
    MANIFEST_NONE,
    MANIFEST_PACKAGE, /* it makes its folder a package: package.json, go.mod */
    MANIFEST_BUILD,   /* it builds, runs or joins packages: Dockerfile, Makefile */
} ManifestKind;

ManifestKind manifest_kind(Str path);

/* Where a manifest says that execution starts. */
typedef struct {
    Str path;     /* from the manifest's folder, perhaps of a built file or without its extension */
    Str function; /* or "" */
    Str command;  /* the name that it is installed under, or "" */
} DeclaredEntry;

typedef struct {
    Str description;
    Str note; /* the package's name, or the command that a container runs */
    VEC(DeclaredEntry) entries;
} ManifestFacts;

/* Empty for any other file, and for one that cannot be parsed. */
ManifestFacts manifest_read(Corpus *corpus, FileIndex file);

#endif
