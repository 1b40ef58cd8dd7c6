#include "code/search/stages/entry_hits.h"

#include "code/schemas/changes.h"
#include "code/search/names/entries.h"
#include "code/search/names/lookup.h"
#include "code/search/names/migrations.h"
#include "code/search/priors.h"
#include "code/search/stages/inputs.h"
#include "terms/words.h"

enum { THINGS_MAX = 3, PLACES_OF_THING_MAX = 6 };

#define PROBABILITY_OF_NAMED 0.9

/* A word that says which kind of entry is meant. */
typedef struct {
    const char *words;
    SymbolKind kind;
} KindWord;

static const KindWord KIND_WORDS[] = {
    {"table schema model view message resource", SYMBOL_SCHEMA},
    {"column field", SYMBOL_FIELD},
    {"css selector keyframes", SYMBOL_STYLE},
    {"key", SYMBOL_KEY},
};

/* What a query asks for, if that is one name. */
typedef struct {
    Str name;
    SymbolKind kind; /* SYMBOL_FILE when it does not say */
} Asked;

static SymbolKind kind_said_by(Str word) {
    for (size_t i = 0; i < COUNT_OF(KIND_WORDS); i++) {
        if (str_among(word, KIND_WORDS[i].words)) return KIND_WORDS[i].kind;
    }
    return SYMBOL_FILE;
}

static Asked read_asked(const Query *query) {
    Asked asked = {S(""), SYMBOL_FILE};
    Str rest = query->text;
    bool is_one_word = str_find_char(rest, ' ') == STR_NONE;
    for (Str word; str_next(&rest, ' ', &word);) {
        while (word.len && strchr("`'\"?", word.data[word.len - 1])) word.len--;
        while (word.len && strchr("`'\"", word.data[0])) word = str_skip(word, 1);
        if (!is_one_word && (!word.len || words_is_filler(word))) continue;
        if (!is_one_word && kind_said_by(word)) {
            asked.kind = kind_said_by(word);
            continue;
        }
        if (asked.name.len) return (Asked){0};
        asked.name = word;
    }
    return is_one_word || asked.kind ? asked : (Asked){0};
}

static bool is_plain_word(Str name) {
    Str rest = name;
    Str part;
    return words_next_part(&rest, &part) && part.len == name.len;
}

/* A plain word such as "timeout" is a topic before it is a key, a class or a column, and so is "cache key". */
static bool is_meant(Asked asked, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_entry(symbol->kind) || (asked.kind && symbol->kind != asked.kind)) return false;
    if (!is_plain_word(asked.name)) return true;
    return role_is_product(node) && symbol->kind != SYMBOL_KEY && (asked.kind || symbol->kind == SYMBOL_SCHEMA);
}

static bool holds(Node plain, Node entry) {
    return node_shares_file(plain, entry) &&
           corpus_line_owners(entry.corpus, entry.file)[node_symbol(entry)->name_line] == plain.index;
}

/* It takes over the features of the lines that hold it, if those were a hit, and they leave the list. */
static Hit hit_for(const Search *search, Node entry, Hits *others) {
    float *nothing = ARENA_NEW(search->arena, float, inputs_count());
    Hit hit = {.inputs = nothing, .file_inputs = nothing, .variety = 1};
    size_t kept = 0;
    for (size_t i = 0; i < others->count; i++) {
        Hit other = others->items[i];
        if (holds(other.node, entry) && !hit_is_named(&other)) {
            hit = other;
        } else {
            others->items[kept++] = other;
        }
    }
    others->count = kept;
    hit.node = entry;
    hit.line = hit.end_line = 0;
    hit.why = WHY_NAME;
    hit.standing = STANDING_SUBJECT;
    hit.evidence.named = 1;
    hit.probability = hit.score = PROBABILITY_OF_NAMED;
    return hit;
}

