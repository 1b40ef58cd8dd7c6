#include "code/search/query/query.h"

#include <math.h>

#include "code/search/query/noise.h"
#include "code/search/query/phrases.h"
#include "code/search/weights.h"
#include "terms/words.h"

enum { TITLE_BYTES_MAX = 200, KEYWORDS_MAX = 8 };

/* How a request for something new begins, after any word of courtesy. */
static const char ADDING[] = "add create implement introduce support expose";
/* What kind of thing is to be added says little of where. */
static const char KINDS_OF_ADDITION[] = "new column field flag option parameter argument property attribute method";
static const char COURTESY[] = "please can could would you i we want need like to let s should how do where";

/* The "add" of "please add a flag", or "". */
static Str adding_verb(Arena *arena, Str text) {
    Str rest = str_lower(arena, str_slice(text, 0, TITLE_BYTES_MAX));
    for (Str word; words_next_identifier(&rest, &word);) {
        if (str_among(word, COURTESY)) continue;
        return str_among(word, ADDING) && str_starts(rest, S(" ")) ? word : S("");
    }
    return S("");
}

static void read_form(Arena *arena, Query *query) {
    Str rest = query->text;
    query->is_short = rest.len <= TITLE_BYTES_MAX && str_find_char(rest, '\n') == STR_NONE;
    query->asks_to_add = adding_verb(arena, rest).len > 0;
    size_t words = 0;
    bool has_grammar = false;
    for (Str word; query->is_short && str_next(&rest, ' ', &word);) {
        words += word.len > 0;
        has_grammar |= words_is_filler(word);
    }
    query->is_keywords = words > 1 && words <= KEYWORDS_MAX && !has_grammar;
    query->is_places = words && words == query->locations.count;
}

/* A report's first line is its title, and counts more. "" when it has none. */
static Str title_of(Str text) {
    Str first = str_slice(text, 0, str_find_char(text, '\n'));
    bool is_title = first.len < text.len && first.len <= TITLE_BYTES_MAX;
    return is_title ? first : S("");
}

static QueryTerms read_terms(Arena *arena, Stemmer *stemmer, Str text, Str clean) {
    TermGatherer gatherer = {.arena = arena, .stemmer = stemmer};
    query_terms_add(&gatherer, title_of(clean), WEIGHTS.title, WITHOUT_FILLER);
    query_terms_add(&gatherer, clean, 1, WITHOUT_FILLER);
    /* A query of nothing but filler is looked for as it is. */
    if (!gatherer.terms.count) query_terms_add(&gatherer, text, 1, WITH_FILLER);
    return gatherer.terms;
}

static Names read_names(Arena *arena, Str whole_name, Str clean) {
    NameGatherer gatherer = {.arena = arena};
    Str title = title_of(clean);
    if (whole_name.len) names_add(&gatherer, whole_name, 1);
    names_add_from(&gatherer, title, 1);
    names_add_from(&gatherer, clean, title.len ? WEIGHTS.name_in_body : 1);
    return gatherer.names;
}

static void damp_repeats(QueryTerms *terms) {
    for (size_t i = 0; i < terms->count; i++) {
        QueryTerm *term = &terms->items[i];
        if (term->weight > 1) term->weight = 1 + WEIGHTS.repeats * log(term->weight);
    }
}

/* In "add a column for the locale", only the locale says where to look. */
static void weaken_words_of_adding(Query *query, Term verb) {
    for (size_t i = 0; i < query->terms.count; i++) {
        QueryTerm *term = &query->terms.items[i];
        if (str_among(term->word, KINDS_OF_ADDITION)) term->weight *= WEIGHTS.asking;
        /* Among keywords, as in "create user", the verb is as likely a part of a name. */
        if (term->term == verb && !query->is_keywords) {
            term->written = false;
            term->weight *= WEIGHTS.asking;
        }
    }
}

static void read_topic(Query *query, Term test) {
    size_t written = 0;
    bool says_test = false;
    for (size_t i = 0; i < query->terms.count; i++) {
        const QueryTerm *term = &query->terms.items[i];
        written += term->written;
        says_test |= term->written && term->term == test;
    }
    /* A long report says "test" whatever it is about. */
    query->about_tests = says_test && query->text.len <= TITLE_BYTES_MAX;
    query->brevity = MIN(1, WEIGHTS.question_words / (double)MAX(written, 1));
}

Query query_read(Arena *arena, Stemmer *stemmer, Str text) {
    text = str_trim(noise_without_colour(arena, text));
    Str whole_name = name_if_whole(text);
    Query query = {.text = text, .locations = locations_read(arena, text), .is_name = whole_name.len > 0};
    read_form(arena, &query);

    /* An address that is typed, and not part of a pasted report, is what is being looked for. */
    Str clean = noise_blanked(arena, text, query.is_short);
    query.terms = read_terms(arena, stemmer, text, clean);
    query.names = read_names(arena, whole_name, clean);
    query.phrases = phrases_of(arena, clean);

    damp_repeats(&query.terms);
    if (query.asks_to_add) weaken_words_of_adding(&query, stemmer_term(stemmer, adding_verb(arena, text)));
    read_topic(&query, stemmer_term(stemmer, S("test")));
    return query;
}
