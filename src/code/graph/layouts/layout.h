/* A layout is one way in which the text of an import leads to files. Each is a file here, a ModuleStyle, and a row in
 * modules.c. Several languages may share one. */
#ifndef CODE_LAYOUT_H
#define CODE_LAYOUT_H

#include "base/hash/map.h"
#include "code/corpus/corpus.h"
#include "code/graph/aliases.h"
#include "code/graph/manifest.h"

typedef enum {
    MODULE_OUTSIDE, /* a library */
    MODULE_UNKNOWN, /* in this repository, perhaps, but where is a matter of build settings */
    MODULE_FILE,
    MODULE_DIRECTORY, /* the files directly in `path` */
    MODULE_PACKAGE,   /* the files that declare the package `path` */
} ModuleKind;

typedef struct {
    ModuleKind kind;
    FileIndex file;
    Str path; /* for a file: where its submodules lie */
} Module;

/* A package that a manifest (go.mod or Cargo.toml) declares, or gives another name. */
typedef struct {
    Str name;
    Str directory;
    Str scope; /* the directory in which the name holds */
} Manifest;

typedef VEC(Manifest) Manifests;

/* Remembers its answers. Start with `corpus` set. */
typedef struct {
    Corpus *corpus;
    Map numbers;
    VEC(Module) answers;
    Manifests manifests[MODULE_STYLES];
    bool have_manifests[MODULE_STYLES];
    Aliases aliases;
    Packages packages;
} Modules;

#define OUTSIDE_MODULE ((Module){MODULE_OUTSIDE, NO_FILE, {0}})
#define UNKNOWN_MODULE ((Module){MODULE_UNKNOWN, NO_FILE, {0}})

/* For one import. */
typedef struct {
    Modules *modules;
    Corpus *corpus;
    Arena *arena;
    const Language *language;
    FileIndex from;
    Str directory; /* of the importing file */
} ModuleSearch;

typedef struct {
    Module (*resolve)(const ModuleSearch *search, Str import);
    /* Imports that may lead to the file `from`, though they end in neither its name nor its directory's. Or NULL. */
    StrList (*other_imports)(const ModuleSearch *search);
    bool has_submodules; /* a member of a module may be a file or a directory under it */
} ModuleLayout;

static inline bool module_is_found(Module module) {
    return module.kind != MODULE_OUTSIDE && module.kind != MODULE_UNKNOWN;
}

/* For layouts. */

/* A name such as "a.b" as the path "a/b". */
Str module_path(Arena *arena, Str name, char separator);
/* Normalised. */
Str search_join(const ModuleSearch *search, Str directory, Str path);
/* `stem` with any extension of the language's family. */
FileIndex probe_stem(const ModuleSearch *search, Str stem);
/* The file that stands for a directory, or NO_FILE. */
FileIndex probe_package_file(const ModuleSearch *search, Str directory);
/* The module at a path: a file, a directory's package file, or a bare directory. */
Module probe_path(const ModuleSearch *search, Str path);
/* The file at `rest` under the directory's src/, or else under the directory. */
Module probe_project(const ModuleSearch *search, Str directory, Str rest);

typedef struct {
    const char *file_name;
    ManifestReader *read_name;
    RenamingsReader *read_renamings; /* or NULL */
} ManifestKind;

/* Those of the whole repository. */
const Manifests *search_manifests(const ModuleSearch *search, const ManifestKind *kind);
/* The package whose name is the longest start of `path`, or NULL. Of namesakes, it is the nearest. */
const Manifest *probe_manifests(const ModuleSearch *search, const ManifestKind *kind, Str path);

#endif
