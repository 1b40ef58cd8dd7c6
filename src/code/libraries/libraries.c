#include "code/libraries/libraries.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "code/corpus/kinds/checkout.h"
#include "code/corpus/kinds/package.h"
#include "code/corpus/kinds/unindexed.h"
#include "code/tree/root.h"

enum { IMPORTERS_MAX = 200, PLACES_NAMED_MAX = 5 };

typedef struct {
    Libraries *libraries;
    LibrariesQuery *query;
    void *context;
} Run;

typedef struct {
    const Run *run;
    size_t number; /* of the library */
    bool was_opened;
    bool has_failed; /* the last time that it was open */
} Opening;

static bool run_from(const Run *run, size_t number, Error *err);

static bool join(const Corpora *alone, void *context, Error *err) {
    Opening *opening = context;
    Libraries *libraries = opening->run->libraries;
    Library *library = libraries->all.items[opening->number];
    Corpus *corpus = library->corpus = alone->items[0];
    opening->was_opened = true;
    corpus->number = (uint32_t)(libraries->projects->count + opening->number);
    corpus->name_route = library->project->name_route;
    corpus->stop = library->project->stop;
    library->binder = binder_new(corpus);
    library->binder.keeps_trails = true;
    bool ok = run_from(opening->run, opening->number + 1, err);
    library->project->was_stopped |= corpus->was_stopped;
    corpus->stop = (Stop){0};
    corpus->was_stopped = false;
    library->corpus = NULL;
    /* A failure may come of an index that was out of date, and corpora_query tries again only after a success. */
    opening->has_failed = !ok;
    return ok || corpus->stale;
}

static bool may_open(const Libraries *libraries, size_t number, Error *err) {
    const Installed *package = &libraries->all.items[number]->package;
    Str root;
    if (number >= LIMIT_PACKAGES)
        return error_set(err, ERROR_LIMIT, "one query opens at most %d packages", LIMIT_PACKAGES);
    if (!libraries->may_read(libraries->may_read_context, package, err)) return false;
    return root_choose(libraries->arena, package->root, &root, err);
}

/* Each is opened inside the one before it, as corpora.c does. One that fails costs only itself. */
static bool open_and_go_on(const Run *run, size_t number, Error *err) {
    Libraries *libraries = run->libraries;
    Arena *arena = libraries->arena;
    Library *library = libraries->all.items[number];
    CorpusPlace place = libraries->place;
    place.kind = library->package.is_checkout ? &CORPUS_CHECKOUT : &CORPUS_PACKAGE;
    place.root = library->package.root;
    place.package = &library->package;
    place.label = installed_label(arena, &library->package);
    place.prefix = str_format(arena, "%s/", place.label.data);
    Opening opening = {run, .number = number};
    if (may_open(libraries, number, err) && corpora_query(arena, &(CorpusPlaces){&place, 1, 1}, join, &opening, err))
        return !opening.has_failed;
    /* Damage that it could not mend is no reason to rebuild those round it. */
    if (err->kind == ERROR_DAMAGED) err->kind = ERROR_SYSTEM;
    if (opening.was_opened) return false;
    library->problem = str_format(arena, "%s (so %s is not read)", err->message, place.label.data);
    return run_from(run, number + 1, err);
}

/* Those before `number` have been tried. */
static bool run_from(const Run *run, size_t number, Error *err) {
    Libraries *libraries = run->libraries;
    while (number < libraries->all.count && libraries->all.items[number]->problem.len) number++;
    if (number == libraries->all.count) {
        libraries->tried = number;
        bool ok = run->query(libraries, run->context, err);
        if (!libraries_must_run_again(libraries)) return ok;
        return run_from(run, number, err);
    }
    return open_and_go_on(run, number, err);
}

bool libraries_query(Libraries *libraries, LibrariesQuery *query, void *context, Error *err) {
    return run_from(&(Run){libraries, query, context}, 0, err);
}

Library *libraries_add(Libraries *libraries, Corpus *project, const Installed *package) {
    for (size_t i = 0; i < libraries->all.count; i++) {
        const Installed *known = &libraries->all.items[i]->package;
        bool is_same = str_equal(known->root, package->root) && str_equal(known->name, package->name);
        if (!is_same) continue;
        if (package->sources.len) libraries->all.items[i]->package.sources = package->sources;
        return libraries->all.items[i];
    }
    Library *library = ARENA_NEW(libraries->arena, Library, 1);
    *library = (Library){*package, .project = project};
    bool is_one_too_many = libraries->all.count > LIMIT_PACKAGES;
    if (is_one_too_many) return *vec_last(&libraries->all);
    vec_push(libraries->arena, &libraries->all, library);
    return library;
}

