/* Manifests and documents, which are known by their names. */
#include "code/overview/signposts.h"

#include "base/text/path.h"
#include "code/overview/manifests.h"

#define BUILD_FILE_FACTOR 0.55

/* In the order in which a newcomer would read them. */
static const char *const DOCUMENT_STEMS[] = {"readme", "agents",       "claude",      "architecture",
                                             "design", "contributing", "development", "hacking"};

Signposts find_manifests(const Area *area) {
    Signposts signs = {0};
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        ManifestKind kind = manifest_kind(file->path);
        if (kind == MANIFEST_NONE) continue;
        /* CMakeLists.txt has a document's extension, so the role that counts is that of its place. */
        Role place = role_of_path(area->corpus, path_join(area->corpus->arena, path_parent(file->path), S("Makefile")));
        if (file->is_hidden || (file->depth && place != ROLE_CONFIG && place != ROLE_SOURCE)) continue;
        /* Among the packages of a workspace, the larger come first. */
        double share = area->folders.items[file->folder].mass / area->folders.items[0].mass;
        double weight = nearness_of(file) * (1 + share / 2) * (kind == MANIFEST_BUILD ? BUILD_FILE_FACTOR : 1);
        Str note = manifest_read(area->corpus, file->file).note;
        if (str_equal(note, path_name(path_parent(file->path)))) note = S("");
        vec_push(area->corpus->arena, &signs, (Signpost){file->path, .note = note, .weight = weight});
    }
    return signs;
}

Signposts find_documents(const Area *area) {
    Signposts signs = {0};
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        if (file->depth > 1 || file->is_hidden || file->role != ROLE_DOCUMENT) continue;
        Str stem = path_without_extension(path_name(file->path));
        for (size_t rank = 0; rank < COUNT_OF(DOCUMENT_STEMS); rank++) {
            if (!str_equal_caseless(stem, str_from(DOCUMENT_STEMS[rank]))) continue;
            size_t place = file->depth * COUNT_OF(DOCUMENT_STEMS) + rank;
            vec_push(area->corpus->arena, &signs, (Signpost){file->path, .weight = -(double)place});
        }
    }
    return signs;
}
