/* Finds what an import's text leads to, by each language's rules for laying out files. */
#ifndef CODE_MODULES_H
#define CODE_MODULES_H

#include "base/hash/map.h"
#include "code/corpus/corpus.h"
#include "code/graph/aliases.h"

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

/* A package that a manifest (go.mod, Cargo.toml, package.json) declares. */
typedef struct {
    Str name;
    Str directory;
} Manifest;

typedef VEC(Manifest) Manifests;

/* Remembers its answers. Start with `repo` set. */
typedef struct {
    Corpus *corpus;
    Map numbers;
    VEC(Module) answers;
    Manifests manifests[MODULES_INCLUDE + 1];
    bool have_manifests[MODULES_INCLUDE + 1];
    Aliases aliases;
} Modules;

/* `from` must be in a parsed language. */
Module modules_resolve(Modules *modules, FileIndex from, Str import);
/* The file or directory `name` under `parent`, in `language`; MODULE_UNKNOWN when there is none. */
Module modules_child(Modules *modules, const Language *language, Module parent, Str name);
/* Whether a directory or package holds this file. */
bool module_holds(Modules *modules, Module module, FileIndex file);

#endif
