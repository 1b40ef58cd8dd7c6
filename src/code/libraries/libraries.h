/* The installed packages that one query turns out to need, as corpora beside its projects.
 *
 * A query cannot know them beforehand, since one package may pass a name on to another. So it asks as it goes. A
 * package that is not open yet is noted, and the query is run again with it open. One that asks for none runs once. */
#ifndef CODE_LIBRARIES_H
#define CODE_LIBRARIES_H

#include "code/graph/binding/binder.h"
#include "code/installed/installed.h"

typedef struct {
    Installed package;
    Corpus *project; /* that has it installed */
    Corpus *corpus;  /* NULL unless it is open */
    Binder binder;   /* which keeps trails */
    Str problem;     /* why it cannot be opened, or "" */
} Library;

/* What an import leads to. */
typedef struct {
    Library *library; /* NULL when no package has it */
    ModuleName name;  /* within that */
    StrList looked;
} Provision;

/* Set the first five fields, and zero the rest. */
typedef struct {
    Arena *arena;
    const Corpora *projects;
    CorpusPlace place; /* what each package's starts as */
    /* Asked before each is opened. */
    bool (*may_read)(const void *context, const Installed *package, Error *err);
    const void *may_read_context;

    VEC(Library *) all; /* in the order in which they were asked for */
    size_t tried;       /* the first so many are open, or have a problem */
    Map provision_numbers;
    VEC(Provision) provisions;
} Libraries;

/* It may be run more than once, so it must start its output afresh. */
typedef bool LibrariesQuery(Libraries *libraries, void *context, Error *err);

bool libraries_query(Libraries *libraries, LibrariesQuery *query, void *context, Error *err);

/* Whether this run lacks a package that it asked for, so that what it finds will be thrown away. */
static inline bool libraries_must_run_again(const Libraries *libraries) {
    return libraries->tried < libraries->all.count;
}

/* Asks for a package. */
Library *libraries_add(Libraries *libraries, Corpus *project, const Installed *package);

/* Where an import is written. */
typedef struct {
    Corpus *project;
    const Library *library; /* NULL for the project itself */
    Str folder;             /* from the project's root */
    const Ecosystem *ecosystem;
} Importer;

/* Finds the package that has the import, and asks for it. */
Provision libraries_provide(Libraries *libraries, Importer importer, ModuleName name);

/* Whether a corpus is a project on this machine, and so may have packages installed. A checkout that has no index yet
 * has the query run again with one. */
bool libraries_take_project(Corpus *project);

/* One for each folder with a manifest, and for each ecosystem that a project has code of; the outermost first. */
typedef VEC(Importer) Importers;
Importers libraries_importers(const Libraries *libraries);

/* `looked` may point to an empty list. */
PackageSearch libraries_search(const Libraries *libraries, Importer importer, StrList *looked);

/* "NAME is not installed: looked in ...", followed by a NUL. */
Str libraries_say_missing(const Libraries *libraries, Str name, const StrList *looked);

/* Call when something was not found: see package_doubt. */
void libraries_doubt(Libraries *libraries);

#endif
