#include "code/graph/edges.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/web/edges.h"

/* A call that could be any of more definitions than this says nothing about each. */
enum { GUESSES_MAX = 3 };

typedef struct {
    FileIndex file;
    size_t nearness;
} Candidate;

typedef struct {
    Binder *binder;
    Corpus *corpus;
    Node node;
    const Symbol *symbol;
    const Language *language;
    Node owner;
    bool is_constructor;
    bool is_default_export;    /* so each importer chooses its name */
    StrList names;             /* that references to it may use */
    VEC(Candidate) candidates; /* the files that use one of them */
    IntMap seen;
    Edges edges;
} Finder;

const char *edge_kind_name(EdgeKind kind) {
    static const char *const NAMES[] = {
        [EDGE_CALLS] = "CALLS",         [EDGE_EXTENDS] = "EXTENDS", [EDGE_IMPLEMENTS] = "IMPLEMENTS",
        [EDGE_OVERRIDES] = "OVERRIDES", [EDGE_HANDLES] = "HANDLES", [EDGE_REQUESTS] = "REQUESTS",
        [EDGE_USES] = "USES",           [EDGE_IMPORTS] = "IMPORTS", [EDGE_CONTAINS] = "CONTAINS",
        [EDGE_DEFINES] = "DEFINES",
    };
    return NAMES[kind];
}

const char *edge_confidence(const Edge *edge, Node from) {
    if (edge->certainty != EDGE_CERTAIN) return "heuristic";
    if (edge_is_structure(edge)) return "exact";
    return edge->node.file == from.file ? "strong" : "resolved";
}

static int compare_edges(const void *left, const void *right) {
    const Edge *a = left;
    const Edge *b = right;
    if (a->certainty != b->certainty) return COMPARE(a->certainty, b->certainty);
    if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
    if (a->file != b->file) return COMPARE(a->file, b->file);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(node_key(a->node), node_key(b->node));
}

static Finder finder_for(Binder *binder, Node node) {
    Corpus *corpus = binder->corpus;
    return (Finder){binder, corpus, node, node_symbol(node), node_language(node), .owner = NO_NODE};
}

static void add_edge(Finder *finder, Edge edge) { vec_push(finder->corpus->arena, &finder->edges.list, edge); }

static void add_ref_edge(Finder *finder, Certainty certainty, Node other, FileIndex file, const Ref *ref) {
    static const EdgeKind KINDS[REF_KINDS] = {
        [REF_CALL] = EDGE_CALLS, [REF_BASE] = EDGE_EXTENDS, [REF_HANDLER] = EDGE_HANDLES};
    add_edge(finder, (Edge){KINDS[ref->kind], certainty, other, file, ref->line,
                            .detail = expression_last_name(ref->expression)});
}

static void add_structure_edge(Finder *finder, Node child, Node other) {
    const Symbol *symbol = node_symbol(child);
    bool defined = !symbol->parent && !symbol_is_passage(symbol->kind);
    add_edge(finder, (Edge){defined ? EDGE_DEFINES : EDGE_CONTAINS, EDGE_CERTAIN, other, child.file, symbol->name_line,
                            .detail = symbol->name});
}

static bool same_family(const Finder *finder, FileIndex file) {
    return languages_are_kin(corpus_language(finder->corpus, file), finder->language);
}

static bool is_member(Node node) {
    const Symbol *symbol = node_symbol(node);
    SymbolKind around = node_symbol(node_parent(node))->kind;
    return symbol->owner.len || symbol->flags & SYMBOL_PROPERTY || symbol_has_members(around) ||
           around == SYMBOL_VARIABLE;
}

