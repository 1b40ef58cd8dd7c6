#include "code/graph/impact.h"

#include "base/text.h"
#include "code/search/priors.h"
#include "ops/code/edge_lists.h"

enum { NODES_MAX = 10000, FARTHER_LISTED_MAX = 12, MENTIONS_LISTED_MAX = 20 };

#define LIKELY_SHARE 0.75

typedef struct {
    FileIndex file;
    size_t distance;
} ReachedFile;

typedef struct {
    Repo *repo;
    Node target;
    Str direction;
    size_t depth;
    size_t neighbor_limit;
    Edges incoming;
    Edges outgoing;
    Mentions mentions;
    Radius radius[2]; /* by Direction */
    Radius routes;    /* those of upstream that are web routes */
    Radius tests;
    VEC(ReachedFile) files; /* nearest first */
} Impact;

static int nearest_first(const void *left, const void *right) {
    const ReachedFile *a = left;
    const ReachedFile *b = right;
    return a->distance != b->distance ? COMPARE(a->distance, b->distance) : COMPARE(a->file, b->file);
}

static void gather_files(Impact *impact) {
    Arena *arena = impact->repo->arena;
    vec_push(arena, &impact->files, (ReachedFile){impact->target.file, 0});
    for (size_t side = 0; side < COUNT_OF(impact->radius); side++) {
        for (size_t i = 0; i < impact->radius[side].list.count; i++) {
            const Reached *reached = &impact->radius[side].list.items[i];
            vec_push(arena, &impact->files, (ReachedFile){reached->edge.node.file, reached->distance});
        }
    }
    vec_sort(&impact->files, nearest_first);
    IntMap seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < impact->files.count; i++) {
        if (int_map_add(arena, &seen, impact->files.items[i].file))
            impact->files.items[kept++] = impact->files.items[i];
    }
    impact->files.count = kept;
}

static void gather_routes_and_tests(Impact *impact) {
    Repo *repo = impact->repo;
    for (size_t i = 0; i < impact->radius[UPSTREAM].list.count; i++) {
        Reached reached = impact->radius[UPSTREAM].list.items[i];
        SymbolKind kind = node_symbol(repo, reached.edge.node)->kind;
        bool in_tests = prior_is_test(repo, reached.edge.node);
        if (kind == SYMBOL_ROUTE && !in_tests) vec_push(repo->arena, &impact->routes.list, reached);
        if (in_tests && (symbol_is_callable(kind) || kind == SYMBOL_TEST))
            vec_push(repo->arena, &impact->tests.list, reached);
    }
}

static void skip_edges(Edges *edges, size_t count) {
    count = MIN(count, edges->list.count);
    if (count) edges->list.items += count;
    edges->list.count -= count;
}

static Impact assess(const Request *request, Binder *binder, Node target) {
    Impact impact = {binder->repo, target, request_text(request, "direction"), code_count(request, "depth", 0),
                     .neighbor_limit = code_count(request, "neighbor_limit", 1)};
    size_t node_limit = MIN(code_count(request, "max_nodes", 1), NODES_MAX);
    impact.incoming = edges_incoming(binder, target, EDGES_ALL_FILES);
    impact.outgoing = edges_outgoing(binder, target);
    impact.mentions = impact_mentions(binder->repo, target, &impact.incoming);
    if (!str_is(impact.direction, "down"))
        impact.radius[UPSTREAM] = impact_radius(binder, target, UPSTREAM, impact.depth, node_limit);
    if (!str_is(impact.direction, "up"))
        impact.radius[DOWNSTREAM] = impact_radius(binder, target, DOWNSTREAM, impact.depth, node_limit);
    skip_edges(&impact.incoming, code_count(request, "offset", 0));
    gather_files(&impact);
    gather_routes_and_tests(&impact);
    return impact;
}

