#include "code/search/query/query.h"

#include <math.h>

#include "base/hash/map.h"
#include "code/parse/expression.h"
#include "code/search/weights.h"
#include "terms/words.h"

/* Past these, more of the same adds nothing. Locations are read from the whole text. */
enum { TERMS_MAX = 1000, NAMES_MAX = 100, PHRASES_MAX = 20000, JOINED_WORDS_MAX = 40, TITLE_BYTES_MAX = 200 };
enum { KEYWORDS_MAX = 8 };

/* Words that say how the question is asked, not what it is about. */
static const char ASKING[] =
    "call calls called caller callers implement implements implemented implementation code work works "
    "defined definition find show used use uses using happen happens break breaks change logic function";

/* How a request for something new begins, after any word of courtesy. */
static const char ADDING[] = "add create implement introduce support expose";
/* What kind of thing is to be added says little of where. */
static const char KINDS_OF_ADDITION[] = "new column field flag option parameter argument property attribute method";
static const char COURTESY[] = "please can could would you i we want need like to let s should how do where";

/* What runtimes print round every error. */
static const char *const BOILERPLATE[] = {
    "Traceback (most recent call last)", "During handling of the above exception, another exception occurred",
    "The above exception was the direct cause of the following exception", "Exception in thread"};

typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    Query *query;
    IntMap term_numbers;
    Map name_numbers;
} Reading;

static void add_term(Reading *reading, Term term, Str word, double weight, bool written) {
    Query *query = reading->query;
    if (query->terms.count >= TERMS_MAX && int_map_find(&reading->term_numbers, term) == INT_MAP_NONE) return;
    size_t number = int_map_number(reading->arena, &reading->term_numbers, term);
    if (number == query->terms.count) vec_push(reading->arena, &query->terms, (QueryTerm){.term = term, .word = word});
    query->terms.items[number].weight += weight;
    query->terms.items[number].written |= written;
}

/* Programmers shorten words: "config", "auth", "init". Whether a shortening is in use is for the index to say. */
static void add_shortenings(Reading *reading, Str word, Term whole) {
    for (size_t len = WEIGHTS.shortening_min; len <= WEIGHTS.shortening_max && len + 2 < word.len; len++) {
        Str start = str_slice(word, 0, len);
        Term term = stemmer_term(reading->stemmer, start);
        if (term != whole && !words_is_filler(start)) add_term(reading, term, start, WEIGHTS.shortening, false);
    }
}

static void add_words(Reading *reading, Str text, double weight, bool keep_filler) {
    Str previous = S("");
    size_t count = 0;
    for (Terms terms = terms_of(reading->stemmer, text); terms_next(&terms);) {
        bool whole = terms.word.len == terms.identifier.len;
        if (!keep_filler &&
            (words_is_filler(terms.word) || (whole && ascii_is_digit(terms.word.data[0]) && terms.word.len < 3))) {
            previous = S("");
            continue;
        }
        bool asking = whole && str_among(terms.word, ASKING);
        add_term(reading, terms.term, terms.word, asking ? weight * WEIGHTS.asking : weight, !asking);
        if (!whole || terms.compound || ++count > JOINED_WORDS_MAX) continue;
        add_shortenings(reading, terms.word, terms.term);
        if (previous.len) {
            Str joined = str_format(reading->arena, "%.*s%.*s", STR_ARG(previous), STR_ARG(terms.word));
            add_term(reading, stemmer_term(reading->stemmer, joined), joined, weight * WEIGHTS.joined_words, false);
        }
        previous = terms.word;
    }
}

static size_t separator_length(Str text) {
    if (str_starts(text, S("::")) || str_starts(text, S("->"))) return 2;
    return str_starts(text, S(".")) || str_starts(text, S("#"));
}

/* The names joined by separators at the start of `text`. */
static Str leading_chain(Str text) {
    size_t end = 0;
    for (size_t at = 0; at < text.len && is_name_byte(text.data[at]);
         at = end + separator_length(str_skip(text, end))) {
        for (end = at; end < text.len && is_name_byte(text.data[end]);) end++;
    }
    return str_slice(text, 0, end);
}

