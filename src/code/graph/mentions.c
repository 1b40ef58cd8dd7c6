#include "code/graph/mentions.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "code/graph/components.h"
#include "code/graph/sites.h"
#include "code/graph/spellings.h"
#include "code/parse/expression.h"

typedef struct {
    Binder *binder;
    Arena *arena;
    Node node;
    Str name;
    bool is_unique;
    bool takes_other_spellings;
    IntMap listed;    /* the places of its edges */
    Groups explained; /* for each place, an item for each occurrence */
    IntMap doubtful;  /* the places of calls with other arguments, and of names that seem to be a library's */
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
        bool is_declared_apart = is_own && !node_equal(other, search->node) && symbol->flags & SYMBOL_DECLARATION;
        if (is_declared_apart && symbol_is_callable(symbol->kind))
            vec_push(search->arena, &search->mentions.declarations, (Mention){node_parent(other), symbol->name_line});
    }
}

/* What seems to come from a library may come from a module that could not be found, so it explains nothing. */
static void explain_references(Search *search, const Language *language) {
    if (!int_map_add(search->arena, &search->families, hash64(str_from(language->family)))) return;
    bool is_definition = symbol_is_definition(node_symbol(search->node)->kind);
    const NameSites *sites = sites_named(search->binder, language, search->name);
    for (size_t i = 0; i < sites->all.count; i++) {
        const NameSite *site = &sites->all.items[i];
        Binding binding = site->binding;
        if (binding.kind == BOUND) explain(search, site->file, site_line(site));
        if (binding.kind == BOUND && site->ref && !edges_same_thing(search->node, binding.target))
            search->mentions.uses_of_namesakes++;
        /* Code reaches a table or a setting by fields and variables of its name. */
        bool seems_foreign = is_definition && binding.kind == BOUND_OUTSIDE && !binding.is_unresolved;
        if (seems_foreign || (site->ref && !site_fits(site, search->node)))
            int_map_add(search->arena, &search->doubtful, place_key(site->file, site_line(site)));
    }
}

static bool is_comment(Str line, const Language *language) {
    line = str_trim(line);
    if (language && language->line_comment) return str_starts(line, str_from(language->line_comment));
    if (str_starts(line, S("//"))) return true;
    if (!language && str_starts(line, S("# "))) return true;
    bool is_in_block = str_starts(line, S("/*")) || (language && str_starts(line, S("* ")));
    bool has_code_after = str_contains(line, S("*/")) && !str_ends(line, S("*/"));
    return is_in_block && !has_code_after;
}

static bool is_telling(const Search *search, FileIndex file, uint32_t line, WordsFound found) {
    Node node = search->node;
    SymbolKind kind = node_symbol(node)->kind;
    if (!search->is_unique || int_map_find(&search->doubtful, place_key(file, line)) != INT_MAP_NONE) return false;
    if (str_among(path_extension(corpus_path(node.corpus, file)), "txt po pot adoc")) return false;
    if (file != node.file && corpus_language(node.corpus, file) && definition_is_hidden(node)) return false;
    if (symbol_is_entry(kind)) return found.is_whole;
    return kind != SYMBOL_METHOD || found.is_marked;
}

static void read_file(Search *search, FileIndex file) {
    Corpus *corpus = search->node.corpus;
    const Language *language = corpus_language(corpus, file);
    if (str_among(corpus_file(corpus, file)->format, "markdown rst")) return;
    const Source *source = corpus_source(corpus, file);
    bool has_name = str_contains(source->text, search->name);
    /* In a definition's own file, `name` beside `getName` is its field. */
    bool is_own_file = file == search->node.file && !symbol_is_entry(node_symbol(search->node)->kind);
    bool takes_other_spellings = search->takes_other_spellings && !is_own_file;
    if (!has_name && !takes_other_spellings) return;
    if (language && has_name) explain_references(search, language);
    for (uint32_t line = 1; line <= source->line_count; line++) {
        Str text = source->lines[line];
        WordsFound found = spellings_exact(text, search->name);
        bool is_unexplained = found.count > groups_get(&search->explained, place_key(file, line)).count;
        if (!is_unexplained && !(takes_other_spellings && spellings_has_other(text, search->name))) continue;
        if (int_map_find(&search->listed, place_key(file, line)) != INT_MAP_NONE || is_comment(text, language))
            continue;
        Mention mention = {{corpus, file, corpus_line_owners(corpus, file)[line]}, line};
        if (is_unexplained && is_telling(search, file, line, found)) {
            vec_push(search->arena, &search->mentions.list, mention);
        } else {
            vec_push(search->arena, &search->others, mention);
        }
    }
}

/* Only a file that has the name's rarest word can hold it. */
static FileIndexes files_to_read(const Search *search) {
    Corpus *corpus = search->node.corpus;
    Str name = search->takes_other_spellings ? spellings_core(search->name) : search->name;
    FileIndexes fewest = {0};
    bool is_first = true;
    for (Terms terms = terms_of(corpus->stemmer, name); terms_next(&terms);) {
        if (terms.compound && search->takes_other_spellings) continue;
        FileIndexes files = corpus_files_with(corpus, clue_word(terms.word));
        if (is_first || files.count < fewest.count) fewest = files;
        is_first = false;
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
    /* They are weak evidence of a definition's use, and matter only where there is no other. */
    search.takes_other_spellings = node.index && (symbol_is_entry(node_symbol(node)->kind) || !search.listed.count);
    FileIndexes files = files_to_read(&search);
    for (size_t i = 0; i < files.count && !corpus_should_stop(node.corpus); i++) read_file(&search, files.items[i]);
    search.mentions.telling = search.mentions.list.count;
    for (size_t i = 0; i < search.others.count; i++)
        vec_push(search.arena, &search.mentions.list, search.others.items[i]);
    return search.mentions;
}
