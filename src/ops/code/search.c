/* search and symbol: lists of nodes. */
#include <math.h>

#include "base/text/text.h"
#include "code/pack/excerpt.h"
#include "code/search/lookup.h"
#include "ops/code/common.h"
#include "ops/code/forms.h"
#include "ops/code/json_budget.h"
#include "ops/code/list_budget.h"
#include "ops/code/result_lines.h"

enum { SIGNATURE_BYTES_MAX = 140 };

static void add_result(Buf *out, Repo *repo, Node node, Str summary) {
    add_node(out, repo, node);
    if (node_is_external(repo, node)) buf_add_c(out, "  (a library's)");
    if (summary.len) buf_add_c(out, " | ");
    excerpt_add_line(out, summary, SIGNATURE_BYTES_MAX);
    buf_add_char(out, '\n');
}

/* Its signature, or for plain lines the one that matches best. */
static Str summarize_hit(Repo *repo, const Ranking *ranking, const Hit *hit) {
    if (hit->line) return str_trim(repo_line(repo, hit->node.file, hit->line));
    SymbolKind kind = node_symbol(repo, hit->node)->kind;
    if (kind != SYMBOL_FILE && kind < SYMBOL_SECTION) return node_signature(repo, hit->node);
    return str_trim(repo_line(repo, hit->node.file, excerpt_plan(repo, &ranking->scores, hit, &(Nodes){0}).best_line));
}

/* "name match: (words 0.91 + named 2.00) x prior 0.40", with the parts that make a difference. */
static void add_explanation(Buf *out, const Hit *hit) {
    buf_format(out, "    %s: (%s %.2f", why_text(hit->why), SCORE_PART_NAMES[PART_WORDS], hit->parts[PART_WORDS]);
    for (Part part = PART_WORDS + 1; part < PARTS; part++) {
        bool factor = part >= PART_PRIOR;
        if (part == PART_PRIOR) buf_add_char(out, ')');
        if (hit->parts[part] != (factor ? 1 : 0))
            buf_format(out, " %c %s %.2f", factor ? 'x' : '+', SCORE_PART_NAMES[part], hit->parts[part]);
    }
    buf_add_char(out, '\n');
}

static void put_result(JsonWriter *json, Repo *repo, Node node, double score, const char *why, const double *parts) {
    json_open_object(json, NULL);
    put_node_keys(json, repo, node, score > 0 ? -round(score * 1e4) / 1e4 : 0);
    json_put_c(json, "why", why);
    if (parts) {
        json_open_object(json, "explain");
        for (Part part = 0; part < PARTS; part++)
            json_put_real(json, SCORE_PART_NAMES[part], round(parts[part] * 1e3) / 1e3);
        json_close_object(json);
    }
    json_close_object(json);
}

static void write_hits(const Request *request, Repo *repo, const Ranking *ranking, const Nodes *external, Buf *out) {
    Buf text = {0};
    add_verdict(&text, ranking, true);
    ResultLines lines = {buf_finish(&text, repo->arena), .narrowing = "narrow the query, or give a path"};
    for (size_t i = 0; i < ranking->hits.count; i++) {
        const Hit *hit = &ranking->hits.items[i];
        add_result(&text, repo, hit->node, summarize_hit(repo, ranking, hit));
        if (request_flag(request, "explain")) add_explanation(&text, hit);
        vec_push(repo->arena, &lines.results, buf_finish(&text, repo->arena));
    }
    for (size_t i = 0; i < external->count; i++) {
        add_result(&text, repo, external->items[i], S(""));
        vec_push(repo->arena, &lines.results, buf_finish(&text, repo->arena));
    }
    result_lines_write(request, repo, &lines, out);
}

