#include "code/index/shelf.h"

#include <pthread.h>
#include <stdlib.h>

enum { VIEWS_MAX = 4 };

static struct {
    pthread_mutex_t lock;
    bool is_open;
    bool watches;
    View *views[VIEWS_MAX]; /* the most lately used first */
    size_t count;
} shelf = {.lock = PTHREAD_MUTEX_INITIALIZER};

void shelf_open(void) {
    shelf.is_open = true;
    shelf.watches = !str_from(getenv("WINNOW_NO_WATCH")).len;
}

void shelf_close(void) {
    while (shelf.count) view_close(shelf.views[--shelf.count]);
    shelf.is_open = false;
}

static View *remove_view(Str data_dir, Str root) {
    View *found = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < shelf.count; i++) {
        if (!found && str_equal(shelf.views[i]->root, root) && str_equal(shelf.views[i]->data_dir, data_dir)) {
            found = shelf.views[i];
        } else {
            shelf.views[kept++] = shelf.views[i];
        }
    }
    shelf.count = kept;
    return found;
}

View *shelf_take(Str data_dir, Str root) {
    pthread_mutex_lock(&shelf.lock);
    View *view = remove_view(data_dir, root);
    pthread_mutex_unlock(&shelf.lock);
    if (view && view_is_attached(view)) return view;
    view_close(view);
    return NULL;
}

bool shelf_watches(void) { return shelf.watches; }

void shelf_put(View *view) {
    View *spare = view;
    if (shelf.is_open) {
        pthread_mutex_lock(&shelf.lock);
        spare = shelf.count == VIEWS_MAX ? shelf.views[--shelf.count] : NULL;
        for (size_t i = shelf.count++; i > 0; i--) shelf.views[i] = shelf.views[i - 1];
        shelf.views[0] = view;
        pthread_mutex_unlock(&shelf.lock);
    }
    view_close(spare);
}
