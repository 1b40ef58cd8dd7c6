/* Reads a view's postings for one query, passing over the files that have changed or gone. */
#ifndef CODE_POSTINGS_H
#define CODE_POSTINGS_H

#include "base/hash/int_map.h"
#include "code/index/segments.h"
#include "code/index/view.h"

/* Start with `view` and `arena` set. It reads each key from the store only once. */
typedef struct {
    const View *view;
    Arena *arena;
    IntMap key_numbers;
    VEC(StrList) lists;
} Postings;

/* The files that have `key`, in path order. Each `file` is a FileIndex. */
PostingList postings_list(Postings *postings, Key key);

/* The same files one at a time, in an order that depends on the index's history. */
typedef struct {
    const View *view;
    StrList lists; /* those not yet begun */
    Reader list;
    FilePostings entry;
    FileIndex file; /* after scan_next, with `entry.postings` */
} Scan;

Scan postings_scan(Postings *postings, Key key);

__attribute__((always_inline)) static inline bool scan_next(Scan *scan) {
    for (;;) {
        while (segment_list_next(&scan->list, &scan->entry)) {
            scan->file = view_file_of_id(scan->view, scan->entry.file);
            if (scan->file != NO_FILE) return true;
        }
        if (scan->list.failed) store_report_damage(scan->view->store, "block");
        if (!scan->lists.count) return false;
        scan->list = (Reader){.rest = *scan->lists.items++};
        scan->lists.count--;
        scan->entry.file = 0;
    }
}

#endif
