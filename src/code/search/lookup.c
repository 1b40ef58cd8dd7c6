#include "code/search/lookup.h"

#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/graph/bind.h"
#include "code/search/priors.h"

enum { EXTERNAL_WORDS_MAX = 4, EXTERNAL_FILES_MAX = 20 };

typedef struct {
    Node node;
    double merit;
} Found;

typedef VEC(Found) FoundList;

static bool has_part(Str text, char separator, Str wanted) {
    for (Str part; str_next(&text, separator, &part);) {
        if (str_equal_caseless(part, wanted)) return true;
    }
    return false;
}

bool lookup_qualifies(Repo *repo, Node node, Str qualifier) {
    Str label = node_label(repo, node);
    Str outer = str_slice(label, 0, label.len - MIN(label.len, node_symbol(repo, node)->name.len + 1));
    Str last = expression_last_name(qualifier);
    if (!last.len) return false;
    if (outer.len) return str_equal_caseless(expression_last_name(outer), last);
    const Language *language = repo_language(repo, node.file);
    if (language && language->open_namespaces && ascii_is_lower(last.data[0])) return true;
    Str module = path_without_extension(repo_path(repo, node.file));
    return has_part(module, '/', last) || str_equal_caseless(path_name(repo->root), last);
}

/* How many of the qualifier's parts are in the node's qualified name: among several `Client.get`, that picks one. */
static size_t qualifier_fit(Repo *repo, Node node, Str qualifier) {
    Str qname = node_qname(repo, node);
    size_t fit = 0;
    for (Str part; str_next(&qualifier, '.', &part);) fit += has_part(qname, '.', part);
    return fit;
}

static int best_first(const void *left, const void *right) {
    const Found *a = left;
    const Found *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : COMPARE(node_key(a->node), node_key(b->node));
}

static void add_found(Repo *repo, FoundList *found, Node node, double merit) {
    const Symbol *symbol = node_symbol(repo, node);
    double prior = prior_of_file(repo, node.file, false) * prior_of_symbol(repo, node, false);
    vec_push(repo->arena, found, (Found){node, merit + prior + (symbol_is_type(symbol->kind) ? 0.01 : 0)});
}

static Nodes in_order(Repo *repo, FoundList *found) {
    Nodes nodes = {0};
    vec_sort(found, best_first);
    for (size_t i = 0; i < found->count; i++) vec_push(repo->arena, &nodes, found->items[i].node);
    return nodes;
}

/* With `loosely`, the qualifier's last part may be anywhere in the qualified name: callers often know a module by a
 * name that its own file does not use. */
static void find_definitions(Repo *repo, Name name, Str in_path, bool loosely, FoundList *found) {
    Nodes nodes = nodes_named(repo, S(""), name.name);
    size_t best_fit = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        if (node_symbol(repo, node)->kind == SYMBOL_IMPL ||
            (in_path.len && !path_ends_with(repo_path(repo, node.file), in_path)))
            continue;
        bool qualifies = loosely ? qualifier_fit(repo, node, expression_last_name(name.qualifier)) > 0
                                 : lookup_qualifies(repo, node, name.qualifier);
        if (name.qualifier.len && !qualifies) continue;
        size_t fit = qualifier_fit(repo, node, name.qualifier);
        if (fit > best_fit) found->count = 0;
        best_fit = MAX(best_fit, fit);
        if (fit == best_fit) add_found(repo, found, node, str_equal(node_symbol(repo, node)->name, name.name));
    }
}

/* `export default () => ...` goes by the name of its file. */
static void add_nameless_export(Repo *repo, FoundList *found, FileIndex file, Str name) {
    if (!str_equal(path_without_extension(path_name(repo_path(repo, file))), name)) return;
    const Outline *outline = repo_outline(repo, file);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (!symbol->parent && str_is(symbol->name, "default")) add_found(repo, found, (Node){file, i}, 1);
    }
}

Nodes lookup_exact(Repo *repo, Str text) {
    FoundList found = {0};
    text = str_trim(text);
    size_t colon = str_find_char(text, ':');
    Str path = path_normalize(repo->arena, str_slice(text, 0, colon));
    if (path_is_within(path, repo->root)) path = str_skip(path, repo->root.len + 1);
    if (colon != STR_NONE && language_may_parse(path)) {
        find_definitions(
            repo, query_split_name(repo->arena, str_skip(text, colon + 1 + str_starts(str_skip(text, colon), S("::")))),
            path, false, &found);
    }
    if (!found.count) find_definitions(repo, (Name){.name = text}, S(""), false, &found);
    if (!found.count) find_definitions(repo, query_split_name(repo->arena, text), S(""), false, &found);
    if (!found.count && !language_may_parse(path))
        find_definitions(repo, query_split_name(repo->arena, text), S(""), true, &found);
    for (FileIndex file = 0; colon == STR_NONE && file < repo->files.count; file++) {
        add_nameless_export(repo, &found, file, text);
        if (path_ends_with(repo_path(repo, file), path))
            add_found(repo, &found, (Node){file, 0}, str_equal(repo_path(repo, file), path));
    }
    return in_order(repo, &found);
}

Nodes lookup_partial(Repo *repo, Str text) {
    FoundList found = {0};
    Str wanted = str_lower(repo->arena, str_trim(text));
    for (FileIndex file = 0; file < repo->files.count; file++) {
        if (str_is(repo->files.items[file].format, "text")) continue;
        const Outline *outline = repo_outline(repo, file);
        for (Node node = {file, 1}; node.index < outline->symbols.count; node.index++) {
            Str name = outline->symbols.items[node.index].name;
            if (!name.len || !str_contains(str_lower(repo->arena, node_qname(repo, node)), wanted)) continue;
            bool in_name = str_contains(str_lower(repo->arena, name), wanted);
            add_found(repo, &found, node, in_name ? 1 + (double)wanted.len / (double)name.len : 0);
        }
    }
    return in_order(repo, &found);
}

static void add_stubs(Binder *binder, FileIndex file, Str word, Map *seen, Nodes *stubs) {
    Repo *repo = binder->repo;
    const Outline *outline = repo_outline(repo, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->name, word) && !str_equal(keys_module_name(import->module), word)) continue;
        Node stub = node_for_import(repo, file, i);
        if (bind_import(binder, file, import).kind == BOUND_OUTSIDE &&
            map_add(repo->arena, seen, node_name(repo, stub), 0))
            vec_push(repo->arena, stubs, stub);
    }
}

Nodes lookup_external(Repo *repo, const Query *query, size_t limit) {
    Nodes stubs = {0};
    Map seen = {0};
    Binder binder = binder_new(repo);
    Str rest = query->text;
    Str word;
    for (size_t words = 0; words < EXTERNAL_WORDS_MAX && str_next(&rest, ' ', &word); words++) {
        word = expression_last_name(word);
        PostingList files = word.len ? repo_postings(repo, key_of_reference(word)) : (PostingList){0};
        for (size_t i = 0; i < MIN(files.count, EXTERNAL_FILES_MAX); i++)
            add_stubs(&binder, files.items[i].file, word, &seen, &stubs);
    }
    stubs.count = MIN(stubs.count, limit);
    return stubs;
}
