#include "code/index/registry.h"

#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/parse/outline.h"
#include "os/data_dir.h"

#define FOLDER "code"

enum { ID_DIGITS = 16, ORPHAN_DAYS = 14, DAY_SECONDS = 24 * 60 * 60 };

static Str folder_in(Arena *arena, Str data_dir) { return path_join(arena, data_dir, S(FOLDER)); }

Str registry_id(Arena *arena, Str root) { return str_slice(hash_sha1(arena, root), 0, ID_DIGITS); }

Str registry_path(Arena *arena, Str data_dir, Str root) {
    return str_format(arena, "%s/%s.sqlite", folder_in(arena, data_dir).data, str_c(arena, registry_id(arena, root)));
}

bool registry_is_read_only(Arena *arena, Str data_dir) { return data_dir_is_read_only(arena, data_dir, FOLDER); }

bool registry_prepare(Arena *arena, Str data_dir, Str root, IndexPlace *out, Error *err) {
    Str writable = data_dir_for_writing(arena, data_dir, FOLDER);
    if (!writable.len) {
        Registry stored = registry_list(arena, data_dir, registry_id(arena, root));
        *out = (IndexPlace){stored.count ? stored.items[0].path : S(""), .in_memory = true};
        return true;
    }
    *out = (IndexPlace){.path = registry_path(arena, writable, root)};
    if (data_dir_prepare(arena, writable, err) && fs_make_directories(folder_in(arena, writable), err)) return true;
    return error_set(err, ERROR_SYSTEM, "%s; choose a writable place with --data-dir or WINNOW_DATA_DIR", err->message);
}

static void read_index(Arena *arena, Registered *index, bool with_files) {
    Store *store;
    Error err;
    bool ok = store_open_to_read(index->path, &store, &err);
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

static void add_indexes(Arena *arena, Str data_dir, Str prefix, Registry *registry) {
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
        if (index.problem || index.state.root.len) vec_push(arena, registry, index);
    }
}

Registry registry_list(Arena *arena, Str data_dir, Str prefix) {
    Registry all = {0};
    add_indexes(arena, data_dir, prefix, &all);
    Str stand_in = data_dir_stand_in(arena, data_dir);
    /* A sandbox may write the stand-in, so a process outside it never reads that. */
    if (stand_in.len && registry_is_read_only(arena, data_dir)) add_indexes(arena, stand_in, prefix, &all);
    vec_sort(&all, newest_first);
    Registry registry = {0};
    Map ids = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (map_add(arena, &ids, all.items[i].id, 0)) vec_push(arena, &registry, all.items[i]);
    }
    return registry;
}

bool registry_has_index(Arena *arena, Str data_dir, Str root) {
    Registry stored = registry_list(arena, data_dir, registry_id(arena, root));
    return stored.count && (stored.items[0].problem || stored.items[0].state.extractor == EXTRACTOR_VERSION);
}

void registry_delete_orphans(Arena *arena, Str data_dir) {
    int64_t cutoff_ns = clock_wall_ns() - NS_PER_SECOND * ORPHAN_DAYS * DAY_SECONDS;
    Registry registry = registry_list(arena, data_dir, S(""));
    for (size_t i = 0; i < registry.count; i++) {
        const Registered *index = &registry.items[i];
        if (index->problem || index->state.indexed_ns > cutoff_ns) continue;
        if (fs_is_gone(index->state.root)) store_delete(arena, index->path);
    }
}
