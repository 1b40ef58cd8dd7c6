#include "code/corpus/kinds/folder.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"
#include "os/data_dir.h"

Content folder_read_source(const Corpus *corpus, Arena *arena, Str path) {
    return content_read(arena, corpus->root, path, FS_FILE);
}

Content folder_read_whole(const Corpus *corpus, Arena *arena, Str path) {
    return content_read_whole(arena, corpus->root, path);
}

bool folder_list(const Corpus *corpus, Str data_dir, Str folder, FsEntries *out) {
    Arena *arena = corpus->arena;
    Str directory = folder.len ? path_join(arena, corpus->root, folder) : corpus->root;
    Error ignored;
    if (!fs_list(arena, directory, out, &ignored)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        Str name = out->items[i].name;
        if (ignore_is_version_control(name) || data_dir_holds(data_dir, path_join(arena, directory, name))) continue;
        out->items[kept++] = out->items[i];
    }
    out->count = kept;
    return true;
}
