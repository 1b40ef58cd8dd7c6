/* The edges into a node: from the sites of its names, keeps those that mean it or may. */
#include "code/graph/binding/overloads.h"
#include "code/graph/binding/value.h"
#include "code/graph/components.h"
#include "code/graph/edges.h"
#include "code/graph/importers.h"
#include "code/graph/members.h"
#include "code/graph/overrides.h"
#include "code/graph/sites.h"
#include "code/web/edges.h"

typedef struct {
    Binder *binder;
    Arena *arena;
    Node node;
    size_t file_limit;
    IntMap *passed; /* not NULL when no guesses are wanted: see edges_incoming_onward */
    Edges edges;
} Finder;

static const NameSites *sites_of(Finder *finder, Str name) {
    if (finder->file_limit == EDGES_ALL_FILES) return sites_named(finder->binder, node_language(finder->node), name);
    bool can_be_passed =
        symbol_is_callable(node_symbol(finder->node)->kind) && str_equal(name, node_symbol(finder->node)->name);
    const NameSites *sites = sites_near(finder->binder, finder->node, name, finder->file_limit, can_be_passed);
    finder->edges.partial |= sites->partial;
    return sites;
}

static Edge *add_ref(Finder *finder, Certainty certainty, const NameSite *site) {
    Node from = {finder->node.corpus, site->file, site->ref->from};
    vec_push(finder->arena, &finder->edges.list, edge_of_ref(certainty, from, finder->node, site->file, site->ref));
    return vec_last(&finder->edges.list);
}

static void add_import(Finder *finder, const NameSite *site) {
    if (site->file == finder->node.file || !finder->node.index) return;
    Node importer = {finder->node.corpus, site->file, 0};
    vec_push(finder->arena, &finder->edges.list, edge_of_import(EDGE_CERTAIN, importer, site->file, site->import));
}

/* False only when another of the type's constructors fits the call's arguments and this one does not. */
static bool may_construct(const Finder *finder, const NameSite *site) {
    const Symbol *symbol = node_symbol(finder->node);
    if (site->ref->kind != REF_CALL) return false;
    if (!symbol->arity || !site->ref->arity || symbol->arity == site->ref->arity) return true;
    Nodes overloads = overloads_of(finder->binder, finder->node)->all;
    for (size_t i = 0; i < overloads.count; i++) {
        if (node_symbol(overloads.items[i])->arity == site->ref->arity) return false;
    }
    return true;
}

/* `target` is the node, or the type that it constructs. */
static void add_bound(Finder *finder, const NameSiteList *sites, Node target) {
    bool is_own = node_equal(target, finder->node);
    for (size_t i = 0; i < sites->count; i++) {
        const NameSite *site = sites->items[i];
        if (!site->ref) {
            if (is_own) add_import(finder, site);
        } else if (!site->binding.ambiguous && (is_own || may_construct(finder, site))) {
            add_ref(finder, EDGE_CERTAIN, site);
        }
    }
}

/* `import a as b` gives it another name, which the files that import from there use. */
static void add_aliases(Finder *finder, const NameSiteList *sites, StrList *names) {
    for (size_t i = 0; i < sites->count; i++) {
        const Import *import = sites->items[i]->import;
        if (import && import->alias.len && !str_equal(import->alias, DEFAULT_EXPORT) &&
            !str_list_has(names, import->alias))
            vec_push(finder->arena, names, import->alias);
    }
}

static bool is_default_export(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    Group exports = facts_imports_as(binder, node.file, DEFAULT_EXPORT);
    for (size_t i = 0; i < exports.count; i++) {
        if (str_equal(node_outline(node)->imports.items[exports.items[i]].name, symbol->name)) return true;
    }
    return node_is_component(node) || (str_equal(symbol->name, DEFAULT_EXPORT) && !symbol->parent);
}

/* `super(...)`, in the files of the type's heirs. */
static void add_super_calls(Finder *finder, Node type, const NameSiteList *sites, IntMap *heirs) {
    for (size_t i = 0; i < sites->count; i++) {
        const NameSite *site = sites->items[i];
        if (!site->ref || site->ref->kind != REF_BASE || !int_map_add(finder->arena, heirs, site->file)) continue;
        NameSiteList calls = sites_bound_to(sites_in_file(finder->binder, site->file, EXPRESSION_SUPER), type);
        add_bound(finder, &calls, type);
    }
}

