#include "code/web/mounts.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/search/priors.h"
#include "code/web/keys.h"
#include "code/web/url.h"

enum { PREFIXES_MAX = 8, DEPTH_MAX = 48, BASES_MAX = 8 };

typedef struct {
    FileIndex file;
    const WebFact *fact;
    WebPath path;
} Mount;

typedef VEC(Mount) MountList;

typedef enum { UNSEEN, UNDER_WAY, DONE } Stage;

/* A router, or a definition or a file that stands for one. */
typedef struct {
    MountList mounts;
    WebPaths own; /* the prefixes that it gives itself */
    Stage stage;
    WebPaths whole;
} Holder;

/* All of it is in the corpus's memo arena. */
typedef struct {
    bool is_built;
    IntMap numbers;
    VEC(Holder *) holders;
    MountList global_prefixes;
    MountList unfollowed;
} Mounts;

typedef struct {
    Binder *binder;
    Corpus *corpus;
    Arena *arena;
    Mounts *mounts;
} Joiner;

static uint64_t key_of_node(Node node) { return (uint64_t)node.file << 32 | node.index; }
static uint64_t key_of_local(FileIndex file, Str router) { return hash64_seeded(router, file); }

static Holder *find_holder(const Joiner *joiner, uint64_t key) {
    size_t number = int_map_find(&joiner->mounts->numbers, key);
    return number == INT_MAP_NONE ? NULL : joiner->mounts->holders.items[number];
}

static Holder *holder_for(const Joiner *joiner, uint64_t key) {
    Mounts *mounts = joiner->mounts;
    size_t number = int_map_number(joiner->arena, &mounts->numbers, key);
    if (number == mounts->holders.count) vec_push(joiner->arena, &mounts->holders, ARENA_NEW(joiner->arena, Holder, 1));
    return mounts->holders.items[number];
}

/* The variable that a fact names as its router, or else the scope that it is written in. */
static Node router_node(const Joiner *joiner, FileIndex file, const WebFact *fact) {
    Node scope = {joiner->corpus, file, fact->symbol};
    Node bound = web_router_is_local(fact->router) ? NO_NODE : web_bind(joiner->binder, scope, fact->router);
    return node_exists(bound) && !symbol_is_type(node_symbol(bound)->kind) ? bound : scope;
}

static Node nearest_file_ending(Corpus *corpus, FileIndex from, Str ending) {
    while (str_starts(ending, S("/")) || str_starts(ending, S("."))) ending = str_skip(ending, 1);
    FileIndexes files = corpus_files_ending(corpus, ending);
    Node nearest = NO_NODE;
    size_t most = 0;
    for (size_t i = 0; i < files.count; i++) {
        size_t shared = str_shared_prefix(corpus_path(corpus, files.items[i]), corpus_path(corpus, from));
        if (node_exists(nearest) && shared <= most) continue;
        nearest = (Node){corpus, files.items[i], 0};
        most = shared;
    }
    return nearest;
}

static Node module_node(const Joiner *joiner, FileIndex file, Str module) {
    if (str_among(path_extension(module), "rb php")) return nearest_file_ending(joiner->corpus, file, module);
    Module found = modules_resolve(&joiner->binder->modules, file, module);
    if (found.kind != MODULE_FILE) return NO_NODE;
    Binding exported = bind_import(joiner->binder, file, &(Import){module, .name = DEFAULT_EXPORT});
    return exported.kind == BOUND ? exported.target : (Node){joiner->corpus, found.file, 0};
}

static Node imported_file(const Joiner *joiner, FileIndex file, Str name) {
    const Outline *outline = corpus_outline(joiner->corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->alias, name)) continue;
        Binding binding = bind_import(joiner->binder, file, import);
        return binding.kind == BOUND ? binding.target : module_node(joiner, file, import->module);
    }
    return NO_NODE;
}

