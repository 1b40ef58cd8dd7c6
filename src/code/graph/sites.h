/* The places where one name is written, each with what it is bound to. All the definitions of a name share them, so a
 * question about thousands of namesakes binds each place once. */
#ifndef CODE_SITES_H
#define CODE_SITES_H

#include "code/graph/bind.h"
#include "code/graph/things.h"

typedef struct {
    FileIndex file;
    const Ref *ref;       /* or NULL for an import */
    const Import *import; /* of that name, or of the whole or the default export of a module of that name */
    Binding binding;
} NameSite;

typedef struct {
    VEC(NameSite) all;
    Groups by_target; /* see things_find */
    Group loose;      /* those that may mean more than what they are bound to */
    bool partial;     /* more files have the name than were read */
} NameSites;

/* In the languages of one family. */
const NameSites *sites_named(Binder *binder, const Language *language, Str name);
/* In at most `file_limit` files, the nearest to `near` first. Uses count only if `with_uses`. */
const NameSites *sites_near(Binder *binder, Node near, Str name, size_t file_limit, bool with_uses);
const NameSites *sites_in_file(Binder *binder, FileIndex file, Str name);

typedef VEC(const NameSite *) NameSiteList;

/* Those that are bound to the node, or to another form of the same thing. */
NameSiteList sites_bound_to(const NameSites *sites, Node node);

static inline uint32_t site_line(const NameSite *site) { return site->ref ? site->ref->line : site->import->line; }

/* Whether its arguments fit the function. Through a type's name, the first of them may be the receiver. */
bool site_fits(const NameSite *site, Node function);

/* Whether a reference that could not be bound may mean this definition. It minds no arity. */
bool site_may_mean(const NameSite *site, Node node);

#endif
