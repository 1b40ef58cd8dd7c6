#include "code/graph/components.h"

#include "base/hash/groups.h"
#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/parse/titles.h"

#define FOLDER S("components/")

bool node_is_component(Node node) {
    return !node.index && node_language(node) && node_language(node)->file_is_component;
}

static void add_name(Arena *arena, StrList *names, Str name) {
    if (name.len && !str_list_has(names, name)) vec_push(arena, names, name);
}

StrList component_names(Node component) {
    Arena *arena = component.corpus->arena;
    Str path = path_without_extension(node_path(component));
    /* As in Chart.client.vue. */
    if (str_among(path_extension(path), "client server global")) path = path_without_extension(path);
    if (str_is(path_name(path), "index")) path = path_parent(path);
    StrList names = {0};
    Str own = title_of_component(arena, path_name(path));
    add_name(arena, &names, own);
    size_t folder = str_find(path, FOLDER);
    if (folder == STR_NONE) return names;
    Str prefix = title_of_component(arena, path_parent(str_skip(path, folder + FOLDER.len)));
    Str full = str_starts(own, prefix) ? own : str_splice(arena, own, 0, 0, prefix);
    add_name(arena, &names, full);
    add_name(arena, &names, str_splice(arena, full, 0, 0, S("Lazy")));
    return names;
}

typedef struct {
    Groups by_name;
    bool is_made;
} Components;

Nodes components_named(Corpus *corpus, Str name) {
    static const char OWNER;
    Components *all = corpus_memo(corpus, &OWNER, sizeof *all);
    for (Node file = {corpus, 0, 0}; !all->is_made && file.file < corpus->files.count; file.file++) {
        StrList names = node_is_component(file) ? component_names(file) : (StrList){0};
        for (size_t i = 0; i < names.count; i++)
            groups_add(corpus_memo_arena(corpus), &all->by_name, hash64(names.items[i]), file.file);
    }
    all->is_made = true;
    Nodes found = {0};
    Group files = groups_get(&all->by_name, hash64(name));
    for (size_t i = 0; i < files.count; i++) vec_push(corpus->arena, &found, (Node){corpus, files.items[i], 0});
    return found;
}
