#include "code/index/keys.h"

#include <math.h>

#include "base/hash/hash.h"
#include "base/hash/int_map.h"
#include "base/text/path.h"
#include "code/parse/language.h"
#include "code/parse/titles.h"
#include "code/web/keys.h"
#include "terms/words.h"

enum { SEED_PATH = 1, SEED_DEFINITION, SEED_REFERENCE, SEED_USE };
enum { SIZE_STEPS_PER_DOUBLING = 8, NAME_BYTES_HASHED = 256, PATH_PREFIX_BYTES = 6 };

Key key_of_path_word(Term term) {
    return hash64_seeded((Str){(const char *)&term, sizeof term}, SEED_PATH) & TERM_MASK;
}

static uint64_t hash_caseless(Str text, uint64_t seed) {
    char lower[NAME_BYTES_HASHED];
    size_t len = MIN(text.len, sizeof lower);
    for (size_t i = 0; i < len; i++) lower[i] = ascii_lower(text.data[i]);
    return hash64_seeded((Str){len ? lower : "", len}, seed);
}

Key key_of_definition(Str owner, Str name) {
    return hash_caseless(name, hash_caseless(owner, SEED_DEFINITION)) & TERM_MASK;
}

Key key_of_reference(Str name) { return hash64_seeded(name, SEED_REFERENCE) & TERM_MASK; }

Key key_of_use(Str name) { return hash64_seeded(name, SEED_USE) & TERM_MASK; }

const uint8_t COMMON_COUNTS[UNCOMMON + 1] = {
    1, 2, 3, COUNTS_DOC_ONE, COUNTS_NAME, COUNTS_HEADING, COUNTS_NAME | COUNTS_HEADING};

double keys_length_of_size(uint8_t size) { return exp2((double)size / SIZE_STEPS_PER_DOUBLING) - 1; }

static uint8_t size_of(uint32_t terms) { return (uint8_t)lround(log2(1.0 + terms) * SIZE_STEPS_PER_DOUBLING); }

typedef enum { IN_BODY, IN_DOC, IN_NAME, IN_HEADING } Place;

typedef struct {
    Posting posting;
    uint32_t next; /* the key's next posting; 0 after the last */
} Link;

/* One key's postings. */
typedef struct {
    Key key;
    uint32_t first;
    uint32_t last;
    uint32_t last_symbol;
} Chain;

/* The terms of one identifier, as a run of `Collector.spelled`. */
typedef struct {
    uint32_t first;
    uint32_t count;
} Spelling;

typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    Str text;
    const Outline *outline;
    IntMap numbers;
    VEC(Chain) chains;
    VEC(Link) links;
    uint32_t *lengths; /* for each symbol */
    /* A file repeats its identifiers, so each is split and stemmed once. */
    IntMap identifiers;
    VEC(Spelling) spellings;
    VEC(uint32_t) spelled; /* numbers of chains */
} Collector;

/* A new chain starts at `symbol`, which the caller then counts. */
static uint32_t chain_for(Collector *collector, Key key, uint32_t symbol) {
    size_t number = int_map_number(collector->arena, &collector->numbers, key);
    if (number == collector->chains.count) {
        uint32_t fresh = (uint32_t)collector->links.count;
        vec_push(collector->arena, &collector->chains, (Chain){key, fresh, fresh, symbol});
        vec_push(collector->arena, &collector->links, (Link){.posting.symbol = symbol});
    }
    return (uint32_t)number;
}

/* A key's symbols must come in rising order. */
static inline void count(Collector *collector, uint32_t number, uint32_t symbol, Place place) {
    Chain *chain = &collector->chains.items[number];
    if (chain->last_symbol < symbol) {
        collector->links.items[chain->last].next = (uint32_t)collector->links.count;
        chain->last = (uint32_t)collector->links.count;
        chain->last_symbol = symbol;
        vec_push(collector->arena, &collector->links, (Link){.posting.symbol = symbol});
    }
    uint8_t *counts = &collector->links.items[chain->last].posting.counts;
    if (place == IN_BODY && (*counts & COUNTS_BODY) != COUNTS_BODY) ++*counts;
    if (place == IN_DOC && (*counts & COUNTS_DOC) != COUNTS_DOC) *counts += COUNTS_DOC_ONE;
    if (place == IN_NAME) *counts |= COUNTS_NAME;
    if (place == IN_HEADING) *counts |= COUNTS_HEADING;
}

static void add(Collector *collector, Key key, uint32_t symbol, Place place) {
    count(collector, chain_for(collector, key, symbol), symbol, place);
}

/* Returns the number of its terms. */
static uint32_t add_identifier(Collector *collector, Str identifier, uint32_t symbol, Place place) {
    size_t number = int_map_number(collector->arena, &collector->identifiers, hash64(identifier));
    if (number == collector->spellings.count) {
        uint32_t first = (uint32_t)collector->spelled.count;
        for (Terms terms = terms_of_identifier(collector->stemmer, identifier); terms_next(&terms);) {
            uint32_t chain = chain_for(collector, key_of_word(terms.term), symbol);
            vec_push(collector->arena, &collector->spelled, chain);
        }
        vec_push(collector->arena, &collector->spellings,
                 (Spelling){first, (uint32_t)collector->spelled.count - first});
    }
    Spelling spelling = collector->spellings.items[number];
    for (uint32_t i = 0; i < spelling.count; i++)
        count(collector, collector->spelled.items[spelling.first + i], symbol, place);
    return spelling.count;
}

static bool span_holds(Span span, size_t offset) { return span.start <= offset && offset < span.end; }

static void add_words(Collector *collector, uint32_t symbol, Str text, Place place) {
    for (Str word; words_next_identifier(&text, &word);) add_identifier(collector, word, symbol, place);
}