/* Whether a reference that could not be bound may mean this definition. */
static bool may_mean(Binding binding, FileIndex file, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_definition(symbol->kind) || binding.kind == BOUND_OUTSIDE) return false;
    bool hidden = symbol->flags & SYMBOL_FILE_LOCAL && file != node.file;
    if (binding.kind == ANY_MEMBER) return !hidden && is_member(node) && symbol->kind != SYMBOL_VARIABLE;
    /* Where modules pass on what they import, a class's methods are called by their plain names too. */
    const Language *language = node_language(node);
    if (symbol_is_type(symbol->kind) || (language && language->unresolved == UNRESOLVED_MAY_BE_DEFINITION)) return true;
    return !symbol->parent && !symbol->owner.len && !hidden;
}

/* Two of one name differ, unless one declares what the other defines. */
static bool are_overloads(const Symbol *a, const Symbol *b) {
    if (!a->arity || !b->arity) return false;
    return a->arity != b->arity || (a->flags & SYMBOL_DECLARATION) == (b->flags & SYMBOL_DECLARATION);
}

/* Whether a declaration in one file can stand for a definition in any other. */
static bool is_linked_by_name(Node node) {
    const Language *language = node_language(node);
    return language && language->reach == NAMES_FROM_ANYWHERE;
}

bool edges_same_thing(Node one, Node other) {
    if (one.corpus != other.corpus) return false;
    if (node_equal(one, other)) return true;
    const Symbol *a = node_symbol(one);
    const Symbol *b = node_symbol(other);
    if (!str_equal(a->name, b->name) || symbol_is_type(a->kind) != symbol_is_type(b->kind)) return false;
    if ((a->flags | b->flags) & SYMBOL_PROPERTY) return false;
    if (are_overloads(a, b)) return false;
    if (one.file == other.file && a->parent == b->parent && str_equal(a->owner, b->owner)) return true;
    unsigned flags = a->flags | b->flags;
    bool has_public_declaration = flags & SYMBOL_DECLARATION && !(flags & SYMBOL_FILE_LOCAL);
    return is_linked_by_name(one) && has_public_declaration && str_equal(node_owner_name(one), node_owner_name(other));
}

/* Equal for nodes that may be one thing. Only those are compared: thousands of classes have a constructor of one name.
 */
static uint64_t thing_key(Node node) {
    return hash64_seeded(node_owner_name(node), is_linked_by_name(node) ? NO_FILE : node.file);
}

Nodes edges_distinct_things(Arena *arena, Nodes nodes) {
    Nodes distinct = {0};
    IntMap numbers = {0};
    Nodes *groups = ARENA_NEW(arena, Nodes, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        Nodes *group = &groups[int_map_number(arena, &numbers, thing_key(node))];
        bool repeat = false;
        for (size_t j = 0; j < group->count && !repeat && node.index; j++)
            repeat = edges_same_thing(group->items[j], node);
        if (repeat) continue;
        vec_push(arena, group, node);
        vec_push(arena, &distinct, node);
    }
    return distinct;
}

static bool same_thing(const Finder *finder, Node other) { return edges_same_thing(finder->node, other); }

/* Whether a call of `bound` through an instance may run our method instead. */
static bool may_override(const Finder *finder, Node bound) {
    if (finder->symbol->kind != SYMBOL_METHOD || finder->is_constructor) return false;
    Node base = bind_owner(finder->binder, bound);
    if (!node_exists(base) || node_equal(base, finder->owner)) return false;
    if (finder->language->structural && node_symbol(base)->kind == SYMBOL_INTERFACE) return true;
    return !finder->language->embeds && bind_inherits(finder->binder, finder->owner, base);
}

/* False only when one of our overloads fits the call's arguments and we do not. */
static bool arity_fits(const Finder *finder, const Ref *ref) {
    if (!ref->arity || !finder->symbol->arity || ref->arity == finder->symbol->arity) return true;
    const Outline *outline = node_outline(finder->node);
    for (size_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *other = &outline->symbols.items[i];
        if (other->arity == ref->arity && other->parent == finder->symbol->parent &&
            str_equal(other->name, finder->symbol->name))
            return false;
    }
    return true;
}

