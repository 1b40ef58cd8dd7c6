#include "code/search/stages/named.h"

#include <math.h>

#include "code/parse/titles.h"
#include "code/search/names/lookup.h"
#include "code/search/weights.h"
#include "terms/words.h"

enum { NAMESAKES_MAX = 30 }; /* a name in more files than this points at nothing */

#define FIT_OF_A_NAME_MATCH 0.5

/* The definitions that have one name of the query. */
typedef struct {
    Nodes nodes;
    bool are_qualified; /* they are members of the type that the query gives */
    size_t files;       /* that define the name, whatever its owner */
    bool some_in_same_case;
} Namesakes;

static Namesakes find_namesakes(const Corpora *corpora, const Query *query, const Name *name) {
    Namesakes found = {.files = corpora_count_files(corpora, clue_definition(name->name))};
    if (name->qualifier.len)
        found.nodes = nodes_named_anywhere(corpora, expression_last_name(name->qualifier), name->name);
    found.are_qualified = found.nodes.count > 0;
    if (!found.are_qualified && (found.files <= NAMESAKES_MAX || query->is_name))
        found.nodes = nodes_named_anywhere(corpora, S(""), name->name);
    for (size_t i = 0; i < found.nodes.count; i++)
        found.some_in_same_case |= str_equal(node_symbol(found.nodes.items[i])->name, name->name);
    return found;
}

/* Among other words, a name counts less the more files define it or use it, and the more names there are. */
static double strength_of_name(const Corpora *corpora, const Query *query, const Name *name, const Namesakes *found) {
    double strength = found->are_qualified ? sqrt(name->strength) : name->strength;
    if (query->is_name) return strength;
    if (!found->are_qualified) strength /= 1 + log((double)MAX(found->files, 1));
    double popularity = log(1 + (double)corpora_count_files(corpora, clue_reference(name->name)));
    double crowding = log((double)query->names.count);
    return strength / (1 + WEIGHTS.name_popularity * popularity + WEIGHTS.name_crowding * crowding);
}

static double fit_of_spelling(const Query *query, const Name *name, const Symbol *symbol, const Namesakes *found) {
    if (str_equal(symbol->name, name->name)) return 1;
    /* Among other words, a name in another case is only a word. */
    if (!query->is_name) return 0;
    return found->some_in_same_case ? WEIGHTS.outranked_case : WEIGHTS.other_case;
}

/* How well a definition answers to a name, from 0 to 1. */
static double fit_of_node(const Query *query, const Name *name, Node node, const Namesakes *found) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_definition(symbol->kind)) return 0;
    double fit = fit_of_spelling(query, name, symbol, found);
    if (!name->qualifier.len || lookup_qualifies(node, name->qualifier)) return fit;
    bool is_member = symbol->parent || symbol->owner.len;
    return fit * (is_member ? WEIGHTS.other_owner : WEIGHTS.other_module);
}

static bool file_is_named_after(Node node) {
    Stemmer *stemmer = node.corpus->stemmer;
    return stemmer_term(stemmer, title_of_file(node_path(node))) == stemmer_term(stemmer, node_symbol(node)->name);
}

static Why reason_for(const Name *name, double fit, const Namesakes *found) {
    bool may_be_english = name->strength <= WEIGHTS.capitalised_word;
    if (may_be_english || fit < FIT_OF_A_NAME_MATCH) return WHY_TEXT;
    return found->are_qualified ? WHY_QUALIFIED_NAME : WHY_NAME;
}

static void add_name(const Corpora *corpora, const Query *query, const Name *name, NamedNodes *out) {
    Namesakes found = find_namesakes(corpora, query, name);
    double strength = strength_of_name(corpora, query, name, &found);
    for (size_t i = 0; i < found.nodes.count; i++) {
        Node node = found.nodes.items[i];
        double fit = fit_of_node(query, name, node, &found);
        if (fit <= 0) continue;
        double sureness = strength * fit;
        if (file_is_named_after(node)) sureness *= WEIGHTS.named_in_own_file;
        vec_push(corpora->arena, out, (NamedNode){node, sureness, reason_for(name, fit, &found), name->in_prose});
    }

    /* In "Config.debug" the class is named too, whatever its member is. */
    Str outer = expression_last_name(name->qualifier);
    if (!found.are_qualified && outer.len && ascii_is_upper(outer.data[0]))
        add_name(corpora, query, &(Name){S(""), outer, name->strength * WEIGHTS.name_in_prose, name->in_prose}, out);
}

NamedNodes named_definitions(const Corpora *corpora, const Query *query) {
    NamedNodes named = {0};
    for (size_t i = 0; i < query->names.count; i++) add_name(corpora, query, &query->names.items[i], &named);
    Nodes members = named_members(corpora, query);
    for (size_t i = 0; i < members.count; i++)
        vec_push(corpora->arena, &named,
                 (NamedNode){members.items[i], WEIGHTS.name_in_prose, WHY_QUALIFIED_NAME, .in_prose = true});
    return named;
}

static void add_methods(const Corpora *corpora, Str owner, Str name, Nodes *methods) {
    Nodes named = nodes_named_anywhere(corpora, owner, name);
    for (size_t i = 0; i < named.count; i++) {
        Node node = named.items[i];
        const Symbol *symbol = node_symbol(node);
        bool is_exact = str_equal(symbol->name, name) && str_equal(node_owner_name(node), owner);
        if (is_exact && symbol_is_callable(symbol->kind)) vec_push(corpora->arena, methods, node);
    }
}

Nodes named_members(const Corpora *corpora, const Query *query) {
    Nodes members = {0};
    for (size_t i = 0; query->is_keywords && i < query->names.count; i++) {
        Str owner = query->names.items[i].name;
        Str rest = query->text;
        for (Str word; words_next_identifier(&rest, &word);) {
            if (!str_equal(word, owner)) add_methods(corpora, owner, word, &members);
        }
    }
    return members;
}
