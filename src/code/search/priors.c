#include "code/search/priors.h"

static const struct {
    Trait trait;
    double factor;
} FACTORS[] = {
    {TRAIT_TEST, 0.4},     {TRAIT_EXAMPLE, 0.5},   {TRAIT_DOCUMENT, 0.85}, {TRAIT_PAPERWORK, 0.4}, {TRAIT_DATA, 0.4},
    {TRAIT_VENDORED, 0.4}, {TRAIT_GENERATED, 0.4}, {TRAIT_TYPE_STUB, 0.7}, {TRAIT_LEGACY, 0.7},
};

#define NO_CODE 0.7
#define DECLARATION 0.9
#define VARIABLE 0.85
#define LOOSE_LINES 0.8

double prior_of_traits(Traits traits) {
    double prior = traits & TRAIT_CODE ? 1 : NO_CODE;
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        if (traits & FACTORS[i].trait) prior *= FACTORS[i].factor;
    }
    return prior;
}

double prior_of_file(Corpus *corpus, FileIndex file, bool about_tests) {
    Traits traits = traits_of_file(corpus, file);
    if (about_tests) traits &= ~(Traits)TRAIT_TEST;
    /* A document belongs among the documentation. */
    if (traits & TRAIT_DOCUMENT) traits &= ~(Traits)TRAIT_EXAMPLE;
    return prior_of_traits(traits);
}

static Role role_of_traits(Traits traits) {
    if (traits & (TRAIT_GENERATED | TRAIT_VENDORED)) return ROLE_GENERATED;
    if (traits & TRAIT_TEST) return ROLE_TEST;
    if (traits & (TRAIT_DOCUMENT | TRAIT_PAPERWORK)) return ROLE_DOCUMENT;
    if (traits & TRAIT_DATA) return ROLE_GENERATED;
    if (traits & TRAIT_EXAMPLE) return ROLE_EXAMPLE;
    return traits & TRAIT_CODE ? ROLE_SOURCE : ROLE_CONFIG;
}

Role role_of_path(Corpus *corpus, Str path) { return role_of_traits(traits_of_path(corpus, path)); }

bool prior_is_in_test_symbol(Node node) {
    for (; node.index; node = node_parent(node)) {
        const Symbol *symbol = node_symbol(node);
        if (symbol->kind == SYMBOL_TEST || (symbol->kind == SYMBOL_MODULE && str_among(symbol->name, "test tests")))
            return true;
    }
    return false;
}

bool prior_is_test(Node node) {
    return traits_of_file(node.corpus, node.file) & TRAIT_TEST || prior_is_in_test_symbol(node);
}

bool role_is_product(Node node) {
    Traits traits = traits_of_file(node.corpus, node.file);
    Role role = role_of_traits(traits);
    return (role == ROLE_SOURCE || role == ROLE_CONFIG) && !(traits & TRAIT_TYPE_STUB) &&
           !prior_is_in_test_symbol(node);
}

double prior_of_symbol(Node node, bool about_tests) {
    const Symbol *symbol = node_symbol(node);
    Traits traits = traits_of_file(node.corpus, node.file);
    double prior = symbol->flags & SYMBOL_DECLARATION || symbol->kind == SYMBOL_IMPL ? DECLARATION : 1;
    if (symbol->kind == SYMBOL_VARIABLE) prior *= VARIABLE;
    if ((symbol->kind == SYMBOL_FILE || symbol->kind == SYMBOL_WINDOW) && traits & TRAIT_CODE) prior *= LOOSE_LINES;
    bool test_among_code = !(traits & TRAIT_TEST) && prior_is_in_test_symbol(node);
    return test_among_code && !about_tests ? prior * prior_of_traits(TRAIT_CODE | TRAIT_TEST) : prior;
}