static void add_line(Collector *collector, uint32_t index, Str line) {
    const Symbol *symbol = &collector->outline->symbols.items[index];
    for (Str word; words_next_identifier(&line, &word);) {
        size_t offset = (size_t)(word.data - collector->text.data);
        Place place = span_holds(symbol->signature, offset) ? IN_HEADING : IN_BODY;
        collector->lengths[index] +=
            add_identifier(collector, word, index, span_holds(symbol->doc, offset) ? IN_DOC : place);
    }
}

/* Each line counts for the innermost symbol that holds it. */
static void add_symbols(Collector *collector) {
    const Outline *outline = collector->outline;
    uint32_t line_count = outline->symbols.items[0].end_line;
    const uint32_t *owners = outline_line_owners(collector->arena, outline);
    Str *lines = ARENA_NEW(collector->arena, Str, line_count + 1);
    Str rest = collector->text;
    for (uint32_t line = 1; line <= line_count && str_next_line(&rest, &lines[line]);) line++;
    for (uint32_t index = 0; index < outline->symbols.count; index++) {
        const Symbol *symbol = &outline->symbols.items[index];
        if (symbol->flags & SYMBOL_OVERLAY) {
            add(collector, key_of_definition(OVERLAY_OWNER, symbol->name), index, IN_NAME);
            continue;
        }
        Str owner = outline_owner_name(outline, symbol);
        add_words(collector, index, symbol->name, IN_NAME);
        add_words(collector, index, owner, IN_HEADING);
        for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) {
            if (owners[line] == index) add_line(collector, index, lines[line]);
        }
        if (symbol->name.len) add(collector, key_of_definition(S(""), symbol->name), index, IN_NAME);
        if (owner.len) add(collector, key_of_definition(owner, symbol->name), index, IN_NAME);
    }
}

/* References and the path belong to the file as a whole: their one posting is symbol 0. */
static void add_references(Collector *collector) {
    const Outline *outline = collector->outline;
    for (size_t i = 0; i < outline->refs.count; i++) {
        add(collector, key_of_reference(outline_target_name(outline, &outline->refs.items[i])), 0, IN_BODY);
    }
    /* A use of an import's alias is found through the import. */
    for (size_t i = 0; i < outline->uses.count; i++)
        add(collector, key_of_use(expression_last_name(outline->uses.items[i].expression)), 0, IN_BODY);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        add(collector, key_of_reference(title_of_module(import->module)), 0, IN_BODY);
        add(collector, key_of_reference(str_is(import->name, "default") ? import->alias : import->name), 0, IN_BODY);
    }
}

static void add_web_facts(Collector *collector) {
    const Outline *outline = collector->outline;
    for (size_t i = 0; i < outline->web.count; i++) {
        StrList keys = web_keys_of(collector->arena, &outline->web.items[i]);
        for (size_t j = 0; j < keys.count; j++) add(collector, key_of_reference(keys.items[j]), 0, IN_BODY);
    }
}

static void add_path(Collector *collector, Str path) {
    size_t name_start = (size_t)(title_of_file(path).data - path.data);
    for (Terms terms = terms_of(collector->stemmer, path_without_extension(path)); terms_next(&terms);) {
        bool in_name = (size_t)(terms.word.data - path.data) >= name_start;
        add(collector, key_of_path_word(terms.term), 0, in_name ? IN_NAME : IN_BODY);
        /* So that "formatting", which a query shortens too, meets formatter.ts. */
        if (terms.compound || terms.word.len <= PATH_PREFIX_BYTES) continue;
        add(collector, key_of_path_word(stemmer_term(collector->stemmer, str_slice(terms.word, 0, PATH_PREFIX_BYTES))),
            0, in_name ? IN_NAME : IN_BODY);
    }
}

static void encode_chain(const Collector *collector, const Chain *chain, const uint8_t *codes, Buf *out) {
    uint32_t previous = 0;
    uint32_t at = chain->first;
    do {
        Posting posting = collector->links.items[at].posting;
        uint64_t step = posting.symbol - previous;
        uint8_t code = codes[posting.counts];
        wire_put(out, (code == UNCOMMON ? step << CHAR_BIT | posting.counts : step) << COMMON_BITS | code);
        previous = posting.symbol;
        at = collector->links.items[at].next;
    } while (at);
}

static Str encode_chains(const Collector *collector) {
    uint8_t codes[UINT8_MAX + 1];
    memset(codes, UNCOMMON, sizeof codes);
    for (size_t code = 0; code < UNCOMMON; code++) codes[COMMON_COUNTS[code]] = (uint8_t)code;
    Buf out = {0};
    Buf postings = {0};
    for (size_t i = 0; i < collector->chains.count; i++) {
        postings.len = 0;
        encode_chain(collector, &collector->chains.items[i], codes, &postings);
        wire_put(&out, collector->chains.items[i].key);
        wire_put_str(&out, buf_str(&postings));
    }
    buf_free(&postings);
    return buf_finish(&out, collector->arena);
}

FileKeys keys_collect(Arena *arena, Stemmer *stemmer, Str path, Str text, const Outline *outline) {
    Collector collector = {.arena = arena, .stemmer = stemmer, .text = text, .outline = outline};
    collector.lengths = ARENA_NEW(arena, uint32_t, outline->symbols.count);
    add_symbols(&collector);
    add_references(&collector);
    add_web_facts(&collector);
    add_path(&collector, path);
    uint32_t own_count = outline_own_count(outline);
    char *sizes = arena_bytes(arena, own_count);
    FileKeys file = {encode_chains(&collector), {sizes, own_count}, 0};
    for (size_t i = 0; i < own_count; i++) {
        sizes[i] = (char)size_of(collector.lengths[i]);
        file.terms += collector.lengths[i];
    }
    return file;
}