/* The sites of `target` under all its names. Those of its own name are known. */
static void add_certain(Finder *finder, Node target, StrList names, const NameSites *own) {
    bool by_default = is_default_export(finder->binder, target);
    /* Each importer of a default export chooses its name. */
    StrList titles = by_default ? importers_titles(finder->binder, target) : (StrList){0};
    for (size_t i = 0; i < titles.count; i++) {
        if (!str_list_has(&names, titles.items[i])) vec_push(finder->arena, &names, titles.items[i]);
    }
    IntMap heirs = {0};
    for (size_t i = 0; i < names.count; i++) {
        const NameSites *all = !i && own ? own : sites_of(finder, names.items[i]);
        NameSiteList sites = sites_bound_to(all, target);
        add_bound(finder, &sites, target);
        add_aliases(finder, &sites, &names);
        if (!node_equal(target, finder->node)) add_super_calls(finder, target, &sites, &heirs);
        NameSiteList whole =
            by_default ? sites_bound_to(all, (Node){target.corpus, target.file, 0}) : (NameSiteList){0};
        add_aliases(finder, &whole, &names);
    }
    if (!symbol_is_type(node_symbol(target)->kind)) return;
    /* `this(...)` and `cls()`. */
    NameSiteList calls = sites_bound_to(sites_in_file(finder->binder, target.file, EXPRESSION_SELF), target);
    add_bound(finder, &calls, target);
}

static bool is_overload_of(Binder *binder, Node bound, Node node) {
    if (node_symbol(bound)->kind != node_symbol(node)->kind) return false;
    if (overloads_of(binder, bound) == overloads_of(binder, node)) return true;
    Nodes overloads = overloads_of(binder, bound)->all;
    for (size_t i = 0; i < overloads.count; i++) {
        if (edges_same_thing(overloads.items[i], node)) return true;
    }
    return false;
}

static bool may_reach(const Finder *finder, const NameSite *site) {
    Node node = finder->node;
    if (!site_fits(site, node)) return false;
    if (site->binding.kind != BOUND) return site_may_mean(site, node);
    if (site->binding.ambiguous) return is_overload_of(finder->binder, site->binding.target, node);
    /* It is bound to a structural interface, which any method or function of an object may implement. */
    NameSite unbound = *site;
    unbound.binding.kind = ANY_MEMBER;
    bool is_decided = node_language(node)->only_structural || node_symbol(node)->flags & SYMBOL_DECLARATION;
    return !is_decided && !edges_same_thing(site->binding.target, node) && site_may_mean(&unbound, node);
}

static void add_guesses(Finder *finder, const NameSites *sites, const IntMap *taken) {
    for (size_t i = 0; i < sites->loose.count; i++) {
        const NameSite *site = &sites->all.items[sites->loose.items[i]];
        if (int_map_find(taken, (uintptr_t)site) == INT_MAP_NONE && may_reach(finder, site))
            add_ref(finder, EDGE_NAME_ONLY, site);
    }
}

/* Returns whether that was all of the calls that can run an override. */
static bool add_calls_of_base(Finder *finder, const NameSites *sites, const Edge *tie, IntMap *taken) {
    NameSiteList calls = sites_bound_to(sites, tie->node);
    bool is_all = true;
    for (size_t i = 0; i < calls.count; i++) {
        const NameSite *site = calls.items[i];
        if (!site->ref || !site->binding.dispatched) continue;
        if (!overrides_may_run(finder->binder, finder->node, tie->node, site->binding.receiver)) {
            is_all = false;
        } else if (int_map_add(finder->arena, taken, (uintptr_t)site)) {
            add_ref(finder, EDGE_NAME_ONLY, site)->detour = tie->certainty == EDGE_CERTAIN ? DETOUR_BASE : DETOUR_NONE;
        }
    }
    return is_all;
}

