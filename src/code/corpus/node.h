/* A node is something that a reply can name: a file, a symbol in it, or a stub for what it takes from outside. */
#ifndef CODE_NODE_H
#define CODE_NODE_H

#include "code/corpus/corpora.h"

typedef struct {
    Corpus *corpus;
    FileIndex file;
    uint32_t index; /* the outline's symbols first, then a stub for each import, then one for each reference */
} Node;

typedef VEC(Node) Nodes;

#define NO_NODE ((Node){NULL, NO_FILE, 0})

static inline bool node_exists(Node node) { return node.file != NO_FILE; }
static inline bool node_shares_file(Node a, Node b) { return a.corpus == b.corpus && a.file == b.file; }
static inline bool node_equal(Node a, Node b) { return node_shares_file(a, b) && a.index == b.index; }

static inline bool nodes_have(const Nodes *nodes, Node node) {
    for (size_t i = 0; i < nodes->count; i++) {
        if (node_equal(nodes->items[i], node)) return true;
    }
    return false;
}

/* Numbers that tell apart the files, and the nodes, of all of a query's corpora. They order them by corpus, then by
 * path, then by place in the file. */
enum { NODE_KEY_BITS = 26 };
static inline uint64_t node_file_key(Node node) { return (uint64_t)node.corpus->number << NODE_KEY_BITS | node.file; }
static inline uint64_t node_key(Node node) { return node_file_key(node) << NODE_KEY_BITS | node.index; }

/* Of the node's file. */
static inline Str node_path(Node node) { return corpus_path(node.corpus, node.file); }
static inline const Language *node_language(Node node) { return corpus_language(node.corpus, node.file); }
static inline const Outline *node_outline(Node node) { return corpus_outline(node.corpus, node.file); }
static inline const Source *node_source(Node node) { return corpus_source(node.corpus, node.file); }

Node node_for_import(Corpus *corpus, FileIndex file, size_t import);
Node node_for_ref(Corpus *corpus, FileIndex file, size_t ref);
bool node_is_external(Node node);

/* For a stub, a symbol of one line that is made for it. */
const Symbol *node_symbol(Node node);
static inline Node node_parent(Node node) { return (Node){node.corpus, node.file, node_symbol(node)->parent}; }

/* The name of the type that it is a member of, or "". */
static inline Str node_owner_name(Node node) { return outline_owner_name(node_outline(node), node_symbol(node)); }

/* Whether a type can implement it without naming it. */
static inline bool node_is_structural_interface(Node type) {
    const Symbol *symbol = node_symbol(type);
    const Language *language = node_language(type);
    return symbol->flags & SYMBOL_STRUCTURAL || (language && language->structural && symbol->kind == SYMBOL_INTERFACE);
}

/* Every definition named `name`, ignoring ASCII case; with an `owner`, only the members of types of that name. */
Nodes nodes_named(Corpus *corpus, Str owner, Str name);
/* The same in each corpus in turn. */
Nodes nodes_named_anywhere(const Corpora *corpora, Str owner, Str name);
/* The same and rarely a few more, without reading an outline: for a caller that checks names, and may stop early. */
Nodes nodes_maybe_named(const Corpora *corpora, Str name);

/* "Function", "Class", "DocSection" and so on: lode's names. */
const char *node_kind(Node node);
/* The same for a symbol that is not in the index. */
const char *node_kind_name(SymbolKind kind);
Str node_name(Node node);
/* Its name within its file: "Class.method". Empty for a file or a window. */
Str node_label(Node node);
/* "package.module.Class.method"; a file's path; "path#heading"; "external:name". */
Str node_qname(Node node);
/* On one line. */
Str node_signature(Node node);
/* Without comment markers or quotes, and at most `limit` bytes. */
Str node_doc(Node node, size_t limit);
/* How it was found: "exact" when parsed, "strong" for a file or window, "heuristic" for a stub. */
const char *node_confidence(Node node);

/* 24 hex digits: from the repository, the path, and the node's kind and name. Edits elsewhere in its file keep it. */
Str node_id(Node node);
/* The start of the id of the repository that a node id belongs to; "" when the text is no node id. */
Str node_id_repository(Str id);
/* NO_NODE when there is none. */
Node node_from_id(const Corpora *corpora, Str id);

#endif
