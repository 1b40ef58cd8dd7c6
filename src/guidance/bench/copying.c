#include "guidance/bench/copying.h"

#include "guidance/bench/exclusions.h"
#include "guidance/bench/topic.h"
#include "terms/words.h"

/* Adding the word or two that users really say is what a rewording is for. */
enum { COPIED_WORDS_MIN = 5, COPIED_IN_LIST_MIN = 3, LIST_WORDS_MIN = 5, WORDS_FOR_A_FILLER = 10 };
#define BORROWED_SHARE_MIN 0.8
#define WHOLESALE_SHARE_MIN 0.5

static void add_terms(Arena *arena, Stemmer *stemmer, Str text, Map *terms) {
    TopicWords words = {0};
    topic_add_words(arena, stemmer, text, &words);
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].word.len) map_add(arena, terms, topic_key(&words.items[i].term), 0);
    }
}

static Map terms_of_item(Arena *arena, Stemmer *stemmer, const Item *item) {
    Map terms = {0};
    add_terms(arena, stemmer, item->id, &terms);
    add_terms(arena, stemmer, exclusions_removed(arena, item->description), &terms);
    return terms;
}

static Map terms_of_asks(Arena *arena, Stemmer *stemmer, const Run *run, const Item *item) {
    Map terms = {0};
    for (size_t i = 0; i < run->ask_count; i++) {
        const Ask *ask = run->results[i].ask;
        if (str_list_has(&ask->expected, item->id)) add_terms(arena, stemmer, ask->text, &terms);
    }
    return terms;
}

/* Words in a row, with no punctuation and hardly any grammar. */
static bool is_bare_list(Str description) {
    size_t words = 0;
    size_t fillers = 0;
    for (Str word, rest = description; words_next_identifier(&rest, &word); words++) fillers += words_is_filler(word);
    bool is_punctuated = str_contains(description, S(", ")) || str_contains(description, S(". "));
    return words >= LIST_WORDS_MIN && !is_punctuated && fillers * WORDS_FOR_A_FILLER <= words;
}

static CopyingDegree degree_of(const Copying *copying, size_t asked_words) {
    double copied = (double)copying->from_asks;
    if (copying->from_asks >= COPIED_IN_LIST_MIN && is_bare_list(copying->item->description)) return COPYING_WHOLESALE;
    if (copying->from_asks < COPIED_WORDS_MIN) return COPYING_NONE;
    double share = copied / (double)copying->new_words;
    if (share >= WHOLESALE_SHARE_MIN && copied >= WHOLESALE_SHARE_MIN * (double)asked_words) return COPYING_WHOLESALE;
    return share >= BORROWED_SHARE_MIN ? COPYING_BORROWED : COPYING_NONE;
}

Copying copying_of(const Run *run, const Item *before, const Item *after) {
    Arena scratch = {0};
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_QUERY);
    Map old_terms = terms_of_item(&scratch, stemmer, before);
    Map terms = terms_of_item(&scratch, stemmer, after);
    Map asked = terms_of_asks(&scratch, stemmer, run, after);
    Copying copying = {.item = after};
    for (size_t i = 0; i < terms.entries.count; i++) {
        Str term = terms.entries.items[i].key;
        if (map_find(&old_terms, term)) continue;
        copying.new_words++;
        if (map_find(&asked, term)) copying.from_asks++;
    }
    copying.degree = degree_of(&copying, asked.entries.count);
    stemmer_free(stemmer);
    arena_free(&scratch);
    return copying;
}
