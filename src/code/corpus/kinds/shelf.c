#include "code/corpus/kinds/shelf.h"

#include "os/env.h"
#include "os/thread.h"

static struct {
    Mutex lock;
    bool is_open;
    bool watches;
    IndexedCorpus *kept[SHELF_ROOM]; /* the most lately used first */
    size_t count;
} shelf;

void shelf_open(void) {
    shelf.is_open = true;
    shelf.watches = !env_get(ENV_WINNOW_NO_WATCH).len;
}

void shelf_close(void) {
    while (shelf.count) indexed_close(shelf.kept[--shelf.count]);
    shelf.is_open = false;
}

static IndexedCorpus *remove_checkout(Str data_dir, Str root) {
    IndexedCorpus *found = NULL;
    size_t left = 0;
    for (size_t i = 0; i < shelf.count; i++) {
        if (!found && str_equal(shelf.kept[i]->view->root, root) &&
            str_equal(shelf.kept[i]->view->data_dir, data_dir)) {
            found = shelf.kept[i];
        } else {
            shelf.kept[left++] = shelf.kept[i];
        }
    }
    shelf.count = left;
    return found;
}

IndexedCorpus *shelf_take(Str data_dir, Str root) {
    mutex_lock(&shelf.lock);
    IndexedCorpus *checkout = remove_checkout(data_dir, root);
    mutex_unlock(&shelf.lock);
    if (checkout && view_is_attached(checkout->view)) return checkout;
    indexed_close(checkout);
    return NULL;
}

bool shelf_watches(void) { return shelf.watches; }

void shelf_put(IndexedCorpus *checkout) {
    IndexedCorpus *spare = checkout;
    if (shelf.is_open) {
        mutex_lock(&shelf.lock);
        spare = shelf.count == SHELF_ROOM ? shelf.kept[--shelf.count] : NULL;
        for (size_t i = shelf.count++; i > 0; i--) shelf.kept[i] = shelf.kept[i - 1];
        shelf.kept[0] = checkout;
        mutex_unlock(&shelf.lock);
    }
    indexed_close(spare);
}
