#include "code/search/query/query.h"

#include <math.h>

#include "code/search/query/noise.h"
#include "code/search/query/phrases.h"
#include "code/search/query/report.h"
#include "code/search/weights.h"
#include "terms/words.h"

enum { TITLE_BYTES_MAX = 200, KEYWORDS_MAX = 8, QUESTION_WORDS_MAX = 15, NARRATION_FILLER_MIN = 12 };

/* How a request for something new begins, after any word of courtesy. */
static const char ADDING[] = "add create implement introduce support expose";
/* What kind of thing is to be added says little of where. */
static const char KINDS_OF_ADDITION[] = "new column field flag option parameter argument property attribute method";
static const char DOCUMENTS[] = "doc docs documentation readme guide manual tutorial changelog";
static const char TESTS[] = "test tests spec specs";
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

static void read_terms(Arena *arena, Stemmer *stemmer, const Report *report, Query *query) {
    TermGatherer gatherer = {.arena = arena, .stemmer = stemmer};
    bool is_all_title = !report->title.len;
    query_terms_add(&gatherer, &(QueryPart){report->title, WEIGHTS.title, .is_title = true, .is_prose = true});
    query_terms_add(&gatherer, &(QueryPart){report->prose, 1, .is_title = is_all_title, .is_prose = true});
    query_terms_add(&gatherer, &(QueryPart){report->code, WEIGHTS.in_code, .is_title = is_all_title});
    /* A query of nothing but filler is looked for as it is. */
    if (!gatherer.terms.count)
        query_terms_add(&gatherer, &(QueryPart){query->text, 1, .is_title = true, .keeps_filler = true});
    /* Likewise, in "who calls find" the words of asking are all that there is. */
    bool has_written = false;
    for (size_t i = 0; i < gatherer.terms.count; i++) has_written |= gatherer.terms.items[i].written;
    for (size_t i = 0; !has_written && i < gatherer.terms.count; i++) {
        QueryTerm *term = &gatherer.terms.items[i];
        term->written = term->only_asks;
    }
    query->terms = gatherer.terms;
    query->pairs = gatherer.pairs;
}

static Names read_names(Arena *arena, Str whole_name, const Report *report) {
    NameGatherer gatherer = {.arena = arena};
    double in_body = report->title.len ? WEIGHTS.name_in_body : 1;
    if (whole_name.len) names_add(&gatherer, whole_name, 1);
    names_add_from(&gatherer, report->title, 1);
    names_add_from(&gatherer, report->prose, in_body);
    size_t in_prose = gatherer.names.count;
    names_add_from(&gatherer, report->code, in_body);
    for (size_t i = 0; i < in_prose; i++) gatherer.names.items[i].in_prose = true;
    return gatherer.names;
}

static void damp_repeats(QueryTerms *terms) {
    for (size_t i = 0; i < terms->count; i++) {
        QueryTerm *term = &terms->items[i];
        if (term->weight > 1) term->weight = 1 + log(term->weight);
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

static size_t count_filler(Str text) {
    size_t count = 0;
    for (Str word; words_next_identifier(&text, &word);) count += words_is_filler(word);
    return count;
}

/* "tests for the parser" and "parser specs", but not "how test files are collected". */
static bool asks_for_tests(Arena *arena, Str text) {
    Str rest = str_lower(arena, text);
    Str previous = S("");
    for (Str word; words_next_identifier(&rest, &word); previous = word) {
        if (str_among(previous, TESTS) && str_among(word, "for of that covering")) return true;
    }
    return str_among(previous, TESTS) || str_is(previous, "tested");
}

static void read_topic(Arena *arena, Query *query, Term test) {
    size_t written = 0;
    bool says_test = false;
    for (size_t i = 0; i < query->terms.count; i++) {
        const QueryTerm *term = &query->terms.items[i];
        written += term->written;
        says_test |= term->written && term->term == test;
        query->about_documents |= term->written && term->in_title && str_among(str_lower(arena, term->word), DOCUMENTS);
    }
    /* A long report says "test" whatever it is about. */
    query->asks_for_tests = query->is_short && asks_for_tests(arena, query->text);
    query->about_tests = query->asks_for_tests || (says_test && query->text.len <= TITLE_BYTES_MAX);
    query->is_long = !query->is_short && written > QUESTION_WORDS_MAX;
    query->brevity = MIN(1, WEIGHTS.question_words / (double)MAX(written, 1));
}

Query query_read(Arena *arena, Stemmer *stemmer, Str text) {
    text = str_trim(noise_without_colour(arena, text));
    Str whole_name = name_if_whole(text);
    Query query = {.text = text, .locations = locations_read(arena, text), .is_name = whole_name.len > 0};
    read_form(arena, &query);

    /* An address that is typed, and not part of a pasted report, is what is being looked for. */
    Str clean = noise_blanked(arena, text, query.is_short);
    Report report = report_read(arena, clean);
    read_terms(arena, stemmer, &report, &query);
    query.names = read_names(arena, whole_name, &report);
    query.is_narrated = report.title.len && count_filler(report.prose) >= NARRATION_FILLER_MIN;
    query.phrases = phrases_of(arena, clean);

    damp_repeats(&query.terms);
    if (query.asks_to_add) weaken_words_of_adding(&query, stemmer_term(stemmer, adding_verb(arena, text)));
    read_topic(arena, &query, stemmer_term(stemmer, S("test")));
    return query;
}
