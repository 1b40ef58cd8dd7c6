#include "code/graph/unseen.h"

#include "code/graph/binding/value.h"
#include "code/graph/members.h"

/* What every class of Java, C#, JavaScript or Ruby may define for its runtime. */
static const char RUNTIME_METHODS[] = "toString equals hashCode finalize ToString Equals GetHashCode toJSON valueOf "
                                      "to_s to_str inspect hash eql? method_missing respond_to_missing?";

static bool is_called_by_language(Node node) {
    const Symbol *symbol = node_symbol(node);
    if (str_among(symbol->name, "main Main") || str_among(symbol->name, node_language(node)->entry_points)) return true;
    bool is_special = str_starts(symbol->name, S("__")) || str_starts(symbol->name, S("~")) ||
                      str_starts(symbol->name, S("operator"));
    return symbol->kind == SYMBOL_METHOD && (is_special || str_among(symbol->name, RUNTIME_METHODS));
}

static bool names_foreign_base(Binder *binder, Node type) {
    return facts_bases(binder, type).count > written_bases(binder, type).count;
}

static bool may_override_outside(Binder *binder, Node method) {
    if (node_symbol(method)->flags & SYMBOL_NOT_INHERITED) return false;
    if (names_foreign_base(binder, node_parent(method))) return true;
    Node owner = bind_owner(binder, method);
    Nodes lineage =
        node_exists(owner) && !node_language(method)->instances_apart ? bind_lineage(binder, owner) : (Nodes){0};
    for (size_t i = 0; i < lineage.count; i++) {
        if (names_foreign_base(binder, lineage.items[i])) return true;
    }
    return false;
}

static bool is_decorated(Node node) {
    Str line = str_trim(corpus_line(node.corpus, node.file, node_symbol(node)->start_line));
    return str_starts(line, S("@")) || str_starts(line, S("#[")) || str_starts(line, S("["));
}

const char *unseen_caller_of(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!node.index || !node_language(node)) return NULL;
    if (members_is_constructor(binder, node)) return "it runs wherever its type is made, so ask about the type too";
    if (is_called_by_language(node)) return "the language may call it by this name";
    if (symbol->kind == SYMBOL_METHOD && may_override_outside(binder, node))
        return "its type has a base from outside, whose code may call it";
    if (is_decorated(node)) return "a framework may call it through its decorator or annotation";
    return NULL;
}
