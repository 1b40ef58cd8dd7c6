#include "code/search/stages/subjects.h"

#include "code/search/names/lookup.h"
#include "code/search/priors.h"
#include "code/search/stages/named.h"
#include "code/search/urls.h"
#include "code/search/weights.h"

/* A longer type is not worth showing for having been mentioned. */
enum { SMALL_TYPE_LINES = 60, PLAIN_NAME_HITS = 3 };

static bool is_type(Node node) { return symbol_has_members(node_symbol(node)->kind); }

static bool is_large_type(Node node) {
    const Symbol *symbol = node_symbol(node);
    return is_type(node) && symbol->end_line - symbol->start_line >= SMALL_TYPE_LINES;
}

static double worth_of_words(const WordScores *words, const Hit *hit) {
    return words_written_worth(words, hit->words.anywhere);
}

static bool has_the_words(const WordScores *words, const Hit *hit) {
    return worth_of_words(words, hit) >= WEIGHTS.subject_share * words->written_worth;
}

static bool mentions(const Query *query, Str name) {
    for (size_t i = 0; name.len && i < query->names.count; i++) {
        if (str_equal(query->names.items[i].name, name)) return true;
    }
    return false;
}

/* How well a hit answers to a name, from worst to best. */
typedef enum {
    FIT_NONE,
    FIT_CONSTRUCTOR, /* it has the name of its type, which is what is meant */
    FIT_NAME,
    FIT_OWNER_TOO,
} Fit;

static Fit fit_to_name(const Query *query, const Name *name, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_definition(symbol->kind) || !str_equal(symbol->name, name->name)) return FIT_NONE;
    Str owner = node_owner_name(node);
    if (str_equal(owner, symbol->name)) return FIT_CONSTRUCTOR;
    if (name->qualifier.len) return lookup_qualifies(node, name->qualifier) ? FIT_OWNER_TOO : FIT_NONE;
    return mentions(query, owner) ? FIT_OWNER_TOO : FIT_NAME;
}

static bool is_overload_of(Node node, Node other) {
    return node_shares_file(node, other) && str_equal(node_label(node), node_label(other));
}

/* The best hit that answers to the name, or among keywords the one with most of them, is a subject, with its overloads.
 * Its namesakes are passed over, but in a sentence only those that fit less well: its other words may be about any of
 * them. */
static void mark_name(const Query *query, const Name *name, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    Node best = NO_NODE;
    Fit best_fit = FIT_NONE;
    double best_worth = 0;
    for (size_t i = 0; i < hits->count; i++) {
        Node node = hits->items[i].node;
        Fit fit = fit_to_name(query, name, node);
        double worth = fit && role_is_product(node) ? worth_of_words(&ranking->words, &hits->items[i]) : 0;
        bool has_more_words = query->is_keywords && worth > best_worth * WEIGHTS.namesake_margin;
        if (fit < best_fit || (fit == best_fit && !has_more_words)) continue;
        best = node;
        best_fit = fit;
        best_worth = worth;
    }
    for (size_t i = 0; node_exists(best) && i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        if (!str_equal(node_symbol(hit->node)->name, name->name) || hit->standing == STANDING_SUBJECT) continue;
        if (is_overload_of(hit->node, best)) {
            hit->standing = STANDING_SUBJECT;
        } else if (query->is_keywords || fit_to_name(query, name, hit->node) < best_fit) {
            hit->standing = STANDING_PASSED_OVER;
        }
    }
}

/* "slugify unicode dashes" starts with a name, though nothing in its spelling says so. The ranking has to agree. */
static void mark_first_word(const Query *query, Ranking *ranking) {
    const Hits *hits = &ranking->hits;
    Name name = {S(""), str_slice(query->text, 0, str_find_char(query->text, ' ')), .strength = 1};
    for (size_t i = 0; i < MIN(hits->count, PLAIN_NAME_HITS); i++) {
        const Symbol *symbol = node_symbol(hits->items[i].node);
        bool is_function = symbol->kind == SYMBOL_FUNCTION && !prior_is_test(hits->items[i].node);
        if ((is_function || !i) && str_equal(symbol->name, name.name)) {
            mark_name(query, &name, ranking);
            return;
        }
    }
}

