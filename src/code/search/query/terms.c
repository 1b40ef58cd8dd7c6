#include "code/search/query/terms.h"

#include "code/search/query/related.h"
#include "code/search/weights.h"
#include "terms/words.h"

/* Past these, more of the same adds nothing. */
enum { TERMS_MAX = 1000, PAIRS_MAX = 200, VARIED_WORDS_MAX = 50 };
enum { NUMBER_DIGITS_MIN = 3 };

/* Words that say how the question is asked, not what it is about. */
static const char ASKING[] =
    "call calls called caller callers implement implements implemented implementation code work works "
    "defined definition find show used use uses using happen happens break breaks change logic function";

/* Likewise in the body of a report. Code seldom has them, so they would pass for rare and telling. */
static const char REPORTING[] =
    "bug issue problem expected expect actual actually behavior behaviour reproduce example following follows thanks "
    "thank think believe guess seems seem looks like tried try trying happy maybe perhaps probably however though "
    "fine correctly incorrect wrong instead currently fix fixed patch ticket pr see note know sure want really even "
    "still something anything way since hi hello might may possible nice good better";

static void add_term(TermGatherer *gatherer, QueryTerm term) {
    QueryTerms *terms = &gatherer->terms;
    if (terms->count >= TERMS_MAX && int_map_find(&gatherer->numbers, term.term) == INT_MAP_NONE) return;
    size_t number = int_map_number(gatherer->arena, &gatherer->numbers, term.term);
    if (number == terms->count) {
        vec_push(gatherer->arena, terms, term);
        return;
    }
    QueryTerm *known = &terms->items[number];
    known->weight += term.weight;
    known->written |= term.written;
    known->is_compound |= term.is_compound;
    known->in_title |= term.in_title;
    known->in_prose |= term.in_prose;
}

/* Whether another form of a word is in use is for the index to say. */
static void add_form(TermGatherer *gatherer, const QueryTerm *of, Str form, double weight) {
    Term term = stemmer_term(gatherer->stemmer, form);
    if (term == of->term) return;
    add_term(gatherer, (QueryTerm){term, form, weight, .in_title = of->in_title, .in_prose = of->in_prose});
}

static void add_other_forms(TermGatherer *gatherer, const QueryTerm *term, Str previous, double weight) {
    RelatedWords related = related_words(gatherer->arena, gatherer->stemmer, term->word);
    for (size_t i = 0; i < related.count; i++)
        add_form(gatherer, term, related.items[i].word, related.items[i].strength);
    if (!previous.len) return;
    /* "form set" may be `formset`. */
    Str joined = str_format(gatherer->arena, "%.*s%.*s", STR_ARG(previous), STR_ARG(term->word));
    add_form(gatherer, term, joined, weight * WEIGHTS.joined_words);
}

static void add_pair(TermGatherer *gatherer, Term first, Term second) {
    if (first == second || gatherer->pairs.count >= PAIRS_MAX) return;
    if (int_map_add(gatherer->arena, &gatherer->pair_keys, first ^ second))
        vec_push(gatherer->arena, &gatherer->pairs, (TermPair){first, second});
}

/* Not a part of a longer identifier. */
static bool stands_alone(const Terms *terms) { return terms->word.len == terms->identifier.len; }

static bool says_nothing(const Terms *terms) {
    bool is_small_number = ascii_is_digit(terms->word.data[0]) && terms->word.len < NUMBER_DIGITS_MIN;
    return words_is_filler(terms->word) || (is_small_number && stands_alone(terms));
}

static bool only_asks(Arena *arena, const QueryPart *part, const Terms *terms) {
    if (!stands_alone(terms)) return false;
    bool is_body = part->is_prose && !part->is_title;
    return str_among(terms->word, ASKING) || (is_body && str_among(str_lower(arena, terms->word), REPORTING));
}

static QueryTerm term_of(Arena *arena, const QueryPart *part, const Terms *terms) {
    QueryTerm term = {.term = terms->term,
                      .word = terms->word,
                      .weight = part->weight,
                      .only_asks = only_asks(arena, part, terms),
                      .is_compound = terms->compound,
                      .in_title = part->is_title,
                      .in_prose = part->is_prose};
    /* A run of Chinese is a phrase, and no word that a file must have. */
    bool is_phrase = terms->compound && words_are_unspaced(terms->word);
    term.written = !term.only_asks && !is_phrase;
    if (term.only_asks) term.weight *= WEIGHTS.asking;
    return term;
}

void query_terms_add(TermGatherer *gatherer, const QueryPart *part) {
    Str previous = S("");
    Term last = 0;
    for (Terms terms = terms_of(gatherer->stemmer, part->text); terms_next(&terms);) {
        if (!part->keeps_filler && says_nothing(&terms)) {
            previous = S("");
            continue;
        }
        QueryTerm term = term_of(gatherer->arena, part, &terms);
        add_term(gatherer, term);
        if (terms.compound) continue;
        if (last) add_pair(gatherer, last, term.term);
        last = term.term;

        if (!stands_alone(&terms) || !part->is_prose || ++gatherer->varied_words > VARIED_WORDS_MAX) continue;
        add_other_forms(gatherer, &term, previous, part->weight);
        previous = terms.word;
    }
}
