#include "code/search/stages/features.h"

#include <math.h>

#include "base/text/path.h"
#include "code/parse/titles.h"
#include "code/search/priors.h"

enum { LONG_DOC_BYTES = 300 };

/* A sum may count terms that were not written, and so pass the whole. It must not run away when that is tiny. */
#define SUM_MAX 2.0

static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/* A sum over the query's terms, over the worth of all its words; or of its title's. */
static double of_query(const Measured *it, double sum) { return MIN(ratio(sum, it->words->written_worth), SUM_MAX); }

static double of_title(const Measured *it, double sum) { return MIN(ratio(sum, it->words->title_worth), SUM_MAX); }

static double share(const Measured *it, TermSet set) { return of_query(it, words_written_worth(it->words, set)); }

static double title_share(const Measured *it, TermSet set) {
    return of_title(it, words_written_worth(it->words, terms_in_both(set, it->words->in_title)));
}

/* Of the pairs of words that follow each other in the query. */
static double pairs_share(const Measured *it, TermSet set) {
    double worth = 0;
    for (size_t i = 0; i < it->words->pairs.count; i++) {
        const ScoredPair *pair = &it->words->pairs.items[i];
        if (term_set_has(set, pair->first) && term_set_has(set, pair->second)) worth += pair->worth;
    }
    return ratio(worth, it->words->pairs_worth);
}

/* The query. These say only whether anything answers it. */

static double query_words(const Measured *it) { return log1p((double)it->words->terms.count); }

static double query_is_name(const Measured *it) { return it->query->is_name; }

static double query_unknown(const Measured *it) { return of_query(it, it->words->unknown_worth); }

static double query_unknown_words(const Measured *it) {
    return it->query->asks_to_add ? 0 : log1p((double)it->words->unknown_words.count);
}

static double corpus_files(const Measured *it) { return log1p((double)it->words->files); }

/* The file's text. */

static double file_words(const Measured *it) { return of_query(it, words_of_file(it->words, it->file->node)->score); }

static double file_mass(const Measured *it) { return of_query(it, it->file->words.mass); }

static double file_owns_words(const Measured *it) { return of_query(it, it->file->words.owned); }

static double file_title_spread(const Measured *it) { return of_title(it, it->file->words.title_spread); }

static double file_covers(const Measured *it) { return share(it, it->file->words.anywhere); }

static double file_identifiers(const Measured *it) {
    return title_share(it, terms_in_both(it->file->words.anywhere, it->words->compound));
}

static double title_in_names(const Measured *it) { return title_share(it, it->file->words.in_names); }

static double file_length(const Measured *it) {
    return log1p(corpus_file(it->file->node.corpus, it->file->node.file)->terms);
}

/* More goes wrong where more is done. */
static double file_calls(const Measured *it) { return log1p((double)node_outline(it->file->node)->refs.count); }

/* Its path. */

static double path_words(const Measured *it) { return words_of_file(it->words, it->file->node)->path; }

static double file_name_covered(const Measured *it) { return it->file->name.share; }

static double file_name_worth(const Measured *it) {
    TermSet in_prose = terms_in_both(it->file->name.terms, it->words->in_prose);
    return of_query(it, words_worth_of_set(it->words, in_prose)) * it->file->name.share;
}

/* A query's subject tends to come first. */
static double file_name_early(const Measured *it) {
    double earliest = 0;
    TermSet written = terms_in_both(it->file->name.terms, it->words->written);
    for (size_t term; term_set_next(&written, &term);)
        earliest = MAX(earliest, 1 / (1 + (double)it->words->terms.items[term].position));
    return earliest * it->file->name.share;
}

static double folder_words(const Measured *it) {
    return share(it, terms_without(it->file->folders.terms, it->file->name.terms));
}

static double folder_title_words(const Measured *it) {
    return title_share(it, terms_without(it->file->folders.terms, it->file->name.terms));
}

static double file_depth(const Measured *it) { return log1p((double)str_count(node_path(it->file->node), '/')); }

/* Such as __init__.py, which goes by its folder. */
static double file_is_index(const Measured *it) {
    Str path = node_path(it->file->node);
    return title_of_file(path).data != path_name(path).data;
}

static double file_named(const Measured *it) { return it->file->evidence.is_named + it->file->evidence.is_named_fully; }