Name query_split_name(Arena *arena, Str text) {
    text = str_trim(text);
    if (str_ends(text, S("()"))) text.len -= 2;
    Buf dotted = {0};
    size_t whole = text.len;
    while (text.len) {
        /* Go prints a method as (*Type).name. */
        if (strchr("(*)", text.data[0]) && dotted.len + 1 < whole) {
            text = str_skip(text, 1);
            continue;
        }
        size_t separator = MAX(separator_length(text), (size_t)str_starts(text, S(":")));
        bool between = separator && dotted.len && buf_str(&dotted).data[dotted.len - 1] != '.';
        buf_add_char(&dotted, (char)(between ? '.' : text.data[0]));
        text = str_skip(text, between ? separator : 1);
    }
    Str all = buf_finish(&dotted, arena);
    size_t dot = str_find_last(all, '.');
    return dot == STR_NONE ? (Name){S(""), all, 1} : (Name){str_slice(all, 0, dot), str_skip(all, dot + 1), 1};
}

static double name_strength(Str before, Str chain, Str after) {
    Str rest = chain;
    Str part;
    size_t parts = 0;
    while (words_next_part(&rest, &part)) parts++;
    bool marked = str_ends(before, S("`")) || str_starts(after, S("(")) || str_find_char(chain, '_') != STR_NONE;
    if (ascii_is_digit(chain.data[0]) || chain.len < 2) return 0;
    if (marked || parts > 1 || expression_last_name(chain).len < chain.len) return WEIGHTS.name_in_prose;
    return ascii_is_upper(chain.data[0]) && !words_is_filler(chain) ? WEIGHTS.capitalised_word : 0;
}

static void add_name(Reading *reading, Str chain, double strength) {
    Query *query = reading->query;
    if (strength <= 0) return;
    if (query->names.count >= NAMES_MAX && !map_find(&reading->name_numbers, chain)) {
        /* A late name still counts, in place of the faintest. */
        Name *faintest = query->names.items;
        for (size_t i = 1; i < query->names.count; i++) {
            if (query->names.items[i].strength <= faintest->strength) faintest = &query->names.items[i];
        }
        if (faintest->strength > strength) return;
        *faintest = query_split_name(reading->arena, chain);
        faintest->strength = strength;
    } else if (map_add(reading->arena, &reading->name_numbers, chain, query->names.count)) {
        vec_push(reading->arena, &query->names, query_split_name(reading->arena, chain));
        vec_last(&query->names)->strength = strength;
    }
}

static void add_names(Reading *reading, Str text, double scale) {
    for (size_t at = 0; at < text.len; at++) {
        Str chain = leading_chain(str_skip(text, at));
        if (!chain.len) continue;
        add_name(reading, chain, scale * name_strength(str_slice(text, 0, at), chain, str_skip(text, at + chain.len)));
        at += chain.len;
    }
}

bool phrases_next(Phrases *phrases, uint64_t *key) {
    for (Str word; words_next_identifier(&phrases->rest, &word);) {
        phrases->words[0] = phrases->words[1];
        phrases->words[1] = phrases->words[2];
        phrases->words[2] = hash64(word);
        if (++phrases->count < COUNT_OF(phrases->words)) continue;
        *key = hash64((Str){(const char *)phrases->words, sizeof phrases->words});
        return true;
    }
    return false;
}

/* From the end, where a traceback has its message. */
static void add_phrases(Arena *arena, Query *query, Str text) {
    while (text.len && query->phrases.count < PHRASES_MAX) {
        size_t newline = str_find_last(text, '\n');
        Phrases phrases = {.rest = newline == STR_NONE ? text : str_skip(text, newline + 1)};
        text.len = newline == STR_NONE ? 0 : newline;
        for (uint64_t key; query->phrases.count < PHRASES_MAX && phrases_next(&phrases, &key);)
            int_map_add(arena, &query->phrases, key);
    }
}

/* A copy without boilerplate, web addresses and another machine's directories, whose words would only mislead. An
 * address that is typed, and not part of a pasted report, is what is being looked for. */