PackageSearch libraries_search(const Libraries *libraries, Importer importer, StrList *looked) {
    Str root = importer.project->root;
    PackageSearch search = {libraries->arena, root, root, .looked = looked};
    if (importer.folder.len) search.folder = path_join(libraries->arena, root, importer.folder);
    if (importer.library) {
        search.importer = &importer.library->package;
        search.folder = search.importer->anchor;
    }
    return search;
}

Provision libraries_provide(Libraries *libraries, Importer importer, ModuleName name) {
    Arena *arena = libraries->arena;
    Provision provision = {.name = name};
    PackageSearch search = libraries_search(libraries, importer, &provision.looked);
    Str key = str_format(arena, "%s %p %.*s %.*s %.*s", importer.ecosystem->language, (const void *)importer.library,
                         STR_ARG(search.folder), STR_ARG(name.module), STR_ARG(name.steps));
    if (map_add(arena, &libraries->provision_numbers, key, libraries->provisions.count)) {
        Installed package;
        if (importer.ecosystem->provider(&search, &provision.name, &package))
            provision.library = libraries_add(libraries, importer.project, &package);
        vec_push(arena, &libraries->provisions, provision);
    }
    return libraries->provisions.items[map_get(&libraries->provision_numbers, key, 0)];
}

static int outermost_first(const void *left, const void *right) {
    const Importer *a = left;
    const Importer *b = right;
    size_t depth_a = a->folder.len ? 1 + str_count(a->folder, '/') : 0;
    size_t depth_b = b->folder.len ? 1 + str_count(b->folder, '/') : 0;
    if (depth_a != depth_b) return COMPARE(depth_a, depth_b);
    if (a->project != b->project) return COMPARE(a->project->number, b->project->number);
    if (a->ecosystem != b->ecosystem) return strcmp(b->ecosystem->language, a->ecosystem->language);
    return str_compare(a->folder, b->folder);
}

static bool has_code_of(const Corpus *project, const Ecosystem *ecosystem) {
    const Language *language = language_named(str_from(ecosystem->language));
    Str last = S("");
    for (FileIndex file = 0; file < project->files.count; file++) {
        Str format = corpus_file(project, file)->format;
        if (!str_equal(format, last) && languages_are_kin(language_named(format), language)) return true;
        last = format;
    }
    return false;
}

static void add_importers(Arena *arena, Corpus *project, const Ecosystem *ecosystem, Importers *all) {
    Map folders = {0};
    if (has_code_of(project, ecosystem)) map_add(arena, &folders, S(""), 0);
    Str manifests = str_from(ecosystem->manifests);
    for (Str manifest; str_next(&manifests, ' ', &manifest);) {
        FileIndexes files = corpus_files_ending(project, manifest);
        for (size_t i = 0; i < files.count; i++)
            map_add(arena, &folders, path_parent(corpus_path(project, files.items[i])), 0);
    }
    for (size_t i = 0; i < folders.entries.count; i++)
        vec_push(arena, all, (Importer){project, NULL, folders.entries.items[i].key, ecosystem});
}

Importers libraries_importers(const Libraries *libraries) {
    Importers all = {0};
    for (size_t i = 0; i < libraries->projects->count; i++) {
        Corpus *project = libraries->projects->items[i];
        for (const Ecosystem *const *ecosystem = ECOSYSTEMS; libraries_take_project(project) && *ecosystem; ecosystem++)
            add_importers(libraries->arena, project, *ecosystem, &all);
    }
    vec_sort(&all, outermost_first);
    all.count = MIN(all.count, IMPORTERS_MAX);
    return all;
}

bool libraries_take_project(Corpus *project) {
    unindexed_give_up(project);
    return project->kind == &CORPUS_CHECKOUT;
}

Str libraries_say_missing(const Libraries *libraries, Str name, const StrList *looked) {
    Arena *arena = libraries->arena;
    if (!looked->count)
        return str_format(arena,
                          "%.*s is not installed: no Python environment, node_modules, go.mod or Cargo.lock was found",
                          STR_ARG(name));
    Str root = libraries->projects->items[0]->root;
    StrList places = {0};
    for (size_t i = 0; i < MIN(looked->count, PLACES_NAMED_MAX); i++) {
        Str place = looked->items[i];
        vec_push(arena, &places, path_is_within(place, root) ? path_below(place, root) : place);
    }
    if (looked->count > places.count)
        vec_push(arena, &places, str_format(arena, "and %zu more", looked->count - PLACES_NAMED_MAX));
    return str_format(arena, "%.*s is not installed: looked in %s", STR_ARG(name), str_join(arena, &places, ", ").data);
}

void libraries_doubt(Libraries *libraries) {
    for (size_t i = 0; !libraries_must_run_again(libraries) && i < libraries->all.count; i++) {
        if (libraries->all.items[i]->corpus) package_doubt(libraries->all.items[i]->corpus);
    }
}