/* 1 when a dotted name has the module's title, and 2 when its package comes just before. */
static double fit_to_module(const Name *name, Str package, Str title) {
    double best = 0;
    Str previous = S("");
    Str rest = name->qualifier;
    for (Str part; rest.len && str_next(&rest, '.', &part); previous = part) {
        if (str_equal(part, title)) best = MAX(best, 1 + (package.len && str_equal(previous, package)));
    }
    if (str_equal(name->name, title)) best = MAX(best, 1 + (package.len && str_equal(previous, package)));
    return best;
}

static double module_named(const Measured *it) {
    Str path = node_path(it->file->node);
    Str title = title_of_file(path);
    Str package = path_name(path_parent(str_slice(path, 0, (size_t)(title.data - path.data) + title.len)));
    double best = 0;
    for (size_t i = 0; i < it->query->names.count; i++) {
        const Name *name = &it->query->names.items[i];
        best = MAX(best, name->strength * fit_to_module(name, package, title));
    }
    return best;
}

/* What it is. Each is 0 for a product's plain code. */

static bool has_trait(const Measured *it, Traits trait) { return it->file->traits & trait; }

static double marked_down(const Measured *it) { return -log(it->file->prior); }

static double is_no_code(const Measured *it) { return !has_trait(it, TRAIT_CODE); }

static double is_test(const Measured *it) { return has_trait(it, TRAIT_TEST) && !it->query->about_tests; }

static double is_wanted_test(const Measured *it) { return has_trait(it, TRAIT_TEST) && it->query->asks_for_tests; }

static double is_document(const Measured *it) { return has_trait(it, TRAIT_DOCUMENT) && !it->query->about_documents; }

static double is_wanted_document(const Measured *it) {
    return has_trait(it, TRAIT_DOCUMENT) && it->query->about_documents;
}

static double is_example(const Measured *it) { return has_trait(it, TRAIT_EXAMPLE); }

static double is_paperwork(const Measured *it) { return has_trait(it, TRAIT_PAPERWORK); }

static double is_vendored(const Measured *it) { return has_trait(it, TRAIT_VENDORED); }

static double is_generated(const Measured *it) { return has_trait(it, TRAIT_GENERATED); }

static double is_header(const Measured *it) { return has_trait(it, TRAIT_HEADER); }

static double is_tooling(const Measured *it) { return has_trait(it, TRAIT_TOOLING); }

/* Its ties to other files, and its past. */

static double imported_by_leaders(const Measured *it) { return log1p(it->file->ties.imported_by_leaders); }

static double imported_by_tests(const Measured *it) { return log1p(it->file->ties.imported_by_tests); }

static double tested_by_name(const Measured *it) { return log1p(it->file->ties.tested_by_name); }

static double similar_commits(const Measured *it) { return log1p(it->file->past.like_query); }

static double changed_with_tests(const Measured *it) { return log1p(it->file->past.with_tests); }

static double title_in_commits(const Measured *it) { return of_title(it, it->file->past.title_words); }

static double owns_commits(const Measured *it) { return of_title(it, it->file->past.title_owned); }

/* A symbol's text. */

static const Symbol *symbol_of(const Measured *it) { return node_symbol(it->hit->node); }

static double is_callable(const Measured *it) { return symbol_is_callable(symbol_of(it)->kind); }

static double is_type(const Measured *it) {
    return symbol_is_type(symbol_of(it)->kind) || symbol_of(it)->kind == SYMBOL_MODULE;
}

static double is_loose_lines(const Measured *it) {
    return has_trait(it, TRAIT_CODE) && (!it->hit->node.index || symbol_is_passage(symbol_of(it)->kind));
}

static double is_declaration(const Measured *it) {
    return symbol_of(it)->flags & SYMBOL_DECLARATION || symbol_of(it)->kind == SYMBOL_IMPL;
}

static double is_in_test(const Measured *it) {
    return !it->query->about_tests && prior_is_in_test_symbol(it->hit->node);
}

static double symbol_length(const Measured *it) { return log1p(symbol_of(it)->end_line - symbol_of(it)->start_line); }

static double symbol_words(const Measured *it) { return of_query(it, it->hit->words.score); }

static double function_words(const Measured *it) { return is_callable(it) * of_query(it, it->hit->words.prose_score); }

static double function_title_words(const Measured *it) {
    return is_callable(it) * of_title(it, it->hit->words.title_score);
}

static double symbol_covers(const Measured *it) { return share(it, it->hit->words.anywhere); }