static void add_calls_of_bases(Finder *finder, const NameSites *sites, IntMap *taken) {
    Edges ties = {0};
    if (!symbol_is_type(node_symbol(finder->node)->kind)) overrides_add_bases(finder->binder, finder->node, &ties);
    for (size_t i = 0; i < ties.list.count; i++) {
        const Edge *tie = &ties.list.items[i];
        bool is_known = finder->passed && int_map_find(finder->passed, node_key(tie->node)) != INT_MAP_NONE;
        if (is_known || (finder->passed && tie->certainty != EDGE_CERTAIN)) continue;
        if (add_calls_of_base(finder, sites, tie, taken) && finder->passed)
            int_map_add(finder->arena, finder->passed, node_key(tie->node));
    }
}

/* A change to an abstract method's name or parameters is one to the calls of its implementations too. */
static void add_implementations(Finder *finder, const NameSites *sites) {
    Edges ties = {0};
    overrides_add_implementations(finder->binder, finder->node, &ties);
    for (size_t i = 0; i < ties.list.count; i++) {
        const Edge *tie = &ties.list.items[i];
        vec_push(finder->arena, &finder->edges.list, *tie);
        if (tie->kind != EDGE_IMPLEMENTS || tie->certainty != EDGE_CERTAIN) continue;
        NameSiteList calls = sites_bound_to(sites, tie->node);
        for (size_t j = 0; j < calls.count; j++) {
            if (!calls.items[j]->ref || calls.items[j]->binding.ambiguous) continue;
            Edge *use = add_ref(finder, EDGE_NAME_ONLY, calls.items[j]);
            use->kind = EDGE_USES; /* it does not run the abstract one */
            use->detour = DETOUR_IMPLEMENTATION;
        }
    }
}

static StrList name_alone(Arena *arena, Node node) {
    StrList names = {0};
    vec_push(arena, &names, node_symbol(node)->name);
    return names;
}

static void add_users_of_definition(Finder *finder) {
    Binder *binder = finder->binder;
    Node node = finder->node;
    Str name = node_symbol(node)->name;
    const NameSites *sites = sites_of(finder, name);
    add_certain(finder, node, name_alone(finder->arena, node), sites);
    /* A call of a type is a call of its constructor too. */
    if (members_is_constructor(binder, node)) {
        Node type = bind_owner(binder, node);
        add_certain(finder, type, name_alone(finder->arena, type), NULL);
    }
    IntMap taken = {0};
    add_calls_of_bases(finder, sites, &taken);
    if (finder->passed) return;
    add_guesses(finder, sites, &taken);
    bool is_quick = finder->file_limit != EDGES_ALL_FILES;
    bool is_costly = symbol_is_type(node_symbol(node)->kind) ||
                     corpus_count_files(node.corpus, clue_definition(name)) > finder->file_limit;
    if (!is_quick || !is_costly) add_implementations(finder, sites);
}

static void add_users_of_file(Finder *finder) {
    importers_add(finder->binder, finder->node, finder->file_limit, &finder->edges);
    if (!node_is_component(finder->node)) return;
    StrList names = component_names(finder->node);
    for (size_t i = 0; i < names.count && !finder->passed; i++)
        add_guesses(finder, sites_of(finder, names.items[i]), &(IntMap){0});
    add_certain(finder, finder->node, names, NULL);
}

static Edges find(Finder finder) {
    Node node = finder.node;
    if (node_is_external(node)) return finder.edges;
    if (node.index) vec_push(finder.arena, &finder.edges.list, edge_of_child(node, node_parent(node)));
    if (node_language(node) && !node.index) add_users_of_file(&finder);
    if (node_language(node) && symbol_is_definition(node_symbol(node)->kind)) add_users_of_definition(&finder);
    web_edges_incoming(finder.binder, node, finder.file_limit, &finder.edges);
    edges_settle(finder.arena, &finder.edges);
    return finder.edges;
}

Edges edges_incoming(Binder *binder, Node node, size_t file_limit) {
    return find((Finder){binder, binder->corpus->arena, node, .file_limit = file_limit});
}

Edges edges_incoming_onward(Binder *binder, Node node, IntMap *passed) {
    return find((Finder){binder, binder->corpus->arena, node, EDGES_ALL_FILES, .passed = passed});
}
