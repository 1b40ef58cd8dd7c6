#include "code/web/routes.h"

#include "code/search/priors.h"
#include "code/web/file_routes.h"
#include "code/web/keys.h"
#include "code/web/mounts.h"

typedef VEC(Route) RouteList;

typedef VEC(size_t) Positions;

/* All of it is in the corpus's memo arena. */
typedef struct {
    IntMap file_numbers;
    VEC(Routes) by_file;
    bool has_all;
    VEC(const Route *) all;
    Map shelf_numbers; /* by a route's last literal segment, in lower case */
    VEC(Positions) shelves;
} Table;

static Table *table_of(Corpus *corpus) {
    static const char OWNER;
    return corpus_memo(corpus, &OWNER, sizeof(Table));
}

static void add_route(RouteList *list, Route route) {
    Arena *arena = corpus_memo_arena(route.node.corpus);
    route.path = str_copy(arena, url_rooted(route.node.corpus->arena, route.path));
    route.trouble = str_copy(arena, route.trouble);
    route.url = url_of_route(arena, route.path);
    vec_push(arena, list, route);
}

static Str replace_token(Arena *arena, Str path, Str token, Str name, Str ending) {
    size_t at = str_find(path, token);
    if (at == STR_NONE) return path;
    if (str_ends(name, ending)) name.len -= ending.len;
    return str_splice(arena, path, at, at + token.len, name);
}

/* ASP.NET's names for the class and the method. */
static Str with_tokens_replaced(Node route, Str path) {
    Node method = node_parent(route);
    path = replace_token(route.corpus->arena, path, S("[controller]"), node_owner_name(method), S("Controller"));
    return replace_token(route.corpus->arena, path, S("[action]"), node_symbol(method)->name, S("Async"));
}

static void add_mounted(Binder *binder, RouteList *list, Node node, const WebFact *fact) {
    WebPath own = constants_fill(binder, node.file, fact);
    WebPaths prefixes = mounts_prefixes(binder, node.file, fact);
    for (size_t i = 0; i < prefixes.count; i++) {
        const WebPath *prefix = &prefixes.items[i];
        Str path = url_join(node.corpus->arena, prefix->path, own.path);
        if (fact->flags & WEB_HANDLED_BY_PARENT) path = with_tokens_replaced(node, path);
        add_route(list,
                  (Route){node, fact, fact->verb, path, .trouble = own.trouble.len ? own.trouble : prefix->trouble});
    }
}

static Node default_export(Binder *binder, FileIndex file) {
    Node whole = {binder->corpus, file, 0};
    if (!node_language(whole)) return whole;
    Binding binding = bind_import(binder, file, &(Import){THIS_MODULE, .name = DEFAULT_EXPORT});
    return binding.kind == BOUND && binding.target.file == file ? binding.target : whole;
}

static void add_page_code(RouteList *list, Node file, Str path) {
    const Outline *outline = node_outline(file);
    for (Node node = file; ++node.index < outline->symbols.count;) {
        const Symbol *symbol = &outline->symbols.items[node.index];
        if (symbol->parent || !str_among(symbol->name, "load actions")) continue;
        add_route(list,
                  (Route){node, NULL, str_is(symbol->name, "load") ? S("GET") : S("POST"), path, .is_page = true});
    }
}

static Routes read_file(Binder *binder, FileIndex file) {
    Corpus *corpus = binder->corpus;
    const Outline *outline = corpus_outline(corpus, file);
    FileRoute place = file_route_of(corpus, file);
    RouteList list = {0};
    for (size_t i = 0; i < outline->web.count; i++) {
        const WebFact *fact = &outline->web.items[i];
        Node node = {corpus, file, fact->symbol};
        if (fact->kind != WEB_ROUTE) continue;
        if (!(fact->flags & WEB_PATH_FROM_FILE)) {
            add_mounted(binder, &list, node, fact);
        } else if (place.kind != FILE_ROUTE_NONE) {
            add_route(&list, (Route){node, fact, place.verb.len ? place.verb : fact->verb, .path = place.path});
        }
    }
    if (!list.count && place.kind == FILE_ROUTE_PAGE_CODE) add_page_code(&list, (Node){corpus, file, 0}, place.path);
    bool is_page = place.kind == FILE_ROUTE_PAGE;
    if (!list.count && (is_page || place.kind == FILE_ROUTE_HANDLER)) {
        Str verb = is_page ? S("GET") : WEB_ANY_VERB;
        add_route(&list, (Route){default_export(binder, file), NULL, verb, place.path, .is_page = is_page});
    }
    return (Routes){list.items, list.count};
}

Routes routes_in_file(Binder *binder, FileIndex file) {
    Table *table = table_of(binder->corpus);
    Arena *arena = corpus_memo_arena(binder->corpus);
    size_t number = int_map_number(arena, &table->file_numbers, file);
    if (number == table->by_file.count) vec_push(arena, &table->by_file, read_file(binder, file));
    return table->by_file.items[number];
}

/* A file's routes are in the order of their symbols. */
Routes routes_of_node(Binder *binder, Node node) {
    Routes all = routes_in_file(binder, node.file);
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all.items[middle].node.index < node.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t end = low;
    while (end < all.count && all.items[end].node.index == node.index) end++;
    return end > low ? (Routes){all.items + low, end - low} : (Routes){0};
}

