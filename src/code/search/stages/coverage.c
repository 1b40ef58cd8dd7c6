#include "code/search/stages/coverage.h"

#include <math.h>

static void add_to_symbol(const WordScores *words, const Occurrence *found, SymbolWords *symbol) {
    float score = found->strength * (float)words->terms.items[found->term].worth;
    symbol->score += score;
    if (term_set_has(words->in_title, found->term)) symbol->title_score += score;
    if (term_set_has(words->in_prose, found->term)) symbol->prose_score += score;
    term_set_add_if(&symbol->anywhere, found->term, true);
    term_set_add_if(&symbol->in_head, found->term, found->in_name || found->in_heading);
    term_set_add_if(&symbol->in_doc, found->term, found->in_doc);
}

/* One term in all of a file. */
typedef struct {
    size_t term;
    size_t count;
    size_t symbols;
    bool in_a_name;
} TermTotal;

static void add_to_file(const WordScores *words, const FileRow *row, const TermTotal *total, FileWords *file) {
    const ScoredTerm *term = &words->terms.items[total->term];
    term_set_add_if(&file->anywhere, total->term, true);
    term_set_add_if(&file->in_names, total->term, total->in_a_name);
    file->mass += term->file_worth * log(1 + (double)total->count);
    file->owned += term->worth * (double)total->symbols / (double)MAX(term->symbols, 1);
    /* Two more, so that a tiny file is not taken to be all about one word. */
    if (term_set_has(words->in_title, total->term))
        file->title_spread += term->worth * (double)total->symbols / (file_symbols(row) + 2);
}

static void clear_symbols(Arena *arena, CoverageRoom *room, size_t count) {
    if (count > room->room) {
        room->room = 2 * count;
        room->symbols = ARENA_NEW(arena, SymbolWords, room->room);
    }
    memset(room->symbols, 0, count * sizeof *room->symbols);
}

FileWords coverage_of_file(const WordScores *words, Node file, CoverageRoom *room) {
    const Matches *matches = &words->by_corpus[file.corpus->number];
    const FileRow *row = corpus_file(file.corpus, file.file);
    matches->list_occurrences(matches->state, file.file, &room->occurrences);
    clear_symbols(file.corpus->arena, room, file_symbols(row));

    FileWords result = {0};
    for (size_t i = 0; i < room->occurrences.count;) {
        TermTotal total = {.term = room->occurrences.items[i].term};
        for (; i < room->occurrences.count && room->occurrences.items[i].term == total.term; i++) {
            const Occurrence *found = &room->occurrences.items[i];
            add_to_symbol(words, found, &room->symbols[found->symbol]);
            total.count += found->count;
            total.symbols++;
            total.in_a_name |= found->in_name;
        }
        add_to_file(words, row, &total, &result);
    }
    return result;
}

NameWords coverage_of_name(const WordScores *words, Stemmer *stemmer, Str name) {
    NameWords result = {0};
    size_t parts = 0;
    double found = 0;
    double found_in_title = 0;
    for (Terms terms = terms_of(stemmer, name); terms_next(&terms);) {
        parts += !terms.compound;
        size_t number = int_map_find(&words->term_numbers, terms.term);
        if (number == INT_MAP_NONE) continue;
        term_set_add_if(&result.terms, number, true);
        /* A word that was only made from the query's is a part of a match. */
        double match = term_set_has(words->written, number) ? 1 : MIN(words->terms.items[number].weight, 1);
        double title_match = term_set_has(words->in_title, number) ? match : 0;
        /* Its words side by side in the query are as good as the whole name. */
        if (terms.compound) {
            found = (double)parts;
            if (title_match > 0) found_in_title = (double)parts;
        } else {
            found += match;
            found_in_title += title_match;
        }
    }
    result.share = (float)(found / (double)MAX(parts, 1));
    result.title_share = (float)(found_in_title / (double)MAX(parts, 1));
    return result;
}
