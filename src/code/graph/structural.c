#include "code/graph/structural.h"

#include "base/hash/hash.h"
#include "code/graph/binding/value.h"
#include "code/graph/sites.h"

enum { EMBEDDERS_MAX = 64, METHODS_WORTH_REMEMBERING = 4 };

static Node method_of(Binder *binder, Node holder, Str name) {
    if (!symbol_is_type(node_symbol(holder)->kind)) {
        Group found = facts_children_named(binder, holder, name);
        return found.count ? (Node){holder.corpus, holder.file, found.items[0]} : NO_NODE;
    }
    Step step = step_named(name);
    step.is_called = true;
    binder_start(binder, holder.file);
    Value member = type_member(binder, holder, step);
    return member.kind == VALUE_SYMBOL ? member.node : NO_NODE;
}

/* The same types may go by other names, through an alias or a type parameter. */
static Fit signature_fit(const Symbol *own, const Symbol *wanted) {
    if (!wanted->shape) return own->takes.least <= wanted->takes.most || !wanted->takes.most ? FITS_PERHAPS : FITS_NOT;
    if (own->takes.most != wanted->takes.most) return FITS_NOT;
    return own->shape == wanted->shape ? FITS : FITS_PERHAPS;
}

/* Its methods may then come from a library. */
static bool has_foreign_base(Binder *binder, Node type) {
    return facts_bases(binder, type).count > bases_of(binder, type).count;
}

static Fit fit_of_methods(Binder *binder, Node holder, Node interface) {
    Nodes parts = bind_lineage(binder, interface);
    Fit fit = FITS;
    size_t exact = 0;
    for (size_t i = 0; i < parts.count; i++) {
        Group members = facts_children(binder, parts.items[i]);
        for (size_t j = 0; j < members.count; j++) {
            const Symbol *wanted = node_symbol((Node){interface.corpus, parts.items[i].file, members.items[j]});
            if (wanted->kind != SYMBOL_METHOD) continue;
            Node own = method_of(binder, holder, wanted->name);
            Fit one = wanted->shape && has_foreign_base(binder, holder) ? FITS_PERHAPS : FITS_NOT;
            if (node_exists(own)) one = signature_fit(node_symbol(own), wanted);
            if (one == FITS_NOT) return FITS_NOT;
            exact += one == FITS || !wanted->shape;
            fit = MIN(fit, one);
        }
    }
    return exact ? fit : FITS_NOT;
}

Fit structural_fit(Binder *binder, Node holder, Node interface) {
    /* Each method of a wide interface asks again. A narrow one is cheaper to compare than to keep. */
    if (facts_children(binder, interface).count < METHODS_WORTH_REMEMBERING)
        return fit_of_methods(binder, holder, interface);
    uint64_t pair[] = {node_key(holder), node_key(interface)};
    bool is_new;
    Fit *fit = binder_memo(binder, MEMO_FITS, hash64((Str){(const char *)pair, sizeof pair}), sizeof *fit, &is_new);
    if (is_new) *fit = fit_of_methods(binder, holder, interface);
    return *fit;
}

static void add_embedders(Binder *binder, Node type, Nodes *types) {
    NameSiteList sites = sites_bound_to(sites_near(binder, type, node_symbol(type)->name, EMBEDDERS_MAX, false), type);
    for (size_t i = 0; i < sites.count && types->count < EMBEDDERS_MAX; i++) {
        const NameSite *site = sites.items[i];
        if (!site->ref || site->ref->kind != REF_BASE) continue;
        Node embedder = {type.corpus, site->file, site->ref->from};
        if (!nodes_have(types, embedder)) vec_push(type.corpus->arena, types, embedder);
    }
}

/* The type, and those that embed it. */
static Nodes holders_of(Binder *binder, Node type) {
    bool is_new;
    Nodes *types = binder_memo(binder, MEMO_EMBEDDERS, node_key(type), sizeof *types, &is_new);
    if (!is_new) return *types;
    vec_push(type.corpus->arena, types, type);
    for (size_t i = 0; i < types->count; i++) add_embedders(binder, types->items[i], types);
    return *types;
}

Fit structural_method_fit(Binder *binder, Node method, Node wanted) {
    const Symbol *symbol = node_symbol(method);
    Fit own_fit = signature_fit(symbol, node_symbol(wanted));
    if (own_fit == FITS_NOT || symbol->flags & SYMBOL_DECLARATION) return FITS_NOT;
    Node owner = bind_owner(binder, method);
    bool is_of_object = symbol->flags & SYMBOL_PROPERTY || node_symbol(node_parent(method))->kind == SYMBOL_VARIABLE;
    if (!node_exists(owner))
        return is_of_object ? structural_fit(binder, node_parent(method), node_parent(wanted)) : FITS_NOT;
    Fit fit = structural_fit(binder, owner, node_parent(wanted));
    if (fit == FITS || own_fit != FITS) return fit;
    Nodes holders = holders_of(binder, owner);
    for (size_t i = 1; i < holders.count; i++) {
        if (!node_equal(method_of(binder, holders.items[i], symbol->name), method)) continue;
        Fit other = structural_fit(binder, holders.items[i], node_parent(wanted));
        fit = MAX(fit, other);
    }
    return fit;
}