Str routes_name(Corpus *corpus, FileIndex file, uint32_t symbol) {
    Binder binder = binder_new(corpus);
    Node node = {corpus, file, symbol};
    Routes routes = routes_of_node(&binder, node);
    if (!routes.count) return node_symbol(node)->name;
    return str_format(corpus->arena, "%.*s %.*s", STR_ARG(routes.items->verb), STR_ARG(routes.items->path));
}

static void shelve(Arena *arena, Table *table, const Route *route) {
    Str segment = str_lower(arena, url_last_literal(&route->url));
    if (map_add(arena, &table->shelf_numbers, segment, table->shelves.count))
        vec_push(arena, &table->shelves, (Positions){0});
    Positions *shelf = &table->shelves.items[map_get(&table->shelf_numbers, segment, 0)];
    vec_push(arena, shelf, table->all.count);
    vec_push(arena, &table->all, route);
}

static const Table *whole_table(Binder *binder) {
    Corpus *corpus = binder->corpus;
    Table *table = table_of(corpus);
    if (table->has_all) return table;
    table->has_all = true;
    FileIndexes declaring = corpus_files_with(corpus, clue_reference(WEB_KEY_ROUTES));
    size_t next = 0;
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        bool declares = next < declaring.count && declaring.items[next] == file;
        next += declares;
        if (!declares && file_route_of(corpus, file).kind <= FILE_ROUTE_BY_VERB) continue;
        Routes routes = routes_in_file(binder, file);
        for (size_t i = 0; i < routes.count; i++) shelve(corpus_memo_arena(corpus), table, &routes.items[i]);
    }
    return table;
}

static int rising(const void *left, const void *right) {
    return COMPARE(*(const size_t *)left, *(const size_t *)right);
}

/* The routes whose last literal segment the URL has, and those that have none. */
static Positions candidates_for(Arena *arena, const Table *table, const Url *url) {
    Positions candidates = {0};
    IntMap seen = {0};
    for (size_t i = 0; i <= url->segments.count; i++) {
        Str segment = i < url->segments.count ? str_lower(arena, url->segments.items[i].text) : S("");
        const MapEntry *entry = map_find(&table->shelf_numbers, segment);
        if (!entry || !int_map_add(arena, &seen, entry->value)) continue;
        const Positions *shelf = &table->shelves.items[entry->value];
        for (size_t j = 0; j < shelf->count; j++) vec_push(arena, &candidates, shelf->items[j]);
    }
    vec_sort(&candidates, rising);
    return candidates;
}

/* What decides between routes, the weightiest first. */
enum { MERIT_NOT_A_TEST, MERIT_KIND, MERIT_SAME_FILE, MERIT_SCORE, MERIT_OWN_VERB, MERITS };

static int compare_merits(const int *a, const int *b) {
    for (size_t i = 0; i < MERITS; i++) {
        if (a[i] != b[i]) return COMPARE(a[i], b[i]);
    }
    return 0;
}

static RouteMatch match_as_written(Binder *binder, Str verb, const Url *url, Pages pages, FileIndex from) {
    const Table *table = whole_table(binder);
    RouteMatch match = {0};
    int best[MERITS] = {0};
    Arena scratch = {0};
    Positions candidates = candidates_for(&scratch, table, url);
    for (size_t i = 0; i < candidates.count; i++) {
        const Route *route = table->all.items[candidates.items[i]];
        bool has_verb = str_equal(route->verb, verb);
        if (verb.len && !has_verb && !str_equal(route->verb, WEB_ANY_VERB)) continue;
        UrlFit fit = route->is_page && pages == WITHOUT_PAGES ? (UrlFit){0} : url_fit(&route->url, url);
        bool is_all_computed = fit.kind == URL_FITS_ANYTHING && route->trouble.len;
        if (fit.kind == URL_FITS_NOT || is_all_computed) continue;
        bool is_own = route->node.file == from;
        bool counts = fit.kind > URL_FITS_ANYTHING && (is_own || !prior_is_test(route->node));
        int merits[MERITS] = {counts, (int)fit.kind, is_own, fit.score, has_verb};
        int order = compare_merits(merits, best);
        if (order < 0) continue;
        if (order > 0) match = (RouteMatch){.kind = fit.kind};
        memcpy(best, merits, sizeof best);
        bool is_repeat = match.routes.count && node_equal((*vec_last(&match.routes))->node, route->node);
        if (!is_repeat) vec_push(binder->corpus->arena, &match.routes, route);
    }
    arena_free(&scratch);
    return match;
}

RouteMatch routes_match(Binder *binder, Str verb, const Url *url, Pages pages, FileIndex from) {
    RouteMatch match = match_as_written(binder, verb, url, pages, from);
    Url bare;
    if (match.kind == URL_FITS_WHOLE || !url_without_format(binder->corpus->arena, url, &bare)) return match;
    RouteMatch other = match_as_written(binder, verb, &bare, pages, from);
    const Language *language = other.routes.count ? node_language(other.routes.items[0]->node) : NULL;
    return language && language->routes_take_formats && other.kind > match.kind ? other : match;
}
