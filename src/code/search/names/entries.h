/* Finds the entries of schemas, stylesheets and config files by name: "users.email", "var.region", ".btn-primary",
 * "services.db.image", any end of such a path, or one of those after "path:". */
#ifndef CODE_NAMES_ENTRIES_H
#define CODE_NAMES_ENTRIES_H

#include "code/corpus/node.h"

/* One table, class or key, however many places speak of it. */
typedef struct {
    Node node;          /* the place that stands for it: its definition, if it has one */
    Nodes story;        /* all of them, in the order in which they take effect */
    bool is_whole_name; /* the text is not just the end of its name */
    bool is_same_case;
} NamedEntry;

typedef VEC(NamedEntry) NamedEntries;

/* Best first. Those in another case are there only if none is in the same. */
NamedEntries entries_named(const Corpora *corpora, Str text);

/* The story of the one that `node` stands for. For any other node, that node alone. */
Nodes entries_story(const NamedEntries *entries, Node node);

/* A table, a model, a type or a Terraform block, asked for by its whole name. */
static inline bool entry_is_named_schema(const NamedEntry *entry) {
    return entry->is_whole_name && node_symbol(entry->node)->kind == SYMBOL_SCHEMA;
}

static inline bool node_is_overlay(Node node) { return node_symbol(node)->flags & SYMBOL_OVERLAY; }

#endif