static void put_reached(JsonWriter *json, Repo *repo, const Reached *reached, const char *direction) {
    Node node = reached->edge.node;
    json_open_object(json, NULL);
    json_open_object(json, "node");
    json_put_str(json, "id", node_id(repo, node));
    json_put_c(json, "kind", node_kind(repo, node));
    json_put_str(json, "name", node_name(repo, node));
    json_put_str(json, "qname", node_qname(repo, node));
    json_put_str(json, "path", repo_path(repo, node.file));
    put_lines(json, repo, node);
    json_close_object(json);
    json_put_size(json, "distance", reached->distance);
    json_put_c(json, "direction", direction);
    json_put_c(json, "via", edge_kind_name(reached->edge.kind));
    json_put_str(json, "via_qname", node_qname(repo, reached->via));
    json_put_str(json, "detail", reached->edge.detail);
    json_put_c(json, "confidence", reached->confidence);
    json_put_c(json, "scope", reached->edge.kind == EDGE_IMPORTS ? "conservative_file" : "precise_symbol");
    json_close_object(json);
}

static void put_radius(JsonWriter *json, const char *key, Repo *repo, const Radius *radius, const char *direction) {
    json_open_array(json, key);
    for (size_t i = 0; i < radius->list.count; i++) put_reached(json, repo, &radius->list.items[i], direction);
    json_close_array(json);
}

static void put_extent(JsonWriter *json, const Impact *impact) {
    if (impact->depth) {
        json_put_size(json, "depth", impact->depth);
    } else {
        json_put_null(json, "depth");
    }
    json_put_str(json, "depth_label", impact->depth ? str_format(impact->repo->arena, "%zu", impact->depth) : S("all"));
    json_put_str(json, "direction", impact->direction);
    json_put_bool(json, "truncated", impact->radius[UPSTREAM].truncated || impact->radius[DOWNSTREAM].truncated);
}

static void put_totals(JsonWriter *json, const Impact *impact) {
    json_put_size(json, "upstream", impact->radius[UPSTREAM].list.count);
    json_put_size(json, "downstream", impact->radius[DOWNSTREAM].list.count);
    json_put_size(json, "files", impact->files.count);
    json_put_size(json, "entrypoints", impact->routes.list.count);
    json_put_size(json, "tests", impact->tests.list.count);
}

static void put_blast_radius(JsonWriter *json, const Impact *impact) {
    static const char *const SIDES[] = {"upstream", "downstream"};
    size_t imports = 0;
    json_open_object(json, "blast_radius");
    json_put_str(json, "target_id", node_id(impact->repo, impact->target));
    put_extent(json, impact);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        const Radius *radius = &impact->radius[side];
        put_radius(json, SIDES[side], impact->repo, radius, SIDES[side]);
        for (size_t i = 0; i < radius->list.count; i++) imports += radius->list.items[i].edge.kind == EDGE_IMPORTS;
    }
    put_radius(json, "entrypoints", impact->repo, &impact->routes, "upstream");
    put_radius(json, "tests", impact->repo, &impact->tests, "upstream");
    json_open_array(json, "files");
    for (size_t i = 0; i < impact->files.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "path", repo_path(impact->repo, impact->files.items[i].file));
        json_put_size(json, "distance", impact->files.items[i].distance);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_object(json, "stats");
    put_totals(json, impact);
    json_put_size(json, "conservative_file_expansions", imports);
    json_close_object(json);
    json_close_object(json);
}

static void put_mentions(JsonWriter *json, const Impact *impact) {
    json_open_array(json, "mentions");
    for (size_t i = 0; i < MIN(impact->mentions.count, impact->neighbor_limit); i++) {
        Mention mention = impact->mentions.items[i];
        json_open_object(json, NULL);
        json_put_str(json, "qname", node_qname(impact->repo, mention.in));
        json_put_str(json, "path", repo_path(impact->repo, mention.in.file));
        json_put_int(json, "line", mention.line);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_impact(JsonWriter *json, const Impact *impact) {
    static const char *const LISTS[] = {"callers", "callees", "incoming", "outgoing"};
    size_t totals[COUNT_OF(LISTS)];
    json_open_object(json, NULL);
    put_node(json, "target", impact->repo, impact->target);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        totals[i] =
            put_edges(json, LISTS[i], impact->repo, impact->target, i % 2 ? &impact->outgoing : &impact->incoming,
                      i < 2 ? CALLS_ONLY : ALL_EDGES, impact->neighbor_limit);
    }
    put_mentions(json, impact);
    json_open_array(json, "files");
    for (size_t i = 0; i < impact->files.count; i++)
        json_put_str(json, NULL, repo_path(impact->repo, impact->files.items[i].file));
    json_close_array(json);
    json_open_object(json, "summary");
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) json_put_size(json, LISTS[i], totals[i]);
    json_put_size(json, "mentions", impact->mentions.count);
    put_totals(json, impact);
    put_extent(json, impact);
    json_close_object(json);
    put_blast_radius(json, impact);
    json_close_object(json);
}