static bool is_rival_overload(const Finder *finder, Node bound) {
    Corpus *corpus = finder->corpus;
    const Symbol *other = node_symbol(bound);
    return other->arity == finder->symbol->arity &&
           str_equal(path_without_extension(corpus_path(corpus, bound.file)),
                     path_without_extension(node_path(finder->node))) &&
           str_equal(outline_owner_name(corpus_outline(corpus, bound.file), other),
                     outline_owner_name(node_outline(finder->node), finder->symbol));
}

/* A call of a type is a call of its constructor too. */
static bool is_meant(const Finder *finder, const Ref *ref, Node bound) {
    return same_thing(finder, bound) || (finder->is_constructor && ref->kind == REF_CALL && arity_fits(finder, ref) &&
                                         node_equal(bound, finder->owner));
}

static bool may_reach(const Finder *finder, Binding binding, FileIndex file) {
    if (binding.kind != BOUND) return may_mean(binding, file, finder->node);
    return binding.dispatched && may_override(finder, binding.target);
}

static void consider_ref(Finder *finder, FileIndex file, const Ref *ref, bool own_name) {
    Binding binding = bind_ref(finder->binder, file, ref);
    Node from = {finder->corpus, file, ref->from};
    bool bound = binding.kind == BOUND;
    bool rival = bound && binding.ambiguous && is_rival_overload(finder, binding.target);
    if (bound && !rival && is_meant(finder, ref, binding.target)) {
        add_ref_edge(finder, EDGE_CERTAIN, from, file, ref);
    } else if (rival || (own_name && arity_fits(finder, ref) && may_reach(finder, binding, file))) {
        add_ref_edge(finder, EDGE_NAME_ONLY, from, file, ref);
    }
}

/* Whether an import brings in our node; for a file, anything from it. */
static bool imports_node(Finder *finder, FileIndex file, const Import *import) {
    if (str_equal(import->module, THIS_MODULE)) return false;
    if (finder->node.index) {
        bool by_default = finder->is_default_export && import_takes_default(import);
        if (!by_default && !str_list_has(&finder->names, import->name)) return false;
        Binding binding = bind_import(finder->binder, file, import);
        return binding.kind == BOUND && same_thing(finder, binding.target);
    }
    Module module = modules_resolve(&finder->binder->modules, file, import->module);
    if (module.file == finder->node.file) return true;
    if (module.kind == MODULE_DIRECTORY && finder->language->reach == NAMES_FROM_DIRECTORY)
        return module_holds(&finder->binder->modules, module, finder->node.file);
    return bind_import(finder->binder, file, import).target.file == finder->node.file;
}

static bool is_default_export(const Outline *outline, const Symbol *symbol) {
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (str_equal(import->alias, DEFAULT_EXPORT) && str_equal(import->name, symbol->name)) return true;
    }
    return str_equal(symbol->name, DEFAULT_EXPORT) && !symbol->parent;
}

/* What a reference to our node can end in, in this file: a quick test before the exact one. */
static StrList spellings_in(const Finder *finder, const Outline *outline) {
    Arena *arena = finder->corpus->arena;
    StrList spellings = {0};
    vec_push(arena, &spellings, EXPRESSION_SELF);
    for (size_t i = 0; i < finder->names.count; i++) vec_push(arena, &spellings, finder->names.items[i]);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (str_list_has(&finder->names, import->name) && !str_list_has(&spellings, import->alias))
            vec_push(arena, &spellings, import->alias);
    }
    return spellings;
}

static bool ends_in_any(Str expression, const StrList *endings) {
    for (size_t i = 0; expression.len && i < endings->count; i++) {
        Str ending = endings->items[i];
        if (ending.len && expression.data[expression.len - 1] == ending.data[ending.len - 1] &&
            str_ends(expression, ending))
            return true;
    }
    return false;
}

