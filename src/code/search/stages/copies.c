#include "code/search/stages/copies.h"

#include "code/search/priors.h"

enum {
    COPY_SYMBOLS_MIN = 60,
    SOURCES_MIN = 2,
    SOURCE_DEFINITIONS_MIN = 3,
    DEFINITION_LINES_MIN = 4, /* shorter ones are alike by chance */
};

#define SHARE_COPIED_MIN 0.6

/* Its name and its length; 0 for a symbol that says too little. */
static uint64_t fingerprint(const Symbol *symbol) {
    uint32_t lines = symbol->end_line - symbol->name_line + 1;
    return symbol_is_callable(symbol->kind) && lines >= DEFINITION_LINES_MIN ? hash64_seeded(symbol->name, lines) : 0;
}

static bool is_copied_into(const Outline *source, const IntMap *copy) {
    size_t definitions = 0;
    size_t copied = 0;
    for (size_t i = 0; i < source->symbols.count; i++) {
        uint64_t key = fingerprint(&source->symbols.items[i]);
        if (!key) continue;
        definitions++;
        copied += int_map_find(copy, key) != INT_MAP_NONE;
        /* Most files share nothing, and that shows early. */
        if (!copied && definitions > SOURCE_DEFINITIONS_MIN) return false;
    }
    return copied >= SOURCE_DEFINITIONS_MIN && (double)copied >= SHARE_COPIED_MIN * (double)definitions;
}

static size_t size_of(const Candidate *file) { return corpus_symbol_count(file->node.corpus, file->node.file); }

static bool may_be_source_of(const Candidate *source, const Candidate *copy) {
    return source->node.corpus == copy->node.corpus && !(source->traits & TRAIT_TEST) && source->traits & TRAIT_CODE &&
           3 * size_of(source) <= 2 * size_of(copy);
}

static bool is_copy(const Search *search, const Candidate *file) {
    const Outline *outline = node_outline(file->node);
    IntMap definitions = {0};
    for (size_t i = 0; i < outline->symbols.count; i++) {
        uint64_t key = fingerprint(&outline->symbols.items[i]);
        if (key) int_map_add(search->arena, &definitions, key);
    }
    size_t sources = 0;
    for (size_t i = 0; i < search->candidates.count; i++) {
        const Candidate *other = &search->candidates.items[i];
        sources += may_be_source_of(other, file) && is_copied_into(node_outline(other->node), &definitions);
    }
    return sources >= SOURCES_MIN;
}

void copies_mark(Search *search) {
    for (size_t i = 0; i < search->candidates.count; i++) {
        Candidate *file = &search->candidates.items[i];
        bool is_plain_code = file->traits & TRAIT_CODE && !(file->traits & (TRAIT_TEST | TRAIT_GENERATED));
        if (!is_plain_code || size_of(file) < COPY_SYMBOLS_MIN || !is_copy(search, file)) continue;
        file->traits |= TRAIT_GENERATED;
        file->prior *= prior_of_traits(TRAIT_CODE | TRAIT_GENERATED);
    }
}