static void write_mentions(Buf *out, const Impact *impact) {
    const Mentions *mentions = &impact->mentions;
    size_t shown = MIN(mentions->count, MIN(impact->neighbor_limit, MENTIONS_LISTED_MAX));
    if (mentions->count) buf_format(out, "also mentioned in (%zu):\n", mentions->count);
    for (size_t i = 0; i < shown; i++) {
        buf_add_c(out, "  ");
        add_site(out, impact->repo, mentions->items[i].in, mentions->items[i].line);
        buf_add_char(out, '\n');
    }
    if (shown < mentions->count) buf_format(out, "  and %zu more\n", mentions->count - shown);
}

/* What lies past the edges that are listed one by one. */
static void write_farther(Buf *out, const Impact *impact, Direction side) {
    const Radius *radius = &impact->radius[side];
    IntMap files = {0};
    Buf listed = {0};
    size_t count = 0;
    for (size_t i = 0; i < radius->list.count; i++) {
        const Reached *reached = &radius->list.items[i];
        if (node_equal(reached->via, impact->target)) continue;
        int_map_add(impact->repo->arena, &files, reached->edge.node.file);
        if (++count > FARTHER_LISTED_MAX) continue;
        buf_add_c(&listed, "  ");
        add_target(&listed, impact->repo, reached->edge.node);
        buf_add_c(&listed, "  via ");
        text_add_one_line(&listed, node_name(impact->repo, reached->via));
        buf_add_char(&listed, '\n');
    }
    if (count)
        buf_format(out, "farther %s (%zu%s in %zu file%s):\n", side == UPSTREAM ? "upstream" : "downstream", count,
                   radius->truncated ? "+" : "", files.count, plural(files.count));
    buf_add(out, buf_str(&listed));
    if (count > FARTHER_LISTED_MAX) buf_format(out, "  and %zu more (--json lists them)\n", count - FARTHER_LISTED_MAX);
    buf_free(&listed);
}

static void write_reaching(Buf *out, Repo *repo, const char *what, const Radius *radius) {
    size_t count = radius->list.count;
    if (count) buf_format(out, "%s that reach it (%zu):\n", what, count);
    for (size_t i = 0; i < MIN(count, FARTHER_LISTED_MAX); i++) {
        buf_add_c(out, "  ");
        add_target(out, repo, radius->list.items[i].edge.node);
        buf_add_c(out, radius->list.items[i].edge.certainty == EDGE_CERTAIN ? "\n" : "  (by name only)\n");
    }
    if (count > FARTHER_LISTED_MAX) buf_format(out, "  and %zu more (--json lists them)\n", count - FARTHER_LISTED_MAX);
}

static void write_impact(Buf *out, const Impact *impact) {
    buf_add_c(out, "## ");
    add_node(out, impact->repo, impact->target);
    buf_add_char(out, '\n');
    uint32_t error_line = repo_outline(impact->repo, impact->target.file)->error_line;
    if (error_line)
        buf_format(out, "note: the grammar rejects line %u of this file, so this may be incomplete\n", error_line);
    if (!str_is(impact->direction, "down")) {
        size_t before = out->len;
        write_edges(out, impact->repo, &impact->incoming, true, false, impact->neighbor_limit);
        if (out->len == before)
            buf_add_c(out, repo_language(impact->repo, impact->target.file)
                               ? "no calls found\n"
                               : "callers unknown: this kind of file is searched as text only\n");
        write_mentions(out, impact);
        write_farther(out, impact, UPSTREAM);
        write_reaching(out, impact->repo, "routes", &impact->routes);
        write_reaching(out, impact->repo, "tests", &impact->tests);
    }
    if (!str_is(impact->direction, "up")) {
        write_edges(out, impact->repo, &impact->outgoing, false, false, impact->neighbor_limit);
        write_farther(out, impact, DOWNSTREAM);
    }
}

