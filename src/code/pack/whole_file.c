#include "code/pack/whole_file.h"

WholeFile whole_file_read(Corpus *corpus, Arena *arena, Str path) {
    Content content = corpus_read_whole(corpus, arena, path);
    WholeFile file = {corpus, path, .skip = content.skip, .outlined = NO_FILE, .indexed = NO_FILE};
    if (!file.skip && content_is_secret(arena, corpus->root, path, content.text)) file.skip = SKIP_SECRET;
    if (file.skip) return file;
    file.text = content.text;
    file.is_plain = content.is_plain;
    bool has_open_line = file.text.len && !str_ends(file.text, S("\n"));
    file.line_count = (uint32_t)str_count(file.text, '\n') + has_open_line;

    FileIndex index = corpus_find(corpus, path);
    if (index == NO_FILE) return file;
    const FileRow *row = corpus_file(corpus, index);
    if (file_content_hash(row->format, file.text) == row->hash) {
        file.outlined = file.indexed = index;
    } else if (corpus_source(corpus, index)->text.len) {
        file.outlined = index;
    }
    return file;
}