static void scan_file(Finder *finder, FileIndex file) {
    const Outline *outline = corpus_outline(finder->corpus, file);
    bool builds_own_type =
        file == finder->node.file && (finder->is_constructor || symbol_is_type(finder->symbol->kind));
    StrList spellings = spellings_in(finder, outline);
    for (size_t i = 0; finder->node.index && i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (!ends_in_any(ref->expression, &spellings)) continue;
        Str name = outline_target_name(outline, ref);
        if (str_list_has(&finder->names, name) || (builds_own_type && expression_is_self(name))) {
            consider_ref(finder, file, ref, str_equal(name, finder->symbol->name));
        }
    }
    for (size_t i = 0; i < outline->imports.count && file != finder->node.file; i++) {
        const Import *import = &outline->imports.items[i];
        if (!imports_node(finder, file, import)) continue;
        add_edge(finder, (Edge){EDGE_IMPORTS,
                                EDGE_CERTAIN,
                                {finder->corpus, file, 0},
                                file,
                                import->line,
                                .detail = import->name.len ? import->name : import->module});
        if (!finder->node.index) break;
    }
}

static int nearest_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->nearness != b->nearness ? COMPARE(b->nearness, a->nearness) : COMPARE(a->file, b->file);
}

static void add_candidate(Finder *finder, FileIndex file) {
    Corpus *corpus = finder->corpus;
    if (!same_family(finder, file) || !int_map_add(corpus->arena, &finder->seen, file)) return;
    vec_push(corpus->arena, &finder->candidates,
             (Candidate){file, str_shared_prefix(corpus_path(corpus, file), node_path(finder->node))});
}

static void add_files_naming(Finder *finder, Str name) {
    FileIndexes list = corpus_files_with(finder->corpus, clue_reference(name));
    for (size_t i = 0; i < list.count; i++) add_candidate(finder, list.items[i]);
}

static void add_name(Finder *finder, Str name) {
    vec_push(finder->corpus->arena, &finder->names, name);
    add_files_naming(finder, name);
}

/* `import a as b` gives our node another name, which files that import from there use. */
static void add_aliases(Finder *finder, FileIndex file) {
    const Outline *outline = corpus_outline(finder->corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        bool by_default = finder->is_default_export && (!import->name.len || import_takes_default(import));
        if (!by_default && !str_list_has(&finder->names, import->name)) continue;
        if (!import->alias.len || str_equal(import->alias, DEFAULT_EXPORT) ||
            str_list_has(&finder->names, import->alias))
            continue;
        Binding binding = bind_ref(finder->binder, file, &(Ref){.expression = import->alias});
        if (binding.kind == BOUND && (same_thing(finder, binding.target) || node_equal(binding.target, finder->owner)))
            add_name(finder, import->alias);
    }
}

static void find_candidates(Finder *finder, size_t file_limit) {
    Corpus *corpus = finder->corpus;
    add_candidate(finder, finder->node.file);
    if (finder->node.index) add_name(finder, finder->symbol->name);
    if (finder->is_constructor) add_name(finder, node_symbol(finder->owner)->name);
    if (!finder->node.index || finder->is_default_export) {
        /* A file is imported by its own name or by its directory's. */
        Str path = path_join(corpus->arena, corpus->root, path_without_extension(node_path(finder->node)));
        add_files_naming(finder, path_name(path));
        add_files_naming(finder, path_name(path_parent(path)));
        StrList titles = modules_other_titles(&finder->binder->modules, finder->node.file);
        for (size_t i = 0; i < titles.count; i++) add_files_naming(finder, titles.items[i]);
    }
    vec_sort(&finder->candidates, nearest_first);
    for (size_t i = 0; finder->node.index && i < MIN(finder->candidates.count, file_limit); i++)
        add_aliases(finder, finder->candidates.items[i].file);
}

