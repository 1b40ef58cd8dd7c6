#include "code/index/registry.h"

#include <errno.h>

#include "base/path.h"

enum { ID_DIGITS = 16, ORPHAN_DAYS = 14, DAY_SECONDS = 24 * 60 * 60 };

static Str folder_in(Arena *arena, Str data_dir) { return path_join(arena, data_dir, S("code")); }

Str registry_id(Arena *arena, Str root) { return str_slice(hash_sha1(arena, root), 0, ID_DIGITS); }

/* A folder that was there already may be the user's own. */
bool registry_make_folder(Arena *arena, Str folder, Error *err) {
    return fs_info(folder).kind == FS_DIRECTORY ||
           (fs_make_directories(folder, err) &&
            fs_write_atomic(path_join(arena, folder, S(".gitignore")), S("*\n"), FS_PRIVATE, err));
}

bool registry_prepare(Arena *arena, Str data_dir, Str root, Str *path, Error *err) {
    Str folder = folder_in(arena, data_dir);
    *path = str_format(arena, "%.*s/%.*s.sqlite", STR_ARG(folder), STR_ARG(registry_id(arena, root)));
    return fs_info(*path).kind != FS_MISSING || registry_make_folder(arena, folder, err) ||
           error_set(err, ERROR_SYSTEM, "%s; choose a writable place with --data-dir or WINNOW_DATA_DIR", err->message);
}

static void read_index(Arena *arena, Registered *index, bool with_files) {
    Store *store;
    Error err;
    bool ok = store_open(index->path, &store, &err);
    if (ok) {
        store_begin(store, STORE_READ);
        index->state = store_state(store, arena);
        if (with_files) index->files = store_files(store, arena);
        ok = store_end(store, &err);
    }
    if (!ok) index->problem = str_c(arena, str_from(err.message));
    store_close(store);
}

void registry_read_files(Arena *arena, Registered *index) { read_index(arena, index, true); }

static bool is_index_name(Str name) {
    return str_is(str_skip(name, ID_DIGITS), ".sqlite") && str_is_hex(str_slice(name, 0, ID_DIGITS));
}

static int newest_first(const void *a, const void *b) {
    return COMPARE(((const Registered *)b)->state.indexed_ns, ((const Registered *)a)->state.indexed_ns);
}

Registry registry_list(Arena *arena, Str data_dir, Str prefix) {
    Registry registry = {0};
    Str folder = folder_in(arena, data_dir);
    FsEntries entries;
    Error ignored;
    fs_list(arena, folder, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        Str name = entries.items[i].name;
        if (!str_starts(name, prefix) || !is_index_name(name)) continue;
        Registered index = {.id = path_without_extension(name), .path = path_join(arena, folder, name)};
        index.bytes = fs_info(index.path).size;
        read_index(arena, &index, false);
        if (index.problem || index.state.root.len) vec_push(arena, &registry, index);
    }
    vec_sort(&registry, newest_first);
    return registry;
}

void registry_delete_orphans(Arena *arena, Str data_dir) {
    int64_t cutoff_ns = clock_wall_ns() - NS_PER_SECOND * ORPHAN_DAYS * DAY_SECONDS;
    Registry registry = registry_list(arena, data_dir, S(""));
    for (size_t i = 0; i < registry.count; i++) {
        const Registered *index = &registry.items[i];
        if (index->problem || index->state.indexed_ns > cutoff_ns) continue;
        if (fs_info(index->state.root).kind == FS_MISSING && errno == ENOENT) store_delete(arena, index->path);
    }
}