/* What is in force, and of too many the first and the latest. */
static void add_story(const Search *search, const Nodes *story, Hits *named, Hits *others) {
    bool is_sql = str_is(corpus_file(story->items[0].corpus, story->items[0].file)->format, "sql");
    const bool *superseded = migrations_superseded(search->arena, story);
    size_t before = named->count;
    for (size_t i = 0; i < story->count; i++) {
        Node node = story->items[i];
        if ((is_sql && superseded[i]) || options_exclude(search->options, node.corpus, node_path(node))) continue;
        bool is_late = story->count - i < PLACES_OF_THING_MAX;
        bool has_room = is_sql ? named->count == before || is_late : named->count - before < PLACES_OF_THING_MAX;
        if (!has_room) continue;
        Hit hit = hit_for(search, node, others);
        vec_push(search->arena, named, hit);
    }
}

static Nodes nodes_asked_for(const Search *search, Asked asked, const NamedEntries *entries) {
    Nodes nodes = {0};
    for (size_t i = 0; asked.kind && i < entries->count; i++) vec_push(search->arena, &nodes, entries->items[i].node);
    /* Unless the query says what it is, an entry gives way to a definition as it does in a lookup. */
    return nodes.count ? nodes : lookup_exact(search->corpora, asked.name);
}

static bool comes_before_entries(const Nodes *nodes, Node node) {
    for (size_t i = 0; i < nodes->count && !symbol_is_entry(node_symbol(nodes->items[i])->kind); i++) {
        if (node_equal(nodes->items[i], node)) return true;
    }
    return false;
}

/* False when the query is not for an entry. */
static bool lead_with_named(const Search *search, Ranking *ranking) {
    Asked asked = read_asked(search->query);
    if (!asked.name.len) return false;
    NamedEntries entries = entries_named(search->corpora, asked.name);
    Nodes nodes = nodes_asked_for(search, asked, &entries);
    Hits *hits = &ranking->hits;
    Hits named = {0};
    size_t things = 0;
    for (size_t i = 0; i < nodes.count && things < THINGS_MAX; i++) {
        if (!is_meant(asked, nodes.items[i]) || (things && !role_is_product(nodes.items[i]))) continue;
        Nodes story = entries_story(&entries, nodes.items[i]);
        size_t before = named.count;
        add_story(search, &story, &named, hits);
        things += named.count > before;
    }
    if (!named.count) return false;

    /* Definitions of that name stay in front. */
    size_t ahead = 0;
    while (ahead < hits->count && comes_before_entries(&nodes, hits->items[ahead].node)) ahead++;
    Hits all = {0};
    for (size_t i = 0; i < ahead; i++) vec_push(search->arena, &all, hits->items[i]);
    for (size_t i = 0; i < named.count; i++) vec_push(search->arena, &all, named.items[i]);
    for (size_t i = ahead; i < hits->count; i++) vec_push(search->arena, &all, hits->items[i]);
    *hits = all;
    /* "user model" may as well ask about the code round it. */
    ranking->has_only_subjects = !ahead && !is_plain_word(asked.name);
    return true;
}

static bool is_word_of(const Query *query, Str name) {
    Str rest = query->text;
    for (Str word; words_next_identifier(&rest, &word);) {
        if (str_equal_caseless(word, name)) return true;
    }
    return false;
}

/* Only when the window has one such table or type: with two, it is the better hit. */
static void narrow(const Query *query, Hit *hit) {
    Node plain = hit->node;
    const Outline *outline = node_outline(plain);
    Node found = NO_NODE;
    for (Node entry = {plain.corpus, plain.file, corpus_symbol_count(plain.corpus, plain.file)};
         entry.index < outline->symbols.count; entry.index++) {
        const Symbol *symbol = node_symbol(entry);
        if (symbol->kind != SYMBOL_SCHEMA || !holds(plain, entry) || !is_word_of(query, symbol->name)) continue;
        if (node_exists(found) || change_of(symbol).len) return;
        found = entry;
    }
    if (node_exists(found)) hit->node = found;
}

void entry_hits_add(const Search *search, Ranking *ranking) {
    const Query *query = search->query;
    bool is_located = ranking->hits.count && ranking->hits.items[0].evidence.frame;
    if (!query->is_short || is_located || lead_with_named(search, ranking)) return;
    for (size_t i = 0; i < MIN(ranking->hits.count, search->options->limit); i++) {
        if (hit_has_only_words(&ranking->hits.items[i])) narrow(query, &ranking->hits.items[i]);
    }
}
