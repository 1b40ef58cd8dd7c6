#include "code/search/names/lookup.h"

#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/graph/bind.h"
#include "code/graph/binding/value.h"
#include "code/graph/components.h"
#include "code/parse/titles.h"
#include "code/search/names/entries.h"
#include "code/search/priors.h"
#include "code/web/keys.h"
#include "terms/words.h"

enum { EXTERNAL_WORDS_MAX = 4, EXTERNAL_FILES_MAX = 20, SIFTED_IDENTIFIERS_MAX = 4 };

/* More than a partial match and its prior add up to. */
#define MERIT_MAX 4
#define TIE_BREAK 0.01

typedef struct {
    Node node;
    double merit;
} Found;

typedef VEC(Found) FoundList;

#define FILE_NAME_LEAD 2.0

static bool has_part(Str text, char separator, Str wanted) {
    for (Str part; str_next(&text, separator, &part);) {
        if (str_equal_caseless(part, wanted)) return true;
    }
    return false;
}

bool lookup_qualifies(Node node, Str qualifier) {
    Str label = node_label(node);
    Str outer = str_slice(label, 0, label.len - MIN(label.len, node_symbol(node)->name.len + 1));
    Str last = expression_last_name(qualifier);
    if (!last.len) return false;
    if (outer.len) return str_equal_caseless(expression_last_name(outer), last);
    const Language *language = node_language(node);
    if (language && language->open_namespaces && ascii_is_lower(last.data[0])) return true;
    Str module = path_without_extension(node_path(node));
    return has_part(module, '/', last) || str_equal_caseless(path_name(node.corpus->root), last);
}

/* How many of the qualifier's parts are in the node's qualified name: among several `Client.get`, that picks one. */
static size_t qualifier_fit(Node node, Str qualifier) {
    Str qname = node_qname(node);
    size_t fit = 0;
    for (Str part; str_next(&qualifier, '.', &part);) fit += has_part(qname, '.', part);
    return fit;
}

static int best_first(const void *left, const void *right) {
    const Found *a = left;
    const Found *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : COMPARE(node_key(a->node), node_key(b->node));
}

static void add_found(FoundList *found, Node node, double merit) {
    const Symbol *symbol = node_symbol(node);
    double prior = prior_of_file(node.corpus, node.file, false) * prior_of_symbol(node, false);
    if (symbol_is_type(symbol->kind)) merit += TIE_BREAK;
    /* One file's own macro is a stand-in for the function that everything else calls. */
    if (symbol->kind == SYMBOL_MACRO && definition_is_hidden(node)) merit -= TIE_BREAK;
    vec_push(node.corpus->arena, found, (Found){node, merit + prior});
}

static Nodes in_order(Arena *arena, FoundList *found) {
    Nodes nodes = {0};
    vec_sort(found, best_first);
    for (size_t i = 0; i < found->count; i++) vec_push(arena, &nodes, found->items[i].node);
    return nodes;
}

static Str from_root(const Corpus *corpus, Str path) {
    return path_is_within(path, corpus->root) ? path_below(path, corpus->root) : path;
}

/* `path` may be absolute, or only the end of one. */
static bool is_in_file(Node node, Str path) { return path_ends_with(node_path(node), from_root(node.corpus, path)); }

/* With `loosely`, the qualifier's last part may be anywhere in the qualified name: callers often know a module by a
 * name that its own file does not use. */
static void find_definitions(const Corpora *corpora, Name name, Str in_path, bool loosely, FoundList *found) {
    Nodes nodes = nodes_named_anywhere(corpora, S(""), name.name);
    size_t best_fit = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        if (node_symbol(node)->kind == SYMBOL_IMPL) continue;
        if (in_path.len && !is_in_file(node, in_path)) continue;
        bool qualifies = loosely ? qualifier_fit(node, expression_last_name(name.qualifier)) > 0
                                 : lookup_qualifies(node, name.qualifier);
        if (name.qualifier.len && !qualifies) continue;
        size_t fit = qualifier_fit(node, name.qualifier);
        if (fit > best_fit) found->count = 0;
        best_fit = MAX(best_fit, fit);
        if (fit == best_fit) add_found(found, node, str_equal(node_symbol(node)->name, name.name));
    }
}

/* `export default () => ...` goes by the name of its file. */
static void add_nameless_export(Corpus *corpus, FoundList *found, FileIndex file, Str name) {
    if (!str_equal(path_without_extension(path_name(corpus_path(corpus, file))), name)) return;
    const Outline *outline = corpus_outline(corpus, file);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (!symbol->parent && str_is(symbol->name, "default")) add_found(found, (Node){corpus, file, i}, 1);
    }
}

