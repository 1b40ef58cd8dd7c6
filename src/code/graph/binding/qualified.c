/* `Admin::User`, in a language whose types are found by their last name from anywhere: the name before it decides. */
#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "terms/words.h"

enum { OPENINGS_COMPARED_MAX = 32 };

/* Outlines keep the last name of `class Admin::User`, so the rest is read from its line. */
static Str written_qualifier(Node node) {
    const Symbol *symbol = node_symbol(node);
    Str line = corpus_line(node.corpus, node.file, symbol->name_line);
    line = str_slice(line, 0, MIN(str_find_char(line, '<'), str_find_char(line, ',')));
    Str before = S("");
    Str qualifier = S("");
    for (Str word, rest = line; words_next_identifier(&rest, &word); before = word) {
        bool is_qualified = before.len && (word.data[-1] == '.' || word.data[-1] == ':');
        if (is_qualified && str_equal(word, symbol->name)) qualifier = before;
    }
    return qualifier;
}

static Str qualifier_of(Node node) {
    Str written = symbol_is_type(node_symbol(node)->kind) ? written_qualifier(node) : S("");
    return written.len ? written : node_owner_name(node);
}

Value value_of_qualified(Binder *binder, const Language *language, Str qualifier, Str name) {
    Nodes namesakes = definitions_named(binder, S(""), name);
    bool is_new;
    Groups *by_qualifier =
        binder_memo(binder, MEMO_QUALIFIERS, hash64_seeded(name, (uintptr_t)language), sizeof *by_qualifier, &is_new);
    for (size_t i = 0; is_new && i < namesakes.count; i++) {
        Node node = namesakes.items[i];
        SymbolKind kind = node_symbol(node)->kind;
        if (languages_are_kin(node_language(node), language) && (symbol_is_type(kind) || kind == SYMBOL_VARIABLE))
            groups_add(binder->corpus->arena, by_qualifier, hash64(qualifier_of(node)), i);
    }
    Group fitting = groups_get(by_qualifier, hash64(qualifier));
    /* A module may be opened in many files. Its own is named after it. */
    for (size_t i = 0; fitting.count > 1 && i < MIN(fitting.count, OPENINGS_COMPARED_MAX); i++) {
        Node node = namesakes.items[fitting.items[i]];
        Str stem = path_without_extension(path_name(node_path(node)));
        if (stemmer_term(node.corpus->stemmer, stem) == stemmer_term(node.corpus->stemmer, name))
            return value_of_node(VALUE_SYMBOL, node);
    }
    if (fitting.count > 1 && !qualifier.len) return value_plain(VALUE_NONE);
    return value_of_node(VALUE_SYMBOL, fitting.count ? namesakes.items[fitting.items[0]] : NO_NODE);
}

Value value_of_unqualified(Binder *binder, Node scope, Str name) {
    for (Node at = scope;; at = node_parent(at)) {
        if (at.index && !symbol_is_type(node_symbol(at)->kind)) continue;
        Str qualifier = at.index ? node_symbol(at)->name : S("");
        Value value = value_of_qualified(binder, node_language(scope), qualifier, name);
        if (value_is_found(value) || !at.index) return value;
    }
}