static Str without_noise(Arena *arena, Str text, bool keeps_addresses) {
    char *copy = memcpy(arena_bytes(arena, text.len), text.data, text.len);
    for (size_t i = 0; i < COUNT_OF(BOILERPLATE); i++) {
        Str phrase = str_from(BOILERPLATE[i]);
        for (size_t at = 0, found; (found = str_find(str_skip(text, at), phrase)) != STR_NONE; at += found + phrase.len)
            memset(copy + at + found, ' ', phrase.len);
    }
    for (size_t at = 0; at < text.len; at++) {
        size_t end = at;
        while (end < text.len && !ascii_is_space(text.data[end])) end++;
        Str word = str_slice(text, at, end);
        size_t start = 0;
        while (start < word.len && strchr("\"'(<", word.data[start])) start++;
        Str bare = str_skip(word, start);
        size_t last_slash = str_find_last(word, str_contains(word, S(":\\")) ? '\\' : '/');
        bool absolute = (str_starts(bare, S("/")) && str_find_char(str_skip(word, last_slash), '.') != STR_NONE) ||
                        str_contains(word, S(":\\"));
        size_t scheme = str_find(word, S("://"));
        if (scheme != STR_NONE) memset(copy + at, ' ', keeps_addresses ? scheme : word.len);
        if (absolute) memset(copy + at, ' ', last_slash);
        at = end;
    }
    return (Str){copy, text.len};
}

/* Output that was piped from a program may still have its colour codes. */
static Str without_colour(Arena *arena, Str text) {
    Buf out = {0};
    for (size_t at; (at = str_find(text, S("\033["))) != STR_NONE;) {
        buf_add(&out, str_slice(text, 0, at));
        for (at += 2; at < text.len && (ascii_is_digit(text.data[at]) || text.data[at] == ';');) at++;
        text = str_skip(text, at + 1);
    }
    buf_add(&out, text);
    return buf_finish(&out, arena);
}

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

Query query_read(Arena *arena, Stemmer *stemmer, Str text) {
    text = str_trim(without_colour(arena, text));
    Query query = {.text = text, .locations = locations_read(arena, text)};
    Reading reading = {.arena = arena, .stemmer = stemmer, .query = &query};
    Str bare = str_starts(text, S("`")) && str_ends(text, S("`")) ? str_slice(text, 1, text.len - 1) : text;
    if (str_ends(bare, S("()"))) bare.len -= 2;
    query.is_name = bare.len && leading_chain(bare).len == bare.len;
    if (query.is_name) add_name(&reading, bare, 1);
    read_form(arena, &query);

    /* A report's first line is its title. */
    Str clean = without_noise(arena, text, query.is_short);
    Str title = str_slice(clean, 0, str_find_char(clean, '\n'));
    bool titled = title.len < clean.len && title.len <= TITLE_BYTES_MAX;
    if (titled) add_words(&reading, title, WEIGHTS.title, false);
    if (titled) add_names(&reading, title, 1);
    add_words(&reading, clean, 1, false);
    if (!query.terms.count) add_words(&reading, text, 1, true);
    add_names(&reading, clean, titled ? WEIGHTS.name_in_body : 1);
    add_phrases(arena, &query, clean);

    size_t written = 0;
    Term verb = stemmer_term(stemmer, adding_verb(arena, text));
    Term test = stemmer_term(stemmer, S("test"));
    for (size_t i = 0; i < query.terms.count; i++) {
        QueryTerm *term = &query.terms.items[i];
        if (term->weight > 1) term->weight = 1 + WEIGHTS.repeats * log(term->weight);
        if (query.asks_to_add && str_among(term->word, KINDS_OF_ADDITION)) term->weight *= WEIGHTS.asking;
        /* Among keywords, as in "create user", the verb is as likely a part of a name. */
        if (query.asks_to_add && !query.is_keywords && term->term == verb) {
            term->written = false;
            term->weight *= WEIGHTS.asking;
        }
        written += term->written;
        query.about_tests |= term->term == test && term->written && text.len <= TITLE_BYTES_MAX;
    }
    query.brevity = MIN(1, WEIGHTS.question_words / (double)MAX(written, 1));
    return query;
}
