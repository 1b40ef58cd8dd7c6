#include "code/graph/mentions.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "code/graph/components.h"
#include "code/graph/sites.h"
#include "code/parse/expression.h"

typedef struct {
    Binder *binder;
    Arena *arena;
    Node node;
    Str name;
    bool is_unique;
    IntMap listed;    /* the places of its edges */
    Groups explained; /* for each place, an item for each occurrence */
    IntMap misfits;   /* the places of calls with other arguments: of something else, or left behind by a change */
    IntMap families;  /* whose references are in that */
    VEC(Mention) others;
    Mentions mentions;
} Search;

static uint64_t place_key(FileIndex file, uint32_t line) { return (uint64_t)file << 32 | line; }

static void explain(Search *search, FileIndex file, uint32_t line) {
    groups_add(search->arena, &search->explained, place_key(file, line), 0);
}

static void explain_definitions(Search *search) {
    if (search->node.index) explain(search, search->node.file, node_symbol(search->node)->name_line);
    Nodes namesakes = definitions_named(search->binder, S(""), search->name);
    search->is_unique = search->node.index || corpus_files_ending(search->node.corpus, search->name).count <= 1;
    for (size_t i = 0; i < namesakes.count; i++) {
        Node other = namesakes.items[i];
        const Symbol *symbol = node_symbol(other);
        bool is_own = edges_same_thing(search->node, other);
        /* A key or a column of that name may well be about it. */
        if (!symbol_is_definition(symbol->kind) && !is_own) continue;
        if (!node_equal(other, search->node)) explain(search, other.file, symbol->name_line);
        if (!is_own && !symbol_is_placeholder(symbol)) search->is_unique = false;
    }
}

static bool is_about_something_else(const Search *search, const NameSite *site) {
    Binding binding = site->binding;
    /* Code reaches a table or a setting by fields and variables of its name. */
    if (!symbol_is_definition(node_symbol(search->node)->kind)) return binding.kind == BOUND;
    return binding.kind == BOUND || (binding.kind == BOUND_OUTSIDE && !binding.is_unresolved);
}

static void explain_references(Search *search, const Language *language) {
    if (!int_map_add(search->arena, &search->families, hash64(str_from(language->family)))) return;
    const NameSites *sites = sites_named(search->binder, language, search->name);
    for (size_t i = 0; i < sites->all.count; i++) {
        const NameSite *site = &sites->all.items[i];
        if (is_about_something_else(search, site)) explain(search, site->file, site_line(site));
        if (site->ref && !site_fits(site, search->node))
            int_map_add(search->arena, &search->misfits, place_key(site->file, site->ref->line));
    }
}

static bool is_comment(Str line, const Language *language) {
    line = str_trim(line);
    if (language && language->line_comment) return str_starts(line, str_from(language->line_comment));
    return str_starts(line, S("//")) || str_starts(line, S("/*")) || str_starts(line, S("* ")) ||
           str_starts(line, S("# "));
}

typedef struct {
    size_t count;
    bool is_marked; /* one follows a receiver or a quote, as a method's name does */
} WordsFound;

static WordsFound occurrences_in(Str line, Str name) {
    WordsFound found = {0};
    for (size_t from = 0, at; (at = str_find(str_skip(line, from), name)) != STR_NONE; from += at + name.len) {
        size_t start = from + at;
        size_t end = start + name.len;
        bool starts_word = !start || !is_name_byte(line.data[start - 1]) || line.data[start - 1] == '$';
        if (!starts_word || (end < line.len && is_name_byte(line.data[end]))) continue;
        found.count++;
        found.is_marked |= start && str_find_char(S(".>:#@\"'"), line.data[start - 1]) != STR_NONE;
    }
    return found;
}

static void read_file(Search *search, FileIndex file) {
    Corpus *corpus = search->node.corpus;
    const Language *language = corpus_language(corpus, file);
    const Symbol *symbol = node_symbol(search->node);
    if (str_among(corpus_file(corpus, file)->format, "markdown rst")) return;
    if (file != search->node.file && language && definition_is_hidden(search->node)) return;
    const Source *source = corpus_source(corpus, file);
    if (!str_contains(source->text, search->name)) return;
    if (language) explain_references(search, language);
    for (uint32_t line = 1; line <= source->line_count; line++) {
        WordsFound found = occurrences_in(source->lines[line], search->name);
        if (!found.count || int_map_find(&search->listed, place_key(file, line)) != INT_MAP_NONE) continue;
        if (found.count <= groups_get(&search->explained, place_key(file, line)).count) continue;
        if (is_comment(source->lines[line], language)) continue;
        Mention mention = {{corpus, file, corpus_line_owners(corpus, file)[line]}, line};
        bool is_prose = str_among(path_extension(corpus_path(corpus, file)), "txt po pot adoc");
        bool is_misfit = int_map_find(&search->misfits, place_key(file, line)) != INT_MAP_NONE;
        if (search->is_unique && !is_prose && !is_misfit && (symbol->kind != SYMBOL_METHOD || found.is_marked)) {
            vec_push(search->arena, &search->mentions.list, mention);
        } else {
            vec_push(search->arena, &search->others, mention);
        }
    }
}

/* Only a file that has the name's rarest word can hold it. */
static FileIndexes files_to_read(Corpus *corpus, Str name) {
    FileIndexes fewest = {0};
    bool is_first = true;
    for (Terms terms = terms_of(corpus->stemmer, name); terms_next(&terms); is_first = false) {
        FileIndexes files = corpus_files_with(corpus, clue_word(terms.word));
        if (is_first || files.count < fewest.count) fewest = files;
    }
    /* Such as a name of one letter, which is not indexed. */
    for (FileIndex file = 0; is_first && file < corpus->files.count; file++) vec_push(corpus->arena, &fewest, file);
    return fewest;
}

static Str name_of(Node node) {
    const Symbol *symbol = node_symbol(node);
    StrList names = node_is_component(node) ? component_names(node) : (StrList){0};
    if (names.count) return names.items[0];
    if (!node.index) return path_name(node_path(node));
    if (symbol->kind == SYMBOL_STYLE && !is_name_byte(symbol->name.data[0]) && symbol->name.data[0] != '-')
        return str_skip(symbol->name, 1);
    return symbol_is_definition(symbol->kind) || symbol_is_entry(symbol->kind) ? symbol->name : S("");
}

Mentions mentions_find(Binder *binder, Node node, const Edges *incoming) {
    Search search = {binder, node.corpus->arena, node, .name = node_is_external(node) ? S("") : name_of(node)};
    if (!search.name.len) return search.mentions;
    explain_definitions(&search);
    for (size_t i = 0; i < incoming->list.count; i++) {
        const Edge *edge = &incoming->list.items[i];
        if (!edge_is_structure(edge)) int_map_add(search.arena, &search.listed, place_key(edge->file, edge->line));
    }
    FileIndexes files = files_to_read(node.corpus, search.name);
    for (size_t i = 0; i < files.count && !corpus_should_stop(node.corpus); i++) read_file(&search, files.items[i]);
    search.mentions.telling = search.mentions.list.count;
    for (size_t i = 0; i < search.others.count; i++)
        vec_push(search.arena, &search.mentions.list, search.others.items[i]);
    return search.mentions;
}
