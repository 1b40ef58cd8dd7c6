#include "code/index/postings.h"

enum { MOVES_PER_FILE_MAX = 16 };

Scan postings_scan(Postings *postings, Key key) {
    const View *view = postings->view;
    size_t number = int_map_number(postings->arena, &postings->key_numbers, key);
    if (number == postings->lists.count)
        vec_push(postings->arena, &postings->lists, segments_find(view->store, postings->arena, &view->segments, key));
    return (Scan){view, .lists = postings->lists.items[number]};
}

static int compare_files(const void *a, const void *b) {
    return COMPARE(((const FilePostings *)a)->file, ((const FilePostings *)b)->file);
}

/* Files are indexed in path order but for the workers' pace, so an insertion sort is done almost at once. */
static void sort_by_file(PostingList *list) {
    size_t moves = 0;
    for (size_t i = 1; i < list->count; i++) {
        FilePostings next = list->items[i];
        size_t at = i;
        for (; at && list->items[at - 1].file > next.file; at--) list->items[at] = list->items[at - 1];
        list->items[at] = next;
        moves += i - at;
        if (moves <= MOVES_PER_FILE_MAX * list->count) continue;
        vec_sort(list, compare_files);
        return;
    }
}

PostingList postings_list(Postings *postings, Key key) {
    PostingList list = {0};
    for (Scan scan = postings_scan(postings, key); scan_next(&scan);)
        vec_push(postings->arena, &list, (FilePostings){scan.file, scan.entry.postings});
    /* Ids follow the order of indexing. Path order makes every answer independent of the index's history. */
    sort_by_file(&list);
    return list;
}
