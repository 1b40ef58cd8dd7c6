#include "code/search/stages/words.h"

#include "code/search/weights.h"
#include "terms/bm25.h"

/* The size of all the corpora together. */
typedef struct {
    size_t files;
    size_t symbols;
    size_t terms;
} Totals;

typedef struct {
    QueryTerm term;
    size_t position; /* in the query */
    TermCounts counts;
    double rarity; /* among symbols */
} CountedTerm;

typedef VEC(CountedTerm) CountedTerms;

static Totals add_up_corpora(const Corpora *corpora) {
    Totals totals = {0};
    for (size_t i = 0; i < corpora->count; i++) {
        totals.files += corpora->items[i]->files.count;
        totals.symbols += corpora->items[i]->symbols;
        totals.terms += corpora->items[i]->terms;
    }
    return totals;
}

static CountedTerm count_term(const Corpora *corpora, Totals totals, const Query *query, size_t position) {
    CountedTerm counted = {query->terms.items[position], .position = position};
    TermCounts *pooled = &counted.counts;
    for (size_t i = 0; i < corpora->count; i++) {
        Corpus *corpus = corpora->items[i];
        TermCounts counts = corpus->kind->count_term(corpus, counted.term.term, counted.term.word);
        pooled->symbols += counts.symbols;
        pooled->files += counts.files;
        pooled->paths += counts.paths;
    }
    counted.rarity = bm25_rarity(MAX(pooled->symbols, 1), MAX(totals.symbols, pooled->symbols));
    return counted;
}

static double worth_of(const CountedTerm *counted) { return counted->term.weight * counted->rarity; }

static int most_telling_first(const void *left, const void *right) {
    const CountedTerm *a = left;
    const CountedTerm *b = right;
    if (worth_of(a) != worth_of(b)) return COMPARE(worth_of(b), worth_of(a));
    return COMPARE(a->position, b->position);
}

/* The words of the names that a request asks to add, and that no file has yet. */
static IntMap words_of_new_names(const Corpora *corpora, const Query *query) {
    IntMap words = {0};
    for (size_t i = 0; query->asks_to_add && i < query->names.count; i++) {
        Str name = query->names.items[i].name;
        if (corpora_count_files(corpora, clue_word(name))) continue;
        for (Terms terms = terms_of(corpora_stemmer(corpora), name); terms_next(&terms);)
            int_map_add(corpora->arena, &words, terms.term);
    }
    return words;
}

/* Returns the terms that some file has. Notes the others, and what the written ones are worth and weigh in all. */
static CountedTerms count_terms(const Corpora *corpora, Totals totals, const Query *query, WordScores *words,
                                double *written_weight) {
    CountedTerms known = {0};
    IntMap new_words = words_of_new_names(corpora, query);
    for (size_t i = 0; i < query->terms.count; i++) {
        CountedTerm counted = count_term(corpora, totals, query, i);
        bool is_known = counted.counts.files || counted.counts.paths;
        /* A word of a name that is yet to be made says less about where it goes than the rest of the request does. */
        bool is_new = int_map_find(&new_words, counted.term.term) != INT_MAP_NONE;
        if (is_new) counted.term.weight *= WEIGHTS.new_word;
        if (is_known) vec_push(corpora->arena, &known, counted);
        if (!counted.term.written) continue;

        if (!is_known) vec_push(corpora->arena, &words->unknown_words, counted.term.word);
        *written_weight += counted.term.weight;
        /* What is to be added cannot be expected to be there. */
        if (query->asks_to_add && (!is_known || is_new)) continue;
        words->written_worth += worth_of(&counted) * (is_known ? 1 : WEIGHTS.unknown_word);
    }
    return known;
}

static WeighedTerm weigh(const CountedTerm *counted, Totals totals, double written_weight) {
    const QueryTerm *term = &counted->term;
    /* A word in every path, such as the project's name, tells nothing. */
    double telling = bm25_rarity(counted->counts.paths, totals.files) / bm25_rarity(1, totals.files);
    double in_path = term->weight * telling / sqrt(MAX(written_weight, 1));
    return (WeighedTerm){.term = term->term,
                         .word = term->word,
                         .written = term->written,
                         .in_symbol = worth_of(counted),
                         .in_file = term->weight * bm25_rarity(counted->counts.files, totals.files),
                         .in_file_name = (float)in_path,
                         .in_folder_name = (float)(in_path * WEIGHTS.in_directory)};
}

static WeighedTerms constants_for(const Query *query, Totals totals) {
    double terms = (double)(totals.terms + 1);
    return (WeighedTerms){.in_name = 1 + (WEIGHTS.in_name - 1) * query->brevity,
                          .in_heading = WEIGHTS.in_heading,
                          .in_doc = WEIGHTS.in_doc,
                          .file_in_name = WEIGHTS.file_in_name,
                          .symbol_k = WEIGHTS.symbol_k,
                          .symbol_b = WEIGHTS.symbol_b,
                          .symbol_length = terms / (double)MAX(totals.symbols, 1),
                          .file_k = WEIGHTS.file_k,
                          .file_b = WEIGHTS.file_b,
                          .file_length = terms / (double)MAX(totals.files, 1)};
}

WordScores words_score(const Corpora *corpora, const Query *query) {
    Arena *arena = corpora->arena;
    Totals totals = add_up_corpora(corpora);
    WordScores words = {.rarest = bm25_rarity(1, MAX(totals.symbols, 1))};
    double written_weight = 0;
    CountedTerms known = count_terms(corpora, totals, query, &words, &written_weight);

    /* Of a long query's words only the most telling are scored: the rest cost time and add noise. */
    vec_sort(&known, most_telling_first);
    WeighedTerms *weighed = ARENA_NEW(arena, WeighedTerms, 1);
    *weighed = constants_for(query, totals);
    for (size_t i = 0; i < MIN(known.count, WEIGHED_TERMS_MAX); i++) {
        const CountedTerm *counted = &known.items[i];
        int_map_add(arena, &words.terms, counted->term.term);
        vec_push(arena, &words.worths, worth_of(counted));
        vec_push(arena, &weighed->list, weigh(counted, totals, written_weight));
    }

    words.by_corpus = ARENA_NEW(arena, Matches, corpora->count);
    for (size_t i = 0; i < corpora->count; i++) {
        Corpus *corpus = corpora->items[i];
        words.by_corpus[i] = corpus->kind->match_terms(corpus, weighed);
    }
    return words;
}

const SymbolMatch *words_of_symbols(const WordScores *words, Node node) {
    const Matches *matches = &words->by_corpus[node.corpus->number];
    return matches->symbols_of(matches->state, node.file);
}

SymbolMatch words_of_node(const WordScores *words, Node node) {
    const SymbolMatch *symbols = words_of_symbols(words, node);
    return symbols ? symbols[node.index] : (SymbolMatch){0};
}

double words_worth(const WordScores *words, Term term) {
    size_t number = int_map_find(&words->terms, term);
    return number < words->worths.count ? words->worths.items[number] : 0;
}
