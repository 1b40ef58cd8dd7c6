/* What each top-level folder holds, and each deeper one that is a large part of the whole. */
#include <math.h>

#include "base/text/path.h"
#include "code/overview/area.h"

/* A part names ENTRIES_LEAST things, and up to ENTRIES_EXTRA more by its share of the mass. */
enum { ENTRIES_LEAST = 4, ENTRIES_EXTRA = 20, OWN_FILES_NAMED = 8, DEEP_PART_FILES_LEAST = 6 };

#define DEEP_PART_SHARE_LEAST 0.05
#define FLAT_PART_SHARE_LEAST 0.15 /* for one with no subfolders, whose files get rows anyway */
/* Added to the share of a top-level folder, so that a small one comes before all but the largest deeper ones. */
#define TOP_LEVEL_BONUS 0.5

typedef struct {
    size_t position;
    double weight;
} Child;

typedef VEC(Child) Children;

static int weightiest_first(const void *left, const void *right) {
    const Child *a = left;
    const Child *b = right;
    if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
    return COMPARE(a->position, b->position);
}

static int weightiest_part_first(const void *left, const void *right) {
    const FolderSummary *a = left;
    const FolderSummary *b = right;
    if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
    return str_compare(a->path, b->path);
}

static bool is_corridor(const AreaFolder *folder) { return folder->children.count == 1 && !folder->own.count; }

/* Passes through folders that hold only another, such as java/com/example. */
static const AreaFolder *end_of_corridor(const Area *area, const AreaFolder *folder) {
    while (is_corridor(folder)) folder = &area->folders.items[folder->children.items[0]];
    return folder;
}

static void name_folders(const Area *area, const AreaFolder *folder, size_t count, FolderSummary *part) {
    Arena *arena = area->corpus->arena;
    Children entries = {0};
    for (size_t i = 0; i < folder->children.count; i++) {
        size_t child = folder->children.items[i];
        vec_push(arena, &entries, (Child){child, area->folders.items[child].mass});
    }
    vec_sort(&entries, weightiest_first);
    for (size_t i = 0; i < MIN(count, entries.count); i++) {
        const AreaFolder *child = end_of_corridor(area, &area->folders.items[entries.items[i].position]);
        vec_push(arena, &part->folders, (Tally){str_skip(child->path, folder->path.len + 1), child->files});
    }
}

static void name_files(const Area *area, const Positions *files, size_t count, FolderSummary *part) {
    Arena *arena = area->corpus->arena;
    Children entries = {0};
    for (size_t i = 0; i < files->count; i++) {
        const AreaFile *file = &area->files.items[files->items[i]];
        /* A package's marker says nothing about what the package is for. */
        bool is_telling = !file->is_hidden && !str_is(path_name(file->path), "__init__.py");
        if (is_telling) vec_push(arena, &entries, (Child){files->items[i], file->weight});
    }
    vec_sort(&entries, weightiest_first);
    for (size_t i = 0; i < MIN(count, entries.count); i++)
        vec_push(arena, &part->file_names, path_name(area->files.items[entries.items[i].position].path));
}

static FolderSummary part_of(const Area *area, const AreaFolder *folder, double share) {
    FolderSummary part = {folder->path, folder->files, .weight = share};
    size_t room = ENTRIES_LEAST + (size_t)(ENTRIES_EXTRA * sqrt(share));
    size_t for_files = (size_t)((double)room * folder->own_mass / folder->mass);
    size_t for_folders = MAX(room - MIN(for_files, folder->own.count), ENTRIES_LEAST);
    name_folders(area, folder, for_folders, &part);
    name_files(area, &folder->own, MIN(room - part.folders.count, for_files + ENTRIES_LEAST / 2), &part);
    part.unlisted = folder->children.count + folder->own.count - part.folders.count - part.file_names.count;
    return part;
}

static bool has_signpost(const Signposts signposts[SIGN_KINDS], Str path) {
    for (SignKind kind = 0; kind < SIGN_KINDS; kind++) {
        for (size_t i = 0; i < signposts[kind].count; i++) {
            if (str_equal(signposts[kind].items[i].path, path)) return true;
        }
    }
    return false;
}

static FolderSummary own_files(const Area *area, const Signposts signposts[SIGN_KINDS]) {
    const Positions *own = &area->folders.items[0].own;
    Positions others = {0};
    for (size_t i = 0; i < own->count; i++) {
        const AreaFile *file = &area->files.items[own->items[i]];
        if (file->role != ROLE_GENERATED && file->role != ROLE_DOCUMENT && !has_signpost(signposts, file->path))
            vec_push(area->corpus->arena, &others, own->items[i]);
    }
    double share = area->folders.items[0].own_mass / area->folders.items[0].mass;
    FolderSummary part = {S("."), own->count, .weight = share + TOP_LEVEL_BONUS};
    name_files(area, &others, OWN_FILES_NAMED + (size_t)(ENTRIES_EXTRA * share), &part);
    part.unlisted = own->count - part.file_names.count;
    return part;
}

FolderSummaries overview_parts(const Area *area, const Signposts signposts[SIGN_KINDS]) {
    FolderSummaries parts = {0};
    const AreaFolder *folders = area->folders.items;
    for (size_t i = 1; i < area->folders.count; i++) {
        bool is_top_level = !folders[i].parent;
        if (!is_top_level && is_corridor(&folders[folders[i].parent])) continue;
        double share = folders[i].mass / folders[0].mass;
        double least_share = folders[i].children.count ? DEEP_PART_SHARE_LEAST : FLAT_PART_SHARE_LEAST;
        bool is_large = share >= least_share && folders[i].files >= DEEP_PART_FILES_LEAST;
        if (str_starts(path_name(folders[i].path), S(".")) || !(is_top_level || is_large)) continue;
        FolderSummary part = part_of(area, end_of_corridor(area, &folders[i]), share);
        if (is_top_level) part.weight += TOP_LEVEL_BONUS;
        if (part.folders.count || part.file_names.count) vec_push(area->corpus->arena, &parts, part);
    }
    FolderSummary own = own_files(area, signposts);
    if (own.file_names.count) vec_push(area->corpus->arena, &parts, own);
    vec_sort(&parts, weightiest_part_first);
    return parts;
}
