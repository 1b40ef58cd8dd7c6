/* Usage: parse_only FOLDER
 * The limit that indexing is compared with: tree-sitter as it comes, on every core, over the files that winnow parses.
 */
#include <stdatomic.h>
#include <stdio.h>

#include "code/parse/language.h"
#include "code/tree/content.h"
#include "code/tree/rescan.h"
#include "os/parallel.h"

typedef struct {
    Str root;
    Listing listing;
    atomic_size_t next;
    atomic_size_t bytes;
} Work;

static void parse_file(Work *work, TSParser *parser, const Entry *entry) {
    if (!language_may_parse(entry->path)) return;
    Arena arena = {0};
    Content content = content_read(&arena, work->root, entry->path, entry->kind);
    const Language *language = content.skip ? NULL : language_of(entry->path, content.text);
    if (language) {
        ts_parser_set_language(parser, language->grammar());
        ts_tree_delete(ts_parser_parse_string(parser, NULL, content.text.data, (uint32_t)content.text.len));
        work->bytes += content.text.len;
    }
    arena_free(&arena);
}

static void parse_files(void *context, size_t thread) {
    (void)thread;
    Work *work = context;
    TSParser *parser = ts_parser_new();
    for (size_t i; (i = work->next++) < work->listing.entries.count;)
        parse_file(work, parser, &work->listing.entries.items[i]);
    ts_parser_delete(parser);
}

int main(int count, char **words) {
    Arena arena = {0};
    Work work = {0};
    Error err;
    bool ok = fs_resolve(&arena, str_from(count > 1 ? words[1] : "."), &work.root, &err) &&
              rescan_tree(&arena, work.root, &(Listing){0}, NULL, &work.listing, &err);
    if (ok) {
        parallel_for(parallel_cores(), parallel_cores(), parse_files, &work);
        printf("%zu bytes parsed\n", atomic_load(&work.bytes));
    } else {
        fprintf(stderr, "error: %s\n", err.message);
    }
    arena_free(&arena);
    return !ok;
}