static Node target_node(const Joiner *joiner, FileIndex file, const WebFact *fact) {
    if (fact->flags & WEB_TARGET_IS_MODULE) return module_node(joiner, file, fact->target);
    Node scope = {joiner->corpus, file, fact->symbol};
    Binding binding = bind_ref(joiner->binder, file, &(Ref){fact->target, REF_HANDLER, .from = fact->symbol});
    if (binding.kind == BOUND || binding.kind == BOUND_OUTSIDE) return binding.target;
    Str name = expression_last_name(fact->target);
    if (name.len == fact->target.len) return imported_file(joiner, file, name);
    /* A controller's field stands for its class. */
    Node owner = web_bind(joiner->binder, scope, str_slice(fact->target, 0, fact->target.len - name.len - 1));
    bool is_class = node_exists(owner) && node_symbol(owner)->kind == SYMBOL_CLASS;
    Node only = web_only_definition(scope, name);
    return is_class && !node_exists(only) ? owner : only;
}

static void add_mount(const Joiner *joiner, Mount mount) {
    const WebFact *fact = mount.fact;
    if (web_router_is_local(fact->target)) {
        Holder *local = holder_for(joiner, key_of_local(mount.file, fact->target));
        vec_push(joiner->arena, &local->mounts, mount);
        return;
    }
    Node target = target_node(joiner, mount.file, fact);
    if (!node_exists(target)) {
        bool names_own_module = fact->flags & WEB_TARGET_IS_MODULE && str_starts(fact->target, S("."));
        bool is_computed = fact->path.len && str_starts(fact->target, EXPRESSION_UNKNOWN);
        if (names_own_module || is_computed) vec_push(joiner->arena, &joiner->mounts->unfollowed, mount);
        return;
    }
    /* Where a test mounts a router says nothing of where the application does. */
    if (prior_is_test((Node){joiner->corpus, mount.file, fact->symbol}) && !prior_is_test(target)) return;
    Holder *holder = holder_for(joiner, key_of_node(target));
    vec_push(joiner->arena, &holder->mounts, mount);
}

static void add_prefix(const Joiner *joiner, Mount prefix) {
    const WebFact *fact = prefix.fact;
    if (fact->flags & WEB_WHOLE_APPLICATION) {
        vec_push(joiner->arena, &joiner->mounts->global_prefixes, prefix);
        return;
    }
    uint64_t key = web_router_is_local(fact->router) ? key_of_local(prefix.file, fact->router)
                                                     : key_of_node(router_node(joiner, prefix.file, fact));
    Holder *holder = holder_for(joiner, key);
    if (holder->own.count < PREFIXES_MAX) vec_push(joiner->arena, &holder->own, prefix.path);
}

static void add_file(const Joiner *joiner, FileIndex file) {
    const Outline *outline = corpus_outline(joiner->corpus, file);
    for (size_t i = 0; i < outline->web.count; i++) {
        const WebFact *fact = &outline->web.items[i];
        if (fact->kind != WEB_MOUNT && fact->kind != WEB_PREFIX) continue;
        WebPath path = constants_fill(joiner->binder, file, fact);
        Mount mount = {file, fact, {str_copy(joiner->arena, path.path), str_copy(joiner->arena, path.trouble)}};
        if (fact->kind == WEB_MOUNT) add_mount(joiner, mount);
        if (fact->kind == WEB_PREFIX) add_prefix(joiner, mount);
    }
}

static WebPaths only_path(Arena *arena, WebPath path) {
    WebPaths paths = {0};
    vec_push(arena, &paths, path);
    return paths;
}

static void add_distinct(Arena *arena, WebPaths *paths, WebPath path) {
    for (size_t i = 0; i < paths->count; i++) {
        if (str_equal(paths->items[i].path, path.path)) return;
    }
    if (paths->count < PREFIXES_MAX) vec_push(arena, paths, path);
}

