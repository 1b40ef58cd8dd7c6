#include "code/pack/whole_file.h"

WholeFile whole_file_read(Repo *repo, Arena *arena, Str path) {
    Content content = content_read_whole(arena, repo->root, path);
    WholeFile file = {.skip = content.skip, .outlined = NO_FILE, .indexed = NO_FILE};
    if (!file.skip && content_is_secret(arena, path, content.text)) file.skip = SKIP_SECRET;
    if (file.skip) return file;
    file.text = content.text;
    bool has_open_line = file.text.len && !str_ends(file.text, S("\n"));
    file.line_count = (uint32_t)str_count(file.text, '\n') + has_open_line;

    FileIndex index = repo_find(repo, path);
    if (index == NO_FILE) return file;
    const FileRow *row = &repo->files.items[index];
    if (update_content_hash(row->format, file.text) == row->hash) {
        file.outlined = file.indexed = index;
    } else if (repo_source(repo, index)->text.len) {
        file.outlined = index;
    }
    return file;
}
