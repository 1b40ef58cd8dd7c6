#include "code/graph/sites.h"

#include "base/hash/hash.h"
#include "code/graph/binding/value.h"
#include "code/parse/titles.h"

typedef struct {
    FileIndex file;
    size_t nearness;
} Candidate;

typedef VEC(Candidate) Candidates;

static void add_site(Arena *arena, NameSites *sites, NameSite site) {
    Binding binding = site.binding;
    bool is_loose = binding.kind == ANY_MEMBER || binding.kind == ANY_DEFINITION || binding.ambiguous;
    if (binding.kind == BOUND) {
        things_file(arena, &sites->by_target, binding.target, sites->all.count);
        /* Any type with such a method may be what the call runs. */
        is_loose |= binding.dispatched && node_is_structural_interface(node_parent(binding.target));
    }
    if (is_loose && site.ref) vec_push(arena, &sites->loose, (uint32_t)sites->all.count);
    vec_push(arena, &sites->all, site);
}

/* `spelling` is the name, or an alias that the file gives it. */
static void add_references(Binder *binder, FileIndex file, Str spelling, Str name, bool with_uses, NameSites *sites) {
    const Outline *outline = corpus_outline(binder->corpus, file);
    Group found = facts_references_to(binder, file, spelling);
    for (size_t i = 0; i < found.count; i++) {
        const Ref *ref = outline_reference(outline, found.items[i]);
        if ((with_uses || ref->kind != REF_USE) && str_equal(outline_target_name(outline, ref), name))
            add_site(binder->corpus->arena, sites, (NameSite){file, ref, .binding = bind_ref(binder, file, ref)});
    }
}

static void add_file(Binder *binder, FileIndex file, Str name, bool with_uses, NameSites *sites) {
    Arena *arena = binder->corpus->arena;
    const Outline *outline = corpus_outline(binder->corpus, file);
    StrList aliases = {0};
    add_references(binder, file, name, name, with_uses, sites);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        bool is_named = str_equal(import->name, name);
        bool is_whole = !import->name.len || import_takes_default(import);
        if (!is_named && !(is_whole && str_equal(title_of_module(import->module), name))) continue;
        add_site(arena, sites, (NameSite){file, NULL, import, bind_import(binder, file, import)});
        if (!is_named || str_equal(import->alias, name) || str_list_has(&aliases, import->alias)) continue;
        vec_push(arena, &aliases, import->alias);
        add_references(binder, file, import->alias, name, with_uses, sites);
    }
}

static Candidates files_with(Corpus *corpus, const Language *language, Str name, bool with_uses) {
    FileIndexes lists[] = {corpus_files_with(corpus, clue_reference(name)), {0}};
    if (with_uses) lists[1] = corpus_files_with(corpus, clue_use(name));
    Candidates files = {0};
    IntMap seen = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            FileIndex file = lists[i].items[j];
            if (languages_are_kin(corpus_language(corpus, file), language) && int_map_add(corpus->arena, &seen, file))
                vec_push(corpus->arena, &files, (Candidate){.file = file});
        }
    }
    return files;
}

const NameSites *sites_named(Binder *binder, const Language *language, Str name) {
    bool is_new;
    uint64_t key = hash64_seeded(name, hash64(str_from(language->family)));
    NameSites *sites = binder_memo(binder, MEMO_SITES, key, sizeof *sites, &is_new);
    if (!is_new) return sites;
    Candidates files = files_with(binder->corpus, language, name, true);
    for (size_t i = 0; i < files.count && !corpus_should_stop(binder->corpus); i++)
        add_file(binder, files.items[i].file, name, true, sites);
    return sites;
}

static int nearest_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->nearness != b->nearness ? COMPARE(b->nearness, a->nearness) : COMPARE(a->file, b->file);
}

const NameSites *sites_near(Binder *binder, Node near, Str name, size_t file_limit, bool with_uses) {
    Corpus *corpus = binder->corpus;
    Candidates files = files_with(corpus, node_language(near), name, with_uses);
    for (size_t i = 0; i < files.count; i++)
        files.items[i].nearness = str_shared_prefix(corpus_path(corpus, files.items[i].file), node_path(near));
    vec_sort(&files, nearest_first);
    NameSites *sites = ARENA_NEW(corpus->arena, NameSites, 1);
    sites->partial = files.count > file_limit;
    for (size_t i = 0; i < MIN(files.count, file_limit); i++)
        add_file(binder, files.items[i].file, name, with_uses, sites);
    return sites;
}

const NameSites *sites_in_file(Binder *binder, FileIndex file, Str name) {
    bool is_new;
    NameSites *sites = binder_memo(binder, MEMO_SITES, hash64_seeded(name, file), sizeof *sites, &is_new);
    if (is_new) add_file(binder, file, name, false, sites);
    return sites;
}

NameSiteList sites_bound_to(const NameSites *sites, Node node) {
    NameSiteList bound = {0};
    Group found[THING_GROUPS];
    things_find(&sites->by_target, node, found);
    for (size_t i = 0; i < THING_GROUPS; i++) {
        for (size_t j = 0; j < found[i].count; j++) {
            const NameSite *site = &sites->all.items[found[i].items[j]];
            if (edges_same_thing(node, site->binding.target)) vec_push(node.corpus->arena, &bound, site);
        }
    }
    return bound;
}

static bool is_member(Node node) {
    const Symbol *symbol = node_symbol(node);
    SymbolKind around = node_symbol(node_parent(node))->kind;
    return symbol->owner.len || symbol->flags & (SYMBOL_PROPERTY | SYMBOL_LOOSE_MEMBER) || symbol_has_members(around) ||
           around == SYMBOL_VARIABLE;
}

static bool may_be_member(const NameSite *site, Node node) {
    SymbolKind kind = node_symbol(node)->kind;
    if (!is_member(node)) return false;
    if (site->ref->kind != REF_USE) return kind != SYMBOL_VARIABLE;
    return !symbol_is_callable(kind) || !corpus_language(node.corpus, site->file)->methods_apart;
}

bool site_may_mean(const NameSite *site, Node node) {
    const Symbol *symbol = node_symbol(node);
    const Language *language = node_language(node);
    BindingKind kind = site->binding.kind;
    if (!node.index) return kind == ANY_DEFINITION && site->ref->kind == REF_CALL;
    if (!symbol_is_definition(symbol->kind) || kind == BOUND_OUTSIDE || kind == BOUND) return false;
    bool hidden = site->file != node.file && definition_is_hidden(node);
    if (kind == ANY_MEMBER) return !hidden && may_be_member(site, node);
    /* Where modules pass on what they import, a class's methods are called by their plain names too. */
    if (symbol_is_type(symbol->kind) || (language && language->unresolved == UNRESOLVED_MAY_BE_DEFINITION)) return true;
    return (!symbol->parent || definition_is_open_constant(node)) && !symbol->owner.len && !hidden;
}

bool site_fits(const NameSite *site, Node function) {
    const Symbol *symbol = node_symbol(function);
    uint32_t arity = site->ref->arity;
    bool may_pass_receiver = arity > 1 && str_find_char(site->ref->expression, ':') != STR_NONE;
    return symbol_accepts(symbol, arity) || (may_pass_receiver && symbol_accepts(symbol, arity - 1));
}
