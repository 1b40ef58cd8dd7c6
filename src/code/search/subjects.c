#include "code/search/subjects.h"

#include "code/search/lookup.h"
#include "code/search/priors.h"
#include "code/search/weights.h"
#include "terms/words.h"

/* A longer type is not worth showing for having been mentioned. */
enum { SMALL_TYPE_LINES = 60, PLAIN_NAME_HITS = 3 };

static bool is_type(Repo *repo, Node node) { return symbol_has_members(node_symbol(repo, node)->kind); }

static bool is_large_type(Repo *repo, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    return is_type(repo, node) && symbol->end_line - symbol->start_line >= SMALL_TYPE_LINES;
}

static Str owner_of(Repo *repo, Node node) {
    return outline_owner_name(repo_outline(repo, node.file), node_symbol(repo, node));
}

static double worth_of_words(const Scores *scores, Node node) {
    const SymbolScore *symbols = scores_of_symbols(scores, node.file);
    return symbols ? symbols[node.index].matched : 0;
}

static bool has_the_words(const Scores *scores, Node node) {
    return worth_of_words(scores, node) >= WEIGHTS.subject_share * scores->written_worth;
}

static bool mentions(const Query *query, Str name) {
    for (size_t i = 0; name.len && i < query->names.count; i++) {
        if (str_equal(query->names.items[i].name, name)) return true;
    }
    return false;
}

Nodes subjects_named_members(Repo *repo, const Query *query) {
    Nodes members = {0};
    for (size_t i = 0; query->is_keywords && i < query->names.count; i++) {
        Str owner = query->names.items[i].name;
        Str rest = query->text;
        for (Str word; words_next_identifier(&rest, &word);) {
            Nodes named = str_equal(word, owner) ? (Nodes){0} : nodes_named(repo, owner, word);
            for (size_t j = 0; j < named.count; j++) {
                const Symbol *symbol = node_symbol(repo, named.items[j]);
                bool is_exact = str_equal(symbol->name, word) && str_equal(owner_of(repo, named.items[j]), owner);
                if (is_exact && symbol_is_callable(symbol->kind)) vec_push(repo->arena, &members, named.items[j]);
            }
        }
    }
    return members;
}

/* How well a hit answers to a name, from worst to best. */
typedef enum {
    FIT_NONE,
    FIT_CONSTRUCTOR, /* it has the name of its type, which is what is meant */
    FIT_NAME,
    FIT_OWNER_TOO,
} Fit;

static Fit fit_to_name(Repo *repo, const Query *query, const Name *name, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    if (!symbol_is_definition(symbol->kind) || !str_equal(symbol->name, name->name)) return FIT_NONE;
    Str owner = owner_of(repo, node);
    if (str_equal(owner, symbol->name)) return FIT_CONSTRUCTOR;
    if (name->qualifier.len) return lookup_qualifies(repo, node, name->qualifier) ? FIT_OWNER_TOO : FIT_NONE;
    return mentions(query, owner) ? FIT_OWNER_TOO : FIT_NAME;
}

static bool is_overload_of(Repo *repo, Node node, Node other) {
    return node.file == other.file && str_equal(node_label(repo, node), node_label(repo, other));
}

/* The best hit that answers to the name, or among keywords the one with most of them, is a subject, with its overloads.
 * Its namesakes are passed over, but in a sentence only those that fit less well: its other words may be about any of
 * them. */
static void mark_name(Repo *repo, const Query *query, const Name *name, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    Node best = NO_NODE;
    Fit best_fit = FIT_NONE;
    double best_worth = 0;
    for (size_t i = 0; i < hits->count; i++) {
        Node node = hits->items[i].node;
        Fit fit = fit_to_name(repo, query, name, node);
        double worth = fit && role_is_product(repo, node) ? worth_of_words(&ranking->scores, node) : 0;
        bool has_more_words = query->is_keywords && worth > best_worth * WEIGHTS.namesake_margin;
        if (fit < best_fit || (fit == best_fit && !has_more_words)) continue;
        best = node;
        best_fit = fit;
        best_worth = worth;
    }
    for (size_t i = 0; node_exists(best) && i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        if (!str_equal(node_symbol(repo, hit->node)->name, name->name) || hit->standing == STANDING_SUBJECT) continue;
        if (is_overload_of(repo, hit->node, best)) {
            hit->standing = STANDING_SUBJECT;
        } else if (query->is_keywords || fit_to_name(repo, query, name, hit->node) < best_fit) {
            hit->standing = STANDING_PASSED_OVER;
        }
    }
}