Edges edges_incoming(Binder *binder, Node node, size_t file_limit) {
    Finder finder = finder_for(binder, node);
    if (node_is_external(node)) return finder.edges;
    if (node.index) add_structure_edge(&finder, node, node_parent(node));
    web_edges_incoming(binder, node, file_limit, &finder.edges);
    vec_sort(&finder.edges.list, compare_edges);
    if (!finder.language || (node.index && !symbol_is_definition(finder.symbol->kind))) return finder.edges;
    finder.owner = bind_owner(binder, node);
    if (node_exists(finder.owner)) {
        const char *constructors = finder.language->constructors;
        finder.is_constructor = constructors ? str_among(finder.symbol->name, constructors)
                                             : str_equal(finder.symbol->name, node_symbol(finder.owner)->name);
    }
    finder.is_default_export = is_default_export(node_outline(node), finder.symbol);
    find_candidates(&finder, file_limit);
    finder.edges.partial = finder.candidates.count > file_limit;
    for (size_t i = 0; i < MIN(finder.candidates.count, file_limit); i++)
        scan_file(&finder, finder.candidates.items[i].file);
    vec_sort(&finder.edges.list, compare_edges);
    return finder.edges;
}

/* False when there are no guesses, or too many. */
static bool add_guesses(Finder *finder, Binding binding, const Ref *ref) {
    Corpus *corpus = finder->corpus;
    FileIndex file = finder->node.file;
    Str name = outline_target_name(corpus_outline(corpus, file), ref);
    if (binding.kind == BOUND_OUTSIDE || corpus_count_files(corpus, clue_definition(name)) > 2 * GUESSES_MAX)
        return false;
    Nodes guesses = nodes_named(corpus, S(""), name);
    size_t kept = 0;
    for (size_t i = 0; i < guesses.count; i++) {
        Node guess = guesses.items[i];
        const Symbol *symbol = node_symbol(guess);
        bool prototype = symbol->flags & SYMBOL_DECLARATION && finder->language->reach == NAMES_FROM_ANYWHERE;
        if (!prototype && str_equal(symbol->name, name) && same_family(finder, guess.file) &&
            may_mean(binding, file, guess))
            guesses.items[kept++] = guess;
    }
    for (size_t i = 0; i < kept && kept <= GUESSES_MAX; i++)
        add_ref_edge(finder, EDGE_NAME_ONLY, guesses.items[i], file, ref);
    return kept && kept <= GUESSES_MAX;
}

static void add_imports(Finder *finder) {
    FileIndex file = finder->node.file;
    const Outline *outline = corpus_outline(finder->corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (str_equal(import->module, THIS_MODULE)) continue;
        Binding binding = bind_import(finder->binder, file, import);
        bool bound = binding.kind == BOUND;
        add_edge(finder, (Edge){EDGE_IMPORTS, bound ? EDGE_CERTAIN : EDGE_OUTSIDE,
                                bound ? binding.target : node_for_import(finder->corpus, file, i), file, import->line,
                                .detail = import->name.len ? import->name : import->module});
    }
}

Edges edges_outgoing(Binder *binder, Node node) {
    Finder finder = finder_for(binder, node);
    const Outline *outline = node_outline(node);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (ref->from != node.index) continue;
        Binding binding = bind_ref(binder, node.file, ref);
        if (binding.kind == BOUND) {
            add_ref_edge(&finder, binding.ambiguous ? EDGE_NAME_ONLY : EDGE_CERTAIN, binding.target, node.file, ref);
        } else if (!add_guesses(&finder, binding, ref)) {
            add_ref_edge(&finder, EDGE_OUTSIDE, node_for_ref(finder.corpus, node.file, i), node.file, ref);
        }
    }
    if (!node.index) add_imports(&finder);
    web_edges_outgoing(binder, node, &finder.edges);
    for (Node child = {node.corpus, node.file, node.index + 1}; child.index < outline->symbols.count; child.index++) {
        if (outline->symbols.items[child.index].parent == node.index) add_structure_edge(&finder, child, child);
    }
    vec_sort(&finder.edges.list, compare_edges);
    return finder.edges;
}
