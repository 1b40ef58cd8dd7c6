#include "code/search/query/terms.h"

#include "code/search/weights.h"
#include "terms/words.h"

/* Past these, more of the same adds nothing. */
enum { TERMS_MAX = 1000, VARIED_WORDS_MAX = 40 };
enum { NUMBER_DIGITS_MIN = 3 };

/* Words that say how the question is asked, not what it is about. */
static const char ASKING[] =
    "call calls called caller callers implement implements implemented implementation code work works "
    "defined definition find show used use uses using happen happens break breaks change logic function";

static void add_term(TermGatherer *gatherer, QueryTerm term) {
    QueryTerms *terms = &gatherer->terms;
    if (terms->count >= TERMS_MAX && int_map_find(&gatherer->numbers, term.term) == INT_MAP_NONE) return;
    size_t number = int_map_number(gatherer->arena, &gatherer->numbers, term.term);
    if (number == terms->count) {
        vec_push(gatherer->arena, terms, term);
        return;
    }
    terms->items[number].weight += term.weight;
    terms->items[number].written |= term.written;
}

/* Programmers shorten words: "config", "auth", "init". Whether a shortening is in use is for the index to say. */
static void add_shortenings(TermGatherer *gatherer, Str word, Term whole) {
    for (size_t len = WEIGHTS.shortening_min; len <= WEIGHTS.shortening_max && len + 2 < word.len; len++) {
        Str start = str_slice(word, 0, len);
        Term term = stemmer_term(gatherer->stemmer, start);
        if (term != whole && !words_is_filler(start))
            add_term(gatherer, (QueryTerm){term, start, WEIGHTS.shortening, .written = false});
    }
}

/* They also join words: "form set" may be `formset`. */
static void add_joined(TermGatherer *gatherer, Str first, Str second, double weight) {
    Str joined = str_format(gatherer->arena, "%.*s%.*s", STR_ARG(first), STR_ARG(second));
    Term term = stemmer_term(gatherer->stemmer, joined);
    add_term(gatherer, (QueryTerm){term, joined, weight * WEIGHTS.joined_words, .written = false});
}

/* Not a part of a longer identifier. */
static bool stands_alone(const Terms *terms) { return terms->word.len == terms->identifier.len; }

static bool says_nothing(const Terms *terms) {
    bool is_small_number = ascii_is_digit(terms->word.data[0]) && terms->word.len < NUMBER_DIGITS_MIN;
    return words_is_filler(terms->word) || (is_small_number && stands_alone(terms));
}

void query_terms_add(TermGatherer *gatherer, Str text, double weight, Filler filler) {
    Str previous = S("");
    size_t plain_words = 0;
    for (Terms terms = terms_of(gatherer->stemmer, text); terms_next(&terms);) {
        if (filler == WITHOUT_FILLER && says_nothing(&terms)) {
            previous = S("");
            continue;
        }
        QueryTerm term = {terms.term, terms.word, weight, .written = true};
        if (stands_alone(&terms) && str_among(terms.word, ASKING)) {
            term.weight *= WEIGHTS.asking;
            term.written = false;
        }
        add_term(gatherer, term);

        bool is_plain_word = stands_alone(&terms) && !terms.compound;
        if (!is_plain_word || ++plain_words > VARIED_WORDS_MAX) continue;
        add_shortenings(gatherer, terms.word, terms.term);
        if (previous.len) add_joined(gatherer, previous, terms.word, weight);
        previous = terms.word;
    }
}