static double code_covers(const Measured *it) {
    TermSet outside_doc = terms_without(it->hit->words.anywhere, it->hit->words.in_doc);
    return share(it, terms_in_both(outside_doc, it->words->in_prose));
}

static double code_covers_title(const Measured *it) {
    return is_callable(it) * title_share(it, terms_without(it->hit->words.anywhere, it->hit->words.in_doc));
}

/* A long doc marks what people call, and so name in a report. The work is done elsewhere. */
static double worker_words(const Measured *it) {
    Span doc = symbol_of(it)->doc;
    return doc.end - doc.start < LONG_DOC_BYTES ? function_words(it) : 0;
}

static double symbol_identifiers(const Measured *it) {
    return share(it, terms_in_both(it->hit->words.anywhere, terms_in_both(it->words->in_prose, it->words->compound)));
}

static double doc_covers(const Measured *it) { return share(it, it->hit->words.in_doc); }

/* The parts of a question may be shared between a symbol and its file's path. */
static double covers_with_path(const Measured *it) {
    TermSet in_path = terms_in_either(it->file->name.terms, it->file->folders.terms);
    return title_share(it, terms_in_either(it->hit->words.anywhere, in_path));
}

static double symbol_pairs(const Measured *it) { return pairs_share(it, it->hit->words.anywhere); }

static double rarest_word(const Measured *it) {
    TermSet written = terms_in_both(it->hit->words.anywhere, it->words->written);
    size_t first;
    return term_set_next(&written, &first) ? it->words->terms.items[first].worth / it->words->rarest : 0;
}

static double quoted(const Measured *it) { return it->hit->evidence.quoted; }

/* An error message that is pasted alone. */
static double mostly_quoted(const Measured *it) {
    const Evidence *evidence = &it->hit->evidence;
    return evidence->shared_phrases > 1 ? is_callable(it) * evidence->share_quoted : 0;
}

static double shared_phrases(const Measured *it) { return log1p((double)it->hit->evidence.shared_phrases); }

/* Its name. */

static double head_covers(const Measured *it) { return title_share(it, it->hit->words.in_head); }

static double name_covered(const Measured *it) { return it->hit->name.share; }

static double name_worth(const Measured *it) {
    return of_query(it, words_worth_of_set(it->words, it->hit->name.terms)) * it->hit->name.share;
}

static double name_pairs(const Measured *it) {
    return pairs_share(it, terms_in_either(it->hit->name.terms, it->file->name.terms));
}

static double type_in_title(const Measured *it) {
    if (!symbol_has_members(symbol_of(it)->kind)) return 0;
    return title_share(it, it->hit->name.terms) * it->hit->name.title_share;
}

/* Only a heading that is nearly all of the query, and all in it, says that a document is meant. */
static double heading_asked_for(const Measured *it) {
    if (symbol_of(it)->kind != SYMBOL_SECTION) return 0;
    return pow(it->hit->name.share * share(it, it->hit->words.anywhere), 2) * share(it, it->hit->name.terms);
}

static double named(const Measured *it) { return it->hit->evidence.named; }

static double function_named(const Measured *it) { return is_callable(it) * it->hit->evidence.named_in_prose; }

/* Of two namesakes, the longer is likelier to do the work. */
static double named_at_length(const Measured *it) { return it->hit->evidence.named * symbol_length(it); }

static double frame(const Measured *it) { return it->hit->evidence.frame ? 1 / (double)it->hit->evidence.frame : 0; }

static double called_by_leaders(const Measured *it) { return log1p(it->hit->evidence.called_by_leaders); }