/* Each of `outer` followed by each of `inner`. An empty list adds nothing. */
static WebPaths joined(Arena *arena, WebPaths outer, WebPaths inner) {
    if (!outer.count || !inner.count) return outer.count ? outer : inner;
    WebPaths all = {0};
    for (const WebPath *a = outer.items; a < outer.items + outer.count; a++) {
        for (const WebPath *b = inner.items; b < inner.items + inner.count; b++)
            add_distinct(arena, &all,
                         (WebPath){url_join(arena, a->path, b->path), b->trouble.len ? b->trouble : a->trouble});
    }
    return all;
}

/* Where a search for prefixes has got to. */
typedef struct {
    WebPaths paths;
    bool is_cut; /* it came back to where it began, or went too deep */
} Found;

static Found prefixes_of(const Joiner *joiner, Arena *arena, FileIndex file, const WebFact *fact, size_t depth);

static void settle(const Joiner *joiner, Holder *holder, size_t depth) {
    Arena *arena = joiner->arena;
    holder->stage = UNDER_WAY;
    Str trouble = S("");
    for (const Mount *mount = holder->mounts.items; mount < holder->mounts.items + holder->mounts.count; mount++) {
        Found outer = prefixes_of(joiner, arena, mount->file, mount->fact, depth + 1);
        if (outer.is_cut && mount->path.path.len) {
            trouble =
                str_format(arena, "Could not follow the mount at %.*s:%u: mounts form a cycle, or too long a chain.",
                           STR_ARG(corpus_path(joiner->corpus, mount->file)), mount->fact->line);
        }
        if (outer.is_cut) continue;
        WebPaths paths = joined(arena, outer.paths, only_path(arena, mount->path));
        if (!(mount->fact->flags & WEB_REPLACES_PREFIX)) paths = joined(arena, paths, holder->own);
        for (size_t i = 0; i < paths.count; i++) add_distinct(arena, &holder->whole, paths.items[i]);
    }
    if (!holder->whole.count) holder->whole = joined(arena, only_path(arena, (WebPath){S(""), S("")}), holder->own);
    for (size_t i = 0; trouble.len && i < holder->whole.count; i++) holder->whole.items[i].trouble = trouble;
    holder->stage = DONE;
}

/* Adds what a holder contributes. True when it is mounted, so that nothing farther out matters. */
static bool pass_holder(const Joiner *joiner, Arena *arena, Holder *holder, size_t depth, Found *found) {
    if (!holder) return false;
    if (!holder->mounts.count) {
        found->paths = joined(arena, holder->own, found->paths);
        return false;
    }
    if (holder->stage == UNSEEN && depth < DEPTH_MAX) settle(joiner, holder, depth);
    found->is_cut = holder->stage != DONE;
    found->paths = joined(arena, holder->whole, found->paths);
    return true;
}

static Node first_base(const Joiner *joiner, Node type) {
    const Outline *outline = node_outline(type);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (ref->line > node_symbol(type)->body_line) break;
        if (ref->kind != REF_BASE || ref->from != type.index) continue;
        Binding binding = bind_ref(joiner->binder, type.file, ref);
        return binding.kind == BOUND ? binding.target : NO_NODE;
    }
    return NO_NODE;
}

/* A controller with no prefix of its own has its base's. */
static Holder *holder_of_node(const Joiner *joiner, Node node) {
    for (size_t bases = 0; bases < BASES_MAX && node_exists(node); bases++) {
        Holder *holder = find_holder(joiner, key_of_node(node));
        if (holder || node_symbol(node)->kind != SYMBOL_CLASS) return holder;
        node = first_base(joiner, node);
    }
    return NULL;
}

static Found prefixes_of(const Joiner *joiner, Arena *arena, FileIndex file, const WebFact *fact, size_t depth) {
    Found found = {0};
    Holder *local = web_router_is_local(fact->router) ? find_holder(joiner, key_of_local(file, fact->router)) : NULL;
    if (!joiner->mounts->holders.count || pass_holder(joiner, arena, local, depth, &found)) return found;
    Node node = router_node(joiner, file, fact);
    while (!pass_holder(joiner, arena, holder_of_node(joiner, node), depth, &found) && node.index)
        node = node_parent(node);
    return found;
}