/* A declaration or an overload has the same users as what it stands beside. */
static Nodes without_repeats(Repo *repo, Nodes nodes) {
    size_t kept = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        bool repeat = false;
        for (size_t j = 0; j < kept && !repeat && nodes.items[i].index; j++)
            repeat = edges_same_thing(repo, nodes.items[j], nodes.items[i]);
        if (!repeat) nodes.items[kept++] = nodes.items[i];
    }
    nodes.count = kept;
    return nodes;
}

/* Namesakes in tests, stubs and vendored copies are rarely the ones meant. They sort last. */
static size_t count_likely(Repo *repo, const Nodes *targets) {
    size_t count = 0;
    while (count < targets->count && prior_of_file(repo, targets->items[count].file, false) >=
                                         LIKELY_SHARE * prior_of_file(repo, targets->items[0].file, false))
        count++;
    return count;
}

static Nodes best_match(Repo *repo, Str text) {
    Query query = query_read(repo->arena, repo->stemmer, text);
    Nodes nodes = {0};
    if (query.locations.count) return nodes;
    Ranking ranking = rank_query(repo, &query, &(RankOptions){.limit = 1});
    if (ranking.match == MATCH_GOOD) vec_push(repo->arena, &nodes, ranking.hits.items[0].node);
    return nodes;
}

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    (void)err;
    Str text = str_trim(request_text(request, "target"));
    Nodes targets = without_repeats(repo, find_targets(repo, text));
    bool exact = targets.count > 0;
    if (!exact) targets = best_match(repo, text);
    size_t shown = MIN(request_has(request, "limit") ? targets.count : count_likely(repo, &targets),
                       code_count(request, "limit", 1));
    Binder binder = binder_new(repo);
    Buf *out = &reply->body;
    JsonWriter json = {0};
    if (request->json) {
        json = reply_open_json(reply);
        json_put_str(&json, "query", text);
        json_put_bool(&json, "exact", exact);
        json_open_array(&json, "results");
    } else if (!exact) {
        buf_add_c(out, "Nothing is named ");
        text_add_one_line(out, text);
        Str skipped = repo_explain_skip(repo, text);
        buf_add_c(out, skipped.len ? ". " : ".");
        text_add_one_line(out, skipped);
        buf_add_c(out, targets.count ? " The best match:\n" : "\n");
    }
    for (size_t i = 0; i < targets.count && i < shown; i++) {
        Impact impact = assess(request, &binder, targets.items[i]);
        if (request->json) {
            put_impact(&json, &impact);
        } else {
            if (i) buf_add_char(out, '\n');
            write_impact(out, &impact);
        }
    }
    if (request->json) {
        json_close_array(&json);
        reply_close_json(&json);
    } else if (shown < targets.count) {
        buf_format(out, "\n%zu more with this name: choose one as Class.name or path:line (winnow symbol lists them)\n",
                   targets.count - shown);
    }
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    return code_run(request, "target", answer, reply, err);
}

static const Param PARAMS[] = {
    {"target", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_PHRASE, "TARGET",
     .help = "A name, Class.method, a path, path:line or an id; else the best search result"},
    REPO_PARAM,
    {"limit", PARAM_INTEGER, 0, "N", .help = "The most targets, when several have the name", .fallback = "5"},
    {"neighbor_limit", PARAM_INTEGER, 0, "N", .help = "The most direct edges in each direction", .fallback = "200"},
    {"offset", PARAM_INTEGER, 0, "N", .help = "Pass over this many incoming edges, to page through them"},
    {"depth", PARAM_INTEGER, 0, "N", .help = "How many edges away to look (default: all)"},
    {"max_nodes", PARAM_INTEGER, 0, "N", .help = "The most nodes to reach in each direction, up to 10000",
     .fallback = "1000"},
    {"direction", PARAM_TEXT, 0, "WAY", .help = "Towards its users, or towards what it uses", .fallback = "both",
     .choices = "up down both"},
    {0},
};

const Operation OP_IMPACT = {
    .name = "impact",
    .summary = "What a change to a symbol or file can reach: every call site, and what lies beyond",
    .details =
        "Call sites that are bound by scope, imports or the receiver's type are listed apart from those that match "
        "by name only. Only the former are followed farther.",
    .examples = "winnow impact Uploader.send\nwinnow impact src/backoff.py --direction up --depth 2",
    .params = PARAMS,
    .run = run,
};