#define ROW(function, ...) \
    { #function, function, __VA_ARGS__ }

/* A new one goes at the end, since the fitted weights are in this order. */
const Feature FEATURES[] = {
    ROW(query_words, OF_QUERY, PART_WORDS, EITHER_WAY, ABSOLUTE),
    ROW(query_is_name, OF_QUERY, PART_WORDS, EITHER_WAY, ABSOLUTE),
    ROW(query_unknown, OF_QUERY, PART_WORDS, LOWERS, ABSOLUTE),
    ROW(query_unknown_words, OF_QUERY, PART_WORDS, LOWERS, ABSOLUTE),
    ROW(corpus_files, OF_QUERY, PART_WORDS, EITHER_WAY, ABSOLUTE),
    ROW(file_words, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(file_mass, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(file_owns_words, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(file_title_spread, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(file_covers, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(file_identifiers, OF_FILE, PART_FILE, RAISES, RELATIVE_TOO),
    ROW(title_in_names, OF_FILE, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(file_length, OF_FILE, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(file_calls, OF_FILE, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(path_words, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(file_name_covered, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(file_name_worth, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(file_name_early, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(folder_words, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(folder_title_words, OF_FILE, PART_PATH, RAISES, RELATIVE_TOO),
    ROW(file_depth, OF_FILE, PART_PATH, EITHER_WAY, ABSOLUTE),
    ROW(file_is_index, OF_FILE, PART_PATH, EITHER_WAY, ABSOLUTE),
    ROW(file_named, OF_FILE, PART_NAMED, RAISES, ABSOLUTE),
    ROW(module_named, OF_FILE, PART_NAMED, RAISES, RELATIVE_TOO),
    ROW(marked_down, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_no_code, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_test, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_wanted_test, OF_FILE, PART_PRIOR, RAISES, ABSOLUTE),
    ROW(is_document, OF_FILE, PART_PRIOR, EITHER_WAY, ABSOLUTE),
    ROW(is_wanted_document, OF_FILE, PART_PRIOR, RAISES, ABSOLUTE),
    ROW(is_example, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_paperwork, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_vendored, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_generated, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(is_header, OF_FILE, PART_PRIOR, EITHER_WAY, ABSOLUTE),
    ROW(is_tooling, OF_FILE, PART_PRIOR, LOWERS, ABSOLUTE),
    ROW(imported_by_leaders, OF_FILE, PART_LINKS, RAISES, RELATIVE_TOO),
    ROW(imported_by_tests, OF_FILE, PART_LINKS, RAISES, RELATIVE_TOO),
    ROW(tested_by_name, OF_FILE, PART_LINKS, RAISES, RELATIVE_TOO),
    ROW(similar_commits, OF_FILE, PART_HISTORY, RAISES, RELATIVE_TOO),
    ROW(changed_with_tests, OF_FILE, PART_HISTORY, RAISES, RELATIVE_TOO),
    ROW(title_in_commits, OF_FILE, PART_HISTORY, RAISES, RELATIVE_TOO),
    ROW(owns_commits, OF_FILE, PART_HISTORY, RAISES, RELATIVE_TOO),
    ROW(is_callable, OF_SYMBOL, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(is_type, OF_SYMBOL, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(is_loose_lines, OF_SYMBOL, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(is_declaration, OF_SYMBOL, PART_FILE, LOWERS, ABSOLUTE),
    ROW(is_in_test, OF_SYMBOL, PART_FILE, LOWERS, ABSOLUTE),
    ROW(symbol_length, OF_SYMBOL, PART_FILE, EITHER_WAY, ABSOLUTE),
    ROW(symbol_words, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(function_words, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(function_title_words, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(symbol_covers, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(code_covers, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(code_covers_title, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(worker_words, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(symbol_identifiers, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(doc_covers, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(covers_with_path, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(symbol_pairs, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(rarest_word, OF_SYMBOL, PART_WORDS, RAISES, RELATIVE_TOO),
    ROW(quoted, OF_SYMBOL, PART_QUOTED, RAISES, ABSOLUTE),
    ROW(mostly_quoted, OF_SYMBOL, PART_QUOTED, RAISES, ABSOLUTE),
    ROW(shared_phrases, OF_SYMBOL, PART_QUOTED, RAISES, RELATIVE_TOO),
    ROW(head_covers, OF_SYMBOL, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(name_covered, OF_SYMBOL, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(name_worth, OF_SYMBOL, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(name_pairs, OF_SYMBOL, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(type_in_title, OF_SYMBOL, PART_NAME_WORDS, RAISES, RELATIVE_TOO),
    ROW(heading_asked_for, OF_SYMBOL, PART_NAME_WORDS, RAISES, ABSOLUTE),
    ROW(named, OF_SYMBOL, PART_NAMED, RAISES, RELATIVE_TOO),
    ROW(function_named, OF_SYMBOL, PART_NAMED, RAISES, RELATIVE_TOO),
    ROW(named_at_length, OF_SYMBOL, PART_NAMED, RAISES, RELATIVE_TOO),
    ROW(frame, OF_SYMBOL, PART_NAMED, RAISES, ABSOLUTE),
    ROW(called_by_leaders, OF_SYMBOL, PART_LINKS, RAISES, RELATIVE_TOO),
};

const size_t FEATURE_COUNT = COUNT_OF(FEATURES);