static void find_files(Corpus *corpus, Str text, FoundList *found) {
    Str path = from_root(corpus, path_normalize(corpus->arena, text));
    /* "server.c" is the file, before it is any definition `c` of a module `server`. */
    double lead = language_may_parse(path) ? FILE_NAME_LEAD : 0;
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        add_nameless_export(corpus, found, file.file, text);
        if (path_ends_with(node_path(file), path)) add_found(found, file, lead + str_equal(node_path(file), path));
    }
    Nodes components = components_named(corpus, title_of_component(corpus->arena, text));
    /* In small letters, only where nothing else has the name. */
    bool is_meant = !found->count || (text.len && ascii_is_upper(text.data[0]));
    for (size_t i = 0; is_meant && i < components.count; i++) add_found(found, components.items[i], 1);
}

/* What else has the name that an entry has. */
typedef struct {
    bool any;        /* anything but a document's heading */
    bool in_product; /* and that in the product's code, and in the same case */
} Rivals;

static Rivals rivals_among(const Nodes *nodes, Str text) {
    Rivals rivals = {0};
    for (size_t i = 0; i < nodes->count; i++) {
        Node node = nodes->items[i];
        if (node_symbol(node)->kind == SYMBOL_SECTION) continue;
        rivals.any = true;
        rivals.in_product |= role_is_product(node) && str_ends(text, node_name(node));
    }
    return rivals;
}

/* A table or a column that is named in full stands beside a definition, and so does ".button". Any other entry gives
 * way to it. */
static bool stands_beside_rivals(const NamedEntry *entry) {
    const Symbol *symbol = node_symbol(entry->node);
    if (!entry->is_whole_name || symbol->kind == SYMBOL_KEY) return false;
    return symbol->kind != SYMBOL_STYLE || symbol->value.len;
}

static Nodes with_entries(Arena *arena, const Nodes *others, const NamedEntries *entries, Str text) {
    Rivals rivals = rivals_among(others, text);
    Nodes all = {0};
    bool is_selector = str_starts(text, S(".")) || str_starts(text, S("#"));
    bool others_lead = rivals.in_product || (rivals.any && !role_is_product(entries->items[0].node));
    for (size_t i = 0; others_lead && !is_selector && i < others->count; i++) vec_push(arena, &all, others->items[i]);
    for (size_t i = 0; i < entries->count; i++) {
        const NamedEntry *entry = &entries->items[i];
        bool is_kept = !rivals.any || (stands_beside_rivals(entry) && (entry->is_same_case || !rivals.in_product));
        if (is_kept) vec_push(arena, &all, entry->node);
    }
    if (is_selector && all.count) return all;
    for (size_t i = 0; (!others_lead || is_selector) && i < others->count; i++) vec_push(arena, &all, others->items[i]);
    return all;
}

Nodes lookup_exact(const Corpora *corpora, Str text) {
    NamedEntries entries = entries_named(corpora, text);
    text = str_trim(text);
    Corpora meant = corpora_narrow(corpora, &text);
    Arena *arena = corpora->arena;
    size_t colon = path_find_colon(text);
    Str path = path_normalize(arena, str_slice(text, 0, colon));
    bool starts_with_file = language_may_parse(path);

    FoundList found = {0};
    if (colon != STR_NONE && starts_with_file) {
        Str name = str_skip(text, colon + 1);
        if (str_starts(name, S(":"))) name = str_skip(name, 1);
        find_definitions(&meant, (Name){.name = name}, path, false, &found);
        if (!found.count) find_definitions(&meant, name_split(arena, name), path, false, &found);
    }
    if (!found.count) find_definitions(&meant, (Name){.name = text}, S(""), false, &found);
    /* "net/tcp.c" is no definition `c`, whether or not that file exists. */
    bool is_only_a_path = starts_with_file && colon == STR_NONE && str_find_char(path, '/') != STR_NONE;
    if (!found.count && !is_only_a_path) find_definitions(&meant, name_split(arena, text), S(""), false, &found);
    bool may_guess = !starts_with_file && !entries.count;
    if (!found.count && may_guess) find_definitions(&meant, name_split(arena, text), S(""), true, &found);
    for (size_t i = 0; colon == STR_NONE && i < meant.count; i++) find_files(meant.items[i], text, &found);
    Nodes nodes = in_order(arena, &found);
    return entries.count ? with_entries(arena, &nodes, &entries, text) : nodes;
}