/* "slugify unicode dashes" starts with a name, though nothing in its spelling says so. The ranking has to agree. */
static void mark_first_word(Repo *repo, const Query *query, Ranking *ranking) {
    const Hits *hits = &ranking->hits;
    Name name = {S(""), str_slice(query->text, 0, str_find_char(query->text, ' ')), 1};
    for (size_t i = 0; i < MIN(hits->count, PLAIN_NAME_HITS); i++) {
        const Symbol *symbol = node_symbol(repo, hits->items[i].node);
        bool is_function = symbol->kind == SYMBOL_FUNCTION && !prior_is_test(repo, hits->items[i].node);
        if ((is_function || !i) && str_equal(symbol->name, name.name)) {
            mark_name(repo, query, &name, ranking);
            return;
        }
    }
}

static bool has_subject_other_than_types(Repo *repo, const Hits *hits) {
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].standing == STANDING_SUBJECT && !is_type(repo, hits->items[i].node)) return true;
    }
    return false;
}

static bool is_member_of(Repo *repo, Node member, Node type) {
    bool is_near = member.file == type.file || node_symbol(repo, member)->owner.len;
    return is_near && str_equal(owner_of(repo, member), node_symbol(repo, type)->name);
}

static Hit *best_member(Repo *repo, Hits *hits, Node type) {
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        bool is_method = symbol_is_callable(node_symbol(repo, hit->node)->kind);
        if (is_method && hit->standing != STANDING_PASSED_OVER && is_member_of(repo, hit->node, type)) return hit;
    }
    return NULL;
}

/* A large type that is mentioned says where to look. What is wanted is another subject, or among keywords the member
 * that has them. */
static void pass_over_large_types(Repo *repo, const Query *query, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    bool has_other = has_subject_other_than_types(repo, hits);
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        if (hit->standing != STANDING_SUBJECT || !is_type(repo, hit->node)) continue;
        Hit *member = best_member(repo, hits, hit->node);
        bool holds_subject = member && member->standing == STANDING_SUBJECT;
        if (!is_large_type(repo, hit->node) && !holds_subject) continue;
        if (has_other || holds_subject) {
            hit->standing = STANDING_PASSED_OVER;
        } else if (query->is_keywords && member && has_the_words(&ranking->scores, member->node)) {
            hit->standing = STANDING_PASSED_OVER;
            member->standing = STANDING_SUBJECT;
        }
    }
}

static void mark_names(Repo *repo, const Query *query, Ranking *ranking) {
    for (size_t i = 0; i < query->names.count; i++) {
        const Name *name = &query->names.items[i];
        /* In a sentence, a capital may only be English. */
        if (query->is_keywords || name->strength >= WEIGHTS.name_in_prose) mark_name(repo, query, name, ranking);
    }
    Nodes members = subjects_named_members(repo, query);
    for (size_t i = 0; i < members.count; i++) {
        Node member = members.items[i];
        mark_name(repo, query, &(Name){owner_of(repo, member), node_symbol(repo, member)->name, 1}, ranking);
    }
    if (query->is_keywords) mark_first_word(repo, query, ranking);
}

/* Those that were passed over come next, so that a pack can name them. */
static void move_subjects_first(Arena *arena, Hits *hits) {
    static const Standing ORDER[] = {STANDING_SUBJECT, STANDING_PASSED_OVER, STANDING_OPEN};
    Hits ordered = {0};
    for (size_t turn = 0; turn < COUNT_OF(ORDER); turn++) {
        for (size_t i = 0; i < hits->count; i++) {
            if (hits->items[i].standing == ORDER[turn]) vec_push(arena, &ordered, hits->items[i]);
        }
    }
    *hits = ordered;
}

static void mark_places(Hits *hits) {
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].why == WHY_LOCATION) hits->items[i].standing = STANDING_SUBJECT;
    }
}

/* A function's name is asked for its own sake. A type's or a value's may be only a word of the topic, as "OpenAPI" is
 * in "OpenAPI schema generation": it answers only if it has the other words too. */
static bool subjects_answer(Repo *repo, const Ranking *ranking) {
    for (size_t i = 0; i < ranking->hits.count; i++) {
        const Hit *hit = &ranking->hits.items[i];
        if (hit->standing != STANDING_SUBJECT) continue;
        if (symbol_is_callable(node_symbol(repo, hit->node)->kind) || has_the_words(&ranking->scores, hit->node))
            return true;
    }
    return false;
}

void subjects_mark(Repo *repo, const Query *query, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    if (hits->count && hits->items[0].why == WHY_LOCATION) {
        ranking->has_only_subjects = query->is_places;
        if (query->is_places) mark_places(hits);
    } else if (query->is_short && !query->is_name) {
        mark_names(repo, query, ranking);
        pass_over_large_types(repo, query, ranking);
        ranking->has_only_subjects = query->is_keywords && subjects_answer(repo, ranking);
    }
    if (ranking->has_only_subjects) move_subjects_first(repo->arena, hits);
}