static bool has_subject_other_than_types(const Hits *hits) {
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].standing == STANDING_SUBJECT && !is_type(hits->items[i].node)) return true;
    }
    return false;
}

static bool is_member_of(Node member, Node type) {
    bool is_near = node_shares_file(member, type) || (member.corpus == type.corpus && node_symbol(member)->owner.len);
    return is_near && str_equal(node_owner_name(member), node_symbol(type)->name);
}

static Hit *best_member(Hits *hits, Node type) {
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        bool is_method = symbol_is_callable(node_symbol(hit->node)->kind);
        if (is_method && hit->standing != STANDING_PASSED_OVER && is_member_of(hit->node, type)) return hit;
    }
    return NULL;
}

/* A large type that is mentioned says where to look. What is wanted is another subject, or among keywords the member
 * that has them. */
static void pass_over_large_types(const Query *query, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    bool has_other = has_subject_other_than_types(hits);
    for (size_t i = 0; i < hits->count; i++) {
        Hit *hit = &hits->items[i];
        if (hit->standing != STANDING_SUBJECT || !is_type(hit->node)) continue;
        Hit *member = best_member(hits, hit->node);
        bool holds_subject = member && member->standing == STANDING_SUBJECT;
        if (!is_large_type(hit->node) && !holds_subject) continue;
        if (has_other || holds_subject) {
            hit->standing = STANDING_PASSED_OVER;
        } else if (query->is_keywords && member && has_the_words(&ranking->words, member)) {
            hit->standing = STANDING_PASSED_OVER;
            member->standing = STANDING_SUBJECT;
        }
    }
}

static void mark_names(const Corpora *corpora, const Query *query, Ranking *ranking) {
    for (size_t i = 0; i < query->names.count; i++) {
        const Name *name = &query->names.items[i];
        /* In a sentence, a capital may only be English. */
        if (query->is_keywords || name->strength >= WEIGHTS.name_in_prose) mark_name(query, name, ranking);
    }
    Nodes members = named_members(corpora, query);
    for (size_t i = 0; i < members.count; i++) {
        Node member = members.items[i];
        mark_name(query, &(Name){node_owner_name(member), node_symbol(member)->name, .strength = 1}, ranking);
    }
    if (query->is_keywords) mark_first_word(query, ranking);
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

static void mark_reason(Hits *hits, Why why) {
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].why == why) hits->items[i].standing = STANDING_SUBJECT;
    }
}

/* A function's name is asked for its own sake. A type's or a value's may be only a word of the topic, as "OpenAPI" is
 * in "OpenAPI schema generation": it answers only if it has the other words too. */
static bool subjects_answer(const Ranking *ranking) {
    for (size_t i = 0; i < ranking->hits.count; i++) {
        const Hit *hit = &ranking->hits.items[i];
        if (hit->standing != STANDING_SUBJECT) continue;
        if (symbol_is_callable(node_symbol(hit->node)->kind) || has_the_words(&ranking->words, hit)) return true;
    }
    return false;
}

void subjects_mark(const Corpora *corpora, const Query *query, Ranking *ranking) {
    Hits *hits = &ranking->hits;
    if (hits->count && hits->items[0].why == WHY_LOCATION) {
        ranking->has_only_subjects = query->is_places;
        if (query->is_places) mark_reason(hits, WHY_LOCATION);
    } else if (hits->count && hits->items[0].why == WHY_ROUTE) {
        ranking->has_only_subjects = urls_is_url(corpora, query->text);
        mark_reason(hits, WHY_ROUTE);
    } else if (query->is_short && !query->is_name) {
        mark_names(corpora, query, ranking);
        pass_over_large_types(query, ranking);
        ranking->has_only_subjects = query->is_keywords && subjects_answer(ranking);
    }
    if (ranking->has_only_subjects) move_subjects_first(corpora->arena, hits);
}