/* Their names are put together, as "DELETE /photos/:id" and "card__title" are, and need not be in their text. */
static void keep_files_with_made_names(Corpus *corpus, bool *is_ruled_out) {
    FileIndexes with_routes = corpus_files_with(corpus, clue_reference(WEB_KEY_ROUTES));
    for (size_t i = 0; i < with_routes.count; i++) is_ruled_out[with_routes.items[i]] = false;
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        if (str_is(corpus_file(corpus, file)->format, "scss")) is_ruled_out[file] = false;
    }
}

/* Most qualified names are made of a file's path and of identifiers in its text. By FileIndex: whether the file lacks
 * one of those in `wanted`. */
static const bool *rule_out_files(Corpus *corpus, Str wanted) {
    bool *is_ruled_out = ARENA_NEW(corpus->arena, bool, corpus->files.count);
    Str identifier;
    for (size_t i = 0; i < SIFTED_IDENTIFIERS_MAX && words_next_identifier(&wanted, &identifier); i++) {
        /* The name that is given to an export with none. */
        if (str_contains(S("default"), identifier)) continue;
        const bool *may_hold = corpus_may_hold(corpus, identifier);
        Arena scratch = {0};
        for (FileIndex file = 0; file < corpus->files.count; file++) {
            if (!may_hold[file] && !str_contains(str_lower(&scratch, corpus_path(corpus, file)), identifier))
                is_ruled_out[file] = true;
        }
        arena_free(&scratch);
    }
    keep_files_with_made_names(corpus, is_ruled_out);
    return is_ruled_out;
}

/* `wanted` is in lower case. */
static void find_parts(Corpus *corpus, Str wanted, FoundList *found) {
    const bool *is_ruled_out = corpus_is_large(corpus) ? rule_out_files(corpus, wanted) : NULL;
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        if (is_ruled_out && is_ruled_out[file]) continue;
        if (str_is(corpus_file(corpus, file)->format, "text")) continue;
        const Outline *outline = corpus_outline(corpus, file);
        for (Node node = {corpus, file, 1}; node.index < outline->symbols.count; node.index++) {
            Str name = outline->symbols.items[node.index].name;
            if (!name.len || !str_contains(str_lower(corpus->arena, node_qname(node)), wanted)) continue;
            bool in_name = str_contains(str_lower(corpus->arena, name), wanted);
            double merit = in_name ? 1 + (double)wanted.len / (double)name.len : 0;
            if (!node_is_overlay(node)) {
                add_found(found, node, merit);
            } else if (str_contains(str_lower(corpus->arena, node_label(node)), wanted)) {
                add_found(found, node, merit - MERIT_MAX);
            }
        }
    }
}

Nodes lookup_partial(const Corpora *corpora, Str text) {
    FoundList found = {0};
    Str wanted = str_lower(corpora->arena, str_trim(text));
    for (size_t i = 0; i < corpora->count; i++) find_parts(corpora->items[i], wanted, &found);
    return in_order(corpora->arena, &found);
}

static void add_stubs(Binder *binder, FileIndex file, Str word, Map *seen, Nodes *stubs) {
    Corpus *corpus = binder->corpus;
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->name, word) && !str_equal(title_of_module(import->module), word)) continue;
        Node stub = node_for_import(corpus, file, i);
        if (bind_import(binder, file, import).kind == BOUND_OUTSIDE && map_add(corpus->arena, seen, node_name(stub), 0))
            vec_push(corpus->arena, stubs, stub);
    }
}

static void find_stubs(Corpus *corpus, const Query *query, Nodes *stubs) {
    Map seen = {0};
    Binder binder = binder_new(corpus);
    Str rest = query->text;
    Str word;
    for (size_t words = 0; words < EXTERNAL_WORDS_MAX && str_next(&rest, ' ', &word); words++) {
        word = expression_last_name(word);
        if (!word.len) continue;
        FileIndexes files = corpus_files_with(corpus, clue_reference(word));
        for (size_t i = 0; i < MIN(files.count, EXTERNAL_FILES_MAX); i++)
            add_stubs(&binder, files.items[i], word, &seen, stubs);
    }
}

Nodes lookup_external(const Corpora *corpora, const Query *query, size_t limit) {
    Nodes stubs = {0};
    for (size_t i = 0; i < corpora->count && stubs.count < limit; i++) find_stubs(corpora->items[i], query, &stubs);
    stubs.count = MIN(stubs.count, limit);
    return stubs;
}
