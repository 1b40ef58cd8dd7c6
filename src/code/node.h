/* A node is something that a reply can name: a file, a symbol in it, or a stub for what it takes from outside. */
#ifndef CODE_NODE_H
#define CODE_NODE_H

#include "code/repo.h"

typedef struct {
    FileIndex file;
    uint32_t index; /* the outline's symbols first, then a stub for each import, then one for each reference */
} Node;

typedef VEC(Node) Nodes;

#define NO_NODE ((Node){NO_FILE, 0})

static inline bool node_exists(Node node) { return node.file != NO_FILE; }
static inline bool node_equal(Node a, Node b) { return a.file == b.file && a.index == b.index; }
static inline uint64_t node_key(Node node) { return (uint64_t)node.file << 32 | node.index; }

Node node_for_import(Repo *repo, FileIndex file, size_t import);
Node node_for_ref(Repo *repo, FileIndex file, size_t ref);
bool node_is_external(Repo *repo, Node node);

/* For a stub, a symbol of one line that is made for it. */
const Symbol *node_symbol(Repo *repo, Node node);
static inline Node node_parent(Repo *repo, Node node) { return (Node){node.file, node_symbol(repo, node)->parent}; }

/* Every definition named `name`, ignoring ASCII case; with an `owner`, only the members of types of that name. */
Nodes nodes_named(Repo *repo, Str owner, Str name);

/* "Function", "Class", "DocSection" and so on: lode's names. */
const char *node_kind(Repo *repo, Node node);
/* The same for a symbol that is not in the index. */
const char *node_kind_name(SymbolKind kind);
Str node_name(Repo *repo, Node node);
/* Its name within its file: "Class.method". Empty for a file or a window. */
Str node_label(Repo *repo, Node node);
/* "package.module.Class.method"; a file's path; "path#heading"; "external:name". */
Str node_qname(Repo *repo, Node node);
/* On one line. */
Str node_signature(Repo *repo, Node node);
/* Without comment markers or quotes, and at most `limit` bytes. */
Str node_doc(Repo *repo, Node node, size_t limit);
/* How it was found: "exact" when parsed, "strong" for a file or window, "heuristic" for a stub. */
const char *node_confidence(Repo *repo, Node node);

/* 24 hex digits: from the repository, the path, and the node's kind and name. Edits elsewhere in its file keep it. */
Str node_id(Repo *repo, Node node);
/* The start of the id of the repository that a node id belongs to; "" when the text is no node id. */
Str node_id_repository(Str id);
/* NO_NODE when there is none. */
Node node_from_id(Repo *repo, Str id);

#endif
