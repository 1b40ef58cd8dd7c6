#include "code/libraries/uses.h"

#include "code/graph/binding/value.h"
#include "code/graph/edges.h"
#include "code/libraries/commonjs.h"
#include "code/libraries/follow.h"
#include "code/parse/titles.h"

typedef struct {
    Libraries *libraries;
    Node target;
    Binder binder;
    StrList names; /* it gains those that imports give the target */
    Map known_names;
    Edges edges;
} Finder;

static void add_name(Finder *finder, Str name) {
    if (name.len && map_add(finder->libraries->arena, &finder->known_names, name, 0))
        vec_push(finder->libraries->arena, &finder->names, name);
}

/* A file is used wherever something that it defines is. */
static void add_names_in_file(Finder *finder) {
    const Outline *outline = node_outline(finder->target);
    for (size_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        bool is_local = symbol_is_callable(outline->symbols.items[symbol->parent].kind);
        if (symbol_is_definition(symbol->kind) && !is_local) add_name(finder, symbol->name);
    }
}

static bool is_target(const Finder *finder, Node node) {
    if (!node_exists(node) || !node_shares_file(node, finder->target)) return false;
    return !finder->target.index || node_equal(node, finder->target) || edges_same_thing(node, finder->target);
}

static Followed follow(Finder *finder, const Trail *trail) {
    return follow_trail(finder->libraries, finder->binder.corpus, trail);
}

static void add_imports(Finder *finder, Node file, Str name) {
    const Outline *outline = node_outline(file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        Str taken = import_names_member(import) ? import->name : title_of_module(import->module);
        if (!str_equal(taken, name) && !str_equal(import->alias, name)) continue;
        binder_start(&finder->binder, file.file);
        if (!is_target(finder, follow(finder, value_imported(&finder->binder, file.file, import).trail).node)) continue;
        vec_push(file.corpus->arena, &finder->edges.list, edge_of_import(EDGE_CERTAIN, file, file.file, import));
        if (!str_equal(import->alias, DEFAULT_EXPORT)) add_name(finder, import->alias);
    }
}

/* A method that is called on something of an unknown type. */
static bool may_mean_target(const Finder *finder, Node scope, Value value, Followed followed) {
    bool is_member = node_owner_name(finder->target).len > 0;
    bool is_unknown = value.kind == VALUE_UNKNOWN || value.kind == VALUE_FOREIGN_MEMBER;
    return is_member && is_unknown && !node_exists(followed.node) &&
           languages_are_kin(node_language(scope), node_language(finder->target));
}

static void add_references(Finder *finder, Node file, Str name) {
    Binder *binder = &finder->binder;
    const Outline *outline = node_outline(file);
    for (size_t i = 0; i < outline_reference_count(outline); i++) {
        const Ref *ref = outline_reference(outline, i);
        if (!str_equal(expression_last_name(ref->expression), name)) continue;
        Node user = {file.corpus, file.file, ref->from};
        Node scope = ref->kind == REF_BASE ? node_parent(user) : user;
        binder_start(binder, file.file);
        Value value = commonjs_value_of_ref(binder, scope, ref);
        Followed followed = follow(finder, value.trail);
        bool is_bound = is_target(finder, followed.node);
        if (!is_bound && !may_mean_target(finder, scope, value, followed)) continue;
        bool is_guess = !is_bound || (followed.is_by_name && node_owner_name(finder->target).len);
        vec_push(file.corpus->arena, &finder->edges.list,
                 edge_of_ref(is_guess ? EDGE_NAME_ONLY : EDGE_CERTAIN, user, finder->target, file.file, ref));
    }
}

static void add_overrides(Finder *finder) {
    Binder *binder = &finder->binder;
    Str name = node_symbol(finder->target)->name;
    Nodes methods = node_owner_name(finder->target).len ? definitions_named(binder, S(""), name) : (Nodes){0};
    for (size_t i = 0; i < methods.count; i++) {
        Node method = methods.items[i];
        Node around = node_parent(method);
        if (!symbol_has_members(node_symbol(around)->kind) || node_language(method)->embeds) continue;
        binder_start(binder, method.file);
        if (!is_target(finder, follow(finder, trails_of_bases(binder, around, step_named(name))).node)) continue;
        vec_push(
            method.corpus->arena, &finder->edges.list,
            (Edge){EDGE_OVERRIDES, EDGE_CERTAIN, method, method.file, node_symbol(method)->name_line, .detail = name});
    }
}

static void add_sites(Finder *finder, Corpus *project, Str name) {
    Clue clues[] = {clue_reference(name), clue_use(name), clue_word(name)};
    IntMap seen = {0};
    for (size_t i = 0; i < COUNT_OF(clues); i++) {
        FileIndexes files = corpus_files_with(project, clues[i]);
        for (size_t j = 0; j < files.count && !corpus_should_stop(project); j++) {
            Node file = {project, files.items[j], 0};
            if (!node_language(file) || !int_map_add(project->arena, &seen, file.file)) continue;
            add_imports(finder, file, name);
            add_references(finder, file, name);
        }
    }
}

/* An import is met under both of its names. */
static void drop_repeats(Edges *edges) {
    size_t kept = 0;
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        const Edge *last = kept ? &edges->list.items[kept - 1] : NULL;
        bool is_repeat =
            last && last->kind == edge->kind && last->line == edge->line && node_equal(last->node, edge->node);
        if (!is_repeat) edges->list.items[kept++] = *edge;
    }
    edges->list.count = kept;
}

Edges library_uses(Libraries *libraries, Node target, Str text) {
    Edges all = {0};
    for (size_t i = 0; i < libraries->projects->count; i++) {
        Corpus *project = libraries->projects->items[i];
        if (!libraries_take_project(project)) continue;
        Finder finder = {libraries, target, .binder = binder_new(project)};
        finder.binder.keeps_trails = true;
        add_name(&finder, node_symbol(target)->name);
        add_name(&finder, expression_last_name(text));
        /* Each importer of a default export chooses its name. */
        add_name(&finder, title_of_module(installed_read_address(target.corpus->label).name));
        add_name(&finder, title_of_file(node_path(target)));
        if (!target.index) add_names_in_file(&finder);
        for (size_t j = 0; j < finder.names.count; j++) add_sites(&finder, project, finder.names.items[j]);
        add_overrides(&finder);
        edges_settle(libraries->arena, &finder.edges);
        drop_repeats(&finder.edges);
        for (size_t j = 0; j < finder.edges.list.count; j++)
            vec_push(libraries->arena, &all.list, finder.edges.list.items[j]);
    }
    return all;
}