static bool answer_search(const Request *request, Repo *repo, Reply *reply, Error *err) {
    Query query = query_read(repo->arena, repo->stemmer, request_text(request, "query"));
    RankOptions options = code_rank_options(request, repo);
    if (!code_check_paths(repo, &options, err)) return false;
    Ranking ranking = rank_query(repo, &query, &options);
    const Hit *hits = ranking.hits.items;
    bool explain = request_flag(request, "explain");
    bool is_filtered = options.excluded_paths.count || options.included_paths.count;
    Nodes external = is_filtered ? (Nodes){0} : lookup_external(repo, &query, options.limit - ranking.hits.count);
    if (!request->json) {
        write_hits(request, repo, &ranking, &external, &reply->body);
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_c(&json, "match", match_text(ranking.match));
    json_open_array(&json, "results");
    for (size_t i = 0; i < ranking.hits.count; i++)
        put_result(&json, repo, hits[i].node, hits[i].score, why_text(hits[i].why), explain ? hits[i].parts : NULL);
    for (size_t i = 0; i < external.count; i++) put_result(&json, repo, external.items[i], 0, why_text(WHY_NAME), NULL);
    json_close_array(&json);
    reply_close_json(&json);
    return json_fit_budget(request, repo, reply, err);
}

static Str say_not_named(Arena *arena, Str name, const Nodes *near) {
    Buf text = {0};
    buf_add_c(&text, "Nothing is named ");
    text_add_one_line(&text, name);
    buf_add_c(&text, near->count ? ". These names contain it:\n" : ".\n");
    return buf_finish(&text, arena);
}

static void write_symbols(const Request *request, Repo *repo, Str preface, const Nodes *nodes, size_t shown, Buf *out) {
    ResultLines lines = {preface, .past_limit = nodes->count - shown,
                         .narrowing = "ask for Class.name or path:name; grep finds them all"};
    for (size_t i = 0; i < shown; i++) {
        Buf text = {0};
        add_result(&text, repo, nodes->items[i], node_signature(repo, nodes->items[i]));
        vec_push(repo->arena, &lines.results, buf_finish(&text, repo->arena));
    }
    result_lines_write(request, repo, &lines, out);
}

static bool answer_symbol(const Request *request, Repo *repo, Reply *reply, Error *err) {
    Str name = str_trim(request_text(request, "name"));
    Nodes nodes = lookup_exact(repo, name);
    bool exact = nodes.count > 0;
    if (!exact) nodes = lookup_partial(repo, name);
    size_t shown = MIN(nodes.count, code_count(request, "limit", 1));
    if (!request->json) {
        Str preface = exact ? S("") : say_not_named(repo->arena, name, &nodes);
        write_symbols(request, repo, preface, &nodes, shown, &reply->body);
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_bool(&json, "exact", exact);
    json_put_size(&json, "total", nodes.count);
    json_open_array(&json, "results");
    for (size_t i = 0; i < shown; i++) put_node(&json, NULL, repo, nodes.items[i]);
    json_close_array(&json);
    reply_close_json(&json);
    return json_fit_budget(request, repo, reply, err);
}

static bool run_search(const Request *request, Reply *reply, Error *err) {
    return code_check_budget(request, err) && code_run(request, "query", answer_search, reply, err);
}

static bool run_symbol(const Request *request, Reply *reply, Error *err) {
    return code_check_budget(request, err) && code_run(request, "name", answer_symbol, reply, err);
}

#define LIMIT_PARAM \
    { "limit", PARAM_INTEGER, 0, "N", .help = "The most results", .fallback = "20" }

const Operation OP_SEARCH = {
    .name = "search",
    .summary = "List the definitions and passages that best match a query",
    .details =
        "Searches names, paths, signatures, comments and bodies. Identifiers are split into words, and words are "
        "stemmed.",
    .examples = "winnow search retry upload\nwinnow search --json --limit 5 \"connection reset by peer\"",
    .params = (const Param[]){QUERY_PARAM,
                              REPO_PARAM,
                              LIMIT_PARAM,
                              LIST_BUDGET_PARAM,
                              PATH_PARAM,
                              EXCLUDE_PARAM,
                              {"explain", PARAM_FLAG, .help = "Show what each hit's score is made of"},
                              {0}},
    .run = run_search,
};

const Operation OP_SYMBOL = {
    .name = "symbol",
    .summary = "Find where a name is defined",
    .details = "Ignores case. When nothing has the name, lists the qualified names that contain it.",
    .examples = "winnow symbol Uploader.send\nwinnow symbol src/upload.py:send",
    .params = (const Param[]){{"name", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_PHRASE, "NAME",
                               .help = "A name, Class.method, a qualified name, path:name or a path"},
                              REPO_PARAM,
                              LIMIT_PARAM,
                              LIST_BUDGET_PARAM,
                              {0}},
    .run = run_symbol,
};
