#include "code/overview/overview.h"

#include "base/hash/map.h"
#include "code/overview/signposts.h"

/* A language with less than one part in this many of the source files is not named. */
enum { LANGUAGE_SHARE_LEAST = 20 };

static SignFinder *const FINDERS[SIGN_KINDS] = {
    [SIGN_MANIFEST] = find_manifests, [SIGN_ENTRY_POINT] = find_entry_points, [SIGN_ROUTES] = find_routes,
    [SIGN_SCHEMA] = find_schemas,     [SIGN_DOCUMENT] = find_documents,
};

static int largest_first(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    if (a->files != b->files) return COMPARE(b->files, a->files);
    return str_compare(a->name, b->name);
}

static int weightiest_first(const void *left, const void *right) {
    const Signpost *a = left;
    const Signpost *b = right;
    if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
    return str_compare(a->path, b->path);
}

static Tallies count_folders(const Area *area) {
    Tallies folders = {0};
    const Positions *children = &area->folders.items[0].children;
    for (size_t i = 0; i < children->count; i++) {
        const AreaFolder *folder = &area->folders.items[children->items[i]];
        vec_push(area->corpus->arena, &folders, (Tally){folder->path, folder->files});
    }
    vec_sort(&folders, largest_first);
    return folders;
}

static Tallies count_languages(const Area *area) {
    Corpus *corpus = area->corpus;
    Map counts = {0};
    size_t sources = 0;
    for (size_t i = 0; i < area->files.count; i++) {
        if (area->files.items[i].role != ROLE_SOURCE) continue;
        map_entry(corpus->arena, &counts, corpus->files.items[area->files.items[i].file].format, NULL)->value++;
        sources++;
    }
    Tallies languages = {0};
    for (size_t i = 0; i < counts.entries.count; i++) {
        MapEntry entry = counts.entries.items[i];
        if (entry.value * LANGUAGE_SHARE_LEAST >= sources)
            vec_push(corpus->arena, &languages, (Tally){entry.key, entry.value});
    }
    vec_sort(&languages, largest_first);
    return languages;
}

Overview overview_of(Corpus *corpus, Str path, size_t landmark_limit) {
    Area area = area_of(corpus, path);
    Overview overview = {.files = area.files.count, .folders = count_folders(&area)};
    overview.landmarks = overview_landmarks(&area, landmark_limit);
    if (area.files.count <= 1) return overview;
    overview.about = overview_about(&area);
    overview.languages = count_languages(&area);
    for (SignKind kind = 0; kind < SIGN_KINDS; kind++) {
        overview.signposts[kind] = FINDERS[kind](&area);
        vec_sort(&overview.signposts[kind], weightiest_first);
    }
    overview.parts = overview_parts(&area, overview.signposts);
    return overview;
}