/* All are settled at once and in one order, so that where a cycle is cut does not depend on what was asked first. */
static Joiner joiner_for(Binder *binder) {
    static const char OWNER;
    Corpus *corpus = binder->corpus;
    Mounts *mounts = corpus_memo(corpus, &OWNER, sizeof *mounts);
    Joiner joiner = {binder, corpus, corpus_memo_arena(corpus), mounts};
    if (mounts->is_built) return joiner;
    mounts->is_built = true;
    FileIndexes files = corpus_files_with(corpus, clue_reference(WEB_KEY_MOUNTS));
    for (size_t i = 0; i < files.count; i++) add_file(&joiner, files.items[i]);
    for (size_t i = 0; i < mounts->holders.count; i++) {
        Holder *holder = mounts->holders.items[i];
        if (holder->mounts.count && holder->stage == UNSEEN) settle(&joiner, holder, 0);
    }
    return joiner;
}

/* The folder of the nearest package.json. */
static Str project_of(Corpus *corpus, FileIndex file) {
    Str folder = path_parent(corpus_path(corpus, file));
    while (folder.len && corpus_find(corpus, path_join(corpus->arena, folder, S("package.json"))) == NO_FILE)
        folder = path_parent(folder);
    return folder;
}

static WebPaths global_prefix(const Joiner *joiner, FileIndex file) {
    Corpus *corpus = joiner->corpus;
    const MountList *all = &joiner->mounts->global_prefixes;
    const Mount *nearest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < all->count; i++) {
        const Mount *prefix = &all->items[i];
        size_t shared = str_shared_prefix(corpus_path(corpus, prefix->file), corpus_path(corpus, file));
        if ((nearest && shared <= most) || prior_is_test((Node){corpus, prefix->file, 0})) continue;
        bool is_kin = languages_are_kin(corpus_language(corpus, prefix->file), corpus_language(corpus, file));
        if (!is_kin || !str_equal(project_of(corpus, prefix->file), project_of(corpus, file))) continue;
        nearest = prefix;
        most = shared;
    }
    return nearest ? only_path(corpus->arena, nearest->path) : (WebPaths){0};
}

/* Laravel mounts this one file by itself. */
static bool is_laravel_api(Corpus *corpus, FileIndex file, const Joiner *joiner) {
    return path_ends_with(corpus_path(corpus, file), S("routes/api.php")) &&
           !find_holder(joiner, key_of_node((Node){corpus, file, 0}));
}

WebPaths mounts_prefixes(Binder *binder, FileIndex file, const WebFact *route) {
    Arena *arena = binder->corpus->arena;
    WebPaths none = only_path(arena, (WebPath){S(""), S("")});
    if (route->flags & (WEB_PATH_IS_WHOLE | WEB_HANDLED_AS_RPC)) return none;
    Joiner joiner = joiner_for(binder);
    if (is_laravel_api(binder->corpus, file, &joiner)) none.items[0].path = S("/api");
    WebPaths paths = prefixes_of(&joiner, arena, file, route, 0).paths;
    if (route->flags & WEB_HANDLED_BY_PARENT) paths = joined(arena, global_prefix(&joiner, file), paths);
    return joined(arena, none, paths);
}

Str mounts_unfollowed(Binder *binder) {
    const MountList *lost = &joiner_for(binder).mounts->unfollowed;
    if (!lost->count) return S("");
    const Mount *first = lost->items;
    return str_format(binder->corpus->arena, "Could not follow %zu mount%s, the first at %.*s:%u.", lost->count,
                      plural(lost->count), STR_ARG(corpus_path(binder->corpus, first->file)), first->fact->line);
}
