#include "code/overview/area.h"

#include <math.h>

#include "base/text/path.h"
#include "code/parse/titles.h"

/* What a file of each role adds to its folder's mass, against one of source code. */
static const double ROLE_MASS[ROLES] = {
    [ROLE_SOURCE] = 1,  [ROLE_CONFIG] = 0.15,   [ROLE_EXAMPLE] = 0.05,
    [ROLE_TEST] = 0.03, [ROLE_DOCUMENT] = 0.03, [ROLE_GENERATED] = 0.005,
};

#define CHORE_MASS 0.15
#define CHORE_PRIOR 0.6

static const char CHORE_FOLDERS[] = "scripts script tools hack ci extras misc";

Str folder_named(Str path, const char *names) {
    Str rest = path_parent(path);
    for (Str part; str_next(&rest, '/', &part);) {
        if (str_among(part, names)) return str_slice(path, 0, (size_t)(part.data - path.data) + part.len);
    }
    return S("");
}

/* Each is history: what they add up to is in the models. */
static bool is_past_migration(Str path) {
    if (path_ends_with(path_parent(path), S("alembic/versions"))) return true;
    return ascii_is_digit(path_name(path).data[0]) && str_contains(path_parent(path), S("migrat"));
}

/* Sets `role`, `prior` and `is_chore`. `inside` is the path from the area. */
static void classify(Corpus *corpus, AreaFile *file, Str inside) {
    file->role = role_of_path(corpus, file->path);
    file->prior = prior_of_file(corpus, file->file, false);
    bool is_script = folder_named(inside, CHORE_FOLDERS).len && !folder_named(inside, "src lib").len;
    file->is_chore = is_script || is_past_migration(inside);
    if (file->is_chore) file->prior *= CHORE_PRIOR;
}

double area_users_of(const Area *area, Str name) {
    return (double)corpus_count_files(area->corpus, clue_reference(name));
}

static double weigh_file(const Area *area, const AreaFile *file) {
    Corpus *corpus = area->corpus;
    if (!corpus_language(corpus, file->file)) return file->prior;
    double users = area_users_of(area, title_of_file(file->path));
    return file->prior * (log(corpus_symbol_count(corpus, file->file)) + log(2 + users));
}

/* Files come in path order, so the folder of one is found from the folder of the last. */
static size_t enter_folder(Area *area, size_t folder, Str directory) {
    Arena *arena = area->corpus->arena;
    while (folder && !path_is_within(directory, area->folders.items[folder].path))
        folder = area->folders.items[folder].parent;
    while (area->folders.items[folder].path.len < directory.len) {
        size_t start = area->folders.items[folder].path.len + 1;
        size_t slash = str_find_char(str_skip(directory, start), '/');
        Str path = slash == STR_NONE ? directory : str_slice(directory, 0, start + slash);
        vec_push(arena, &area->folders.items[folder].children, area->folders.count);
        vec_push(arena, &area->folders, (AreaFolder){.path = path, .parent = folder});
        folder = area->folders.count - 1;
    }
    return folder;
}

static void add_file(Area *area, FileIndex index, size_t folder) {
    Corpus *corpus = area->corpus;
    AreaFile file = {index, corpus_path(corpus, index), .folder = folder};
    Str inside = str_skip(file.path, area->path.len + (area->path.len > 0));
    classify(corpus, &file, inside);
    file.is_hidden = str_starts(inside, S(".")) || str_contains(inside, S("/."));
    file.depth = str_count(inside, '/');
    file.weight = weigh_file(area, &file);
    file.mass = ROLE_MASS[file.is_hidden ? ROLE_GENERATED : file.role] * sqrt(corpus_symbol_count(corpus, index));
    if (file.is_chore) file.mass *= CHORE_MASS;
    AreaFolder *folders = area->folders.items;
    vec_push(corpus->arena, &folders[folder].own, area->files.count);
    vec_push(corpus->arena, &area->files, file);
    folders[folder].own_mass += file.mass;
    for (;; folder = folders[folder].parent) {
        folders[folder].files++;
        folders[folder].mass += file.mass;
        if (!folder) break;
    }
}

Area area_of(Corpus *corpus, Str path) {
    Area area = {.corpus = corpus, .path = path};
    vec_push(corpus->arena, &area.folders, (AreaFolder){.path = path});
    size_t folder = 0;
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        if (!path_is_within(corpus_path(corpus, file), path)) continue;
        folder = enter_folder(&area, folder, path_parent(corpus_path(corpus, file)));
        add_file(&area, file, folder);
    }
    return area;
}

const AreaFile *area_find(const Area *area, Str path) {
    FileIndex file = corpus_find(area->corpus, path);
    if (file == NO_FILE || !area->files.count || !path_is_within(path, area->path)) return NULL;
    /* A folder's files follow one another. */
    return &area->files.items[file - area->files.items[0].file];
}
