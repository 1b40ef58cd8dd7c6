#include "code/search/names/nearest.h"

#include "code/schemas/changes.h"
#include "code/search/names/lookup.h"
#include "code/search/names/slips.h"
#include "code/search/priors.h"
#include "code/search/stages/shortlist.h"
#include "code/search/stages/words.h"

enum { EDITS_AT_LEAST = 2, BYTES_PER_EDIT = 4, PART_BYTES_MIN = 4 };
enum { LIKELY_FILES = 100 };

typedef struct {
    Node node;
    bool has_other_owner;
    size_t edits;
    double prior;
} Near;

typedef VEC(Near) NearList;

static int nearest_first(const void *left, const void *right) {
    const Near *a = left;
    const Near *b = right;
    if (a->has_other_owner != b->has_other_owner) return a->has_other_owner ? 1 : -1;
    if (a->edits != b->edits) return COMPARE(a->edits, b->edits);
    if (a->prior != b->prior) return COMPARE(b->prior, a->prior);
    return COMPARE(node_key(a->node), node_key(b->node));
}

/* SIZE_MAX when the two are not alike. Both are in lower case. A name that holds the other is like it. */
static size_t edits_between(Str wanted, Str name) {
    Str shorter = wanted.len < name.len ? wanted : name;
    Str longer = wanted.len < name.len ? name : wanted;
    size_t gap = longer.len - shorter.len;
    bool is_large_part = shorter.len >= PART_BYTES_MIN && (shorter.len == wanted.len || gap <= shorter.len);
    if (is_large_part && str_contains(longer, shorter)) return gap;
    size_t allowed = MAX(EDITS_AT_LEAST, wanted.len / BYTES_PER_EDIT);
    if (gap > allowed) return SIZE_MAX;
    size_t edits = str_distance(wanted, name);
    return edits <= allowed && edits < shorter.len ? edits : SIZE_MAX;
}

static void add_near_names(Node file, Name name, NearList *all) {
    Arena *arena = file.corpus->arena;
    bool is_schema = str_among(corpus_file(file.corpus, file.file)->format, "sql prisma graphql terraform");
    if (!node_language(file) && !is_schema) return;
    Str wanted = str_lower(arena, name.name);
    const Outline *outline = node_outline(file);
    for (Node node = {file.corpus, file.file, 1}; node.index < outline->symbols.count; node.index++) {
        const Symbol *symbol = &outline->symbols.items[node.index];
        /* A column is near only to a name with its table. */
        bool is_column = symbol->kind == SYMBOL_FIELD && lookup_qualifies(node, name.qualifier);
        bool is_table = symbol->kind == SYMBOL_SCHEMA && !change_of(symbol).len;
        if (!symbol_is_definition(symbol->kind) && !is_table && !is_column) continue;
        size_t edits = edits_between(wanted, str_lower(arena, symbol->name));
        if (edits == SIZE_MAX) continue;
        bool has_other_owner = edits && name.qualifier.len && !lookup_qualifies(node, name.qualifier);
        vec_push(arena, all, (Near){node, has_other_owner, edits, prior_of_file(file.corpus, file.file, false)});
    }
}

static void add_best(Shortlist *best, IntMap *files) {
    shortlist_finish(best);
    for (size_t i = 0; i < best->list.count; i++) {
        Node file = best->list.items[i].node;
        int_map_add(file.corpus->arena, files, file.file);
    }
}

/* The product's own files come first, since thousands may define a short name. */
static void add_definers(Corpus *corpus, Str name, IntMap *files) {
    FileIndexes definers = corpus_files_with(corpus, clue_definition(name));
    Shortlist best = {.limit = LIKELY_FILES};
    for (size_t i = 0; i < definers.count; i++)
        shortlist_offer(&best, (Node){corpus, definers.items[i], 0}, prior_of_file(corpus, definers.items[i], false));
    add_best(&best, files);
}

/* For a name that was cut short. */
static void add_holders(Corpus *corpus, Str name, IntMap *files) {
    const bool *may_hold = corpus_may_hold(corpus, name);
    Shortlist best = {.limit = LIKELY_FILES};
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        if (may_hold[file.file]) shortlist_offer(&best, file, prior_of_file(corpus, file.file, false));
    }
    add_best(&best, files);
}

static void add_sharers_of_words(Corpus *corpus, const WordScores *words, IntMap *files) {
    Shortlist best = {.limit = LIKELY_FILES};
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++)
        shortlist_offer(&best, file, words_of_file(words, file)->best_symbol);
    add_best(&best, files);
}

/* A set of FileIndex. */
static IntMap likely_files(const Corpora *corpora, Corpus *corpus, Name name) {
    IntMap files = {0};
    add_definers(corpus, name.name, &files);
    if (name.qualifier.len) add_definers(corpus, name_split(corpus->arena, name.qualifier).name, &files);
    StrList slips = slips_of(corpus->arena, name.name);
    for (size_t i = 0; i < slips.count; i++) add_definers(corpus, slips.items[i], &files);
    add_holders(corpus, name.name, &files);
    Query query = query_read(corpora->arena, corpora_stemmer(corpora), name.name);
    WordScores words = words_score(corpora, &query);
    add_sharers_of_words(corpus, &words, &files);
    return files;
}

static void search_corpus(const Corpora *corpora, Corpus *corpus, Name name, NearList *all) {
    bool is_large = corpus_is_large(corpus);
    IntMap likely = {0};
    if (is_large) likely = likely_files(corpora, corpus, name);
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        if (!is_large || int_map_find(&likely, file.file) != INT_MAP_NONE) add_near_names(file, name, all);
    }
}

Nodes nearest_definitions(const Corpora *corpora, Name name, Node within, size_t limit) {
    NearList all = {0};
    if (node_exists(within)) {
        add_near_names(within, name, &all);
    } else {
        for (size_t i = 0; i < corpora->count; i++) search_corpus(corpora, corpora->items[i], name, &all);
    }
    vec_sort(&all, nearest_first);
    Nodes nodes = {0};
    for (size_t i = 0; i < MIN(all.count, limit); i++) vec_push(corpora->arena, &nodes, all.items[i].node);
    return nodes;
}
