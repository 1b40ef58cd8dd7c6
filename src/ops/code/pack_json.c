#include "base/hash/map.h"
#include "base/text/utf8.h"
#include "ops/code/forms.h"
#include "ops/code/grep/forms.h"
#include "ops/code/pack_forms.h"

/* `text` holds the doc where it is worth its tokens, so `doc` is its first sentence or so. */
enum { DOC_BYTES_MAX = 160 };

static void put_identity(JsonWriter *json, Node node) {
    json_put_c(json, "kind", node_kind(node));
    json_put_str(json, "qname", node_qname(node));
    put_path(json, node.corpus, node_path(node));
}

static void put_item(JsonWriter *json, const PackItem *item) {
    static const char *const DETAILS[] = {"name", "signature", "excerpt", "full"};
    Node node = item->hit->node;
    Buf text = {0};
    Detail detail = excerpt_write(&item->excerpt, item->lines, &text);
    Str doc = detail ? node_doc(node, DOC_BYTES_MAX) : S("");
    json_open_object(json, NULL);
    json_put_str(json, "node_id", node_id(node));
    json_put_str(json, "name", node_name(node));
    put_identity(json, node);
    bool is_range = item->hit->end_line > 0;
    json_put_int(json, "start_line", is_range ? item->hit->line : node_symbol(node)->start_line);
    json_put_int(json, "end_line", is_range ? item->hit->end_line : node_symbol(node)->end_line);
    json_put_str(json, "signature", detail ? node_signature(node) : S(""));
    json_put_str(json, "doc", str_slice(doc, 0, str_find(doc, S("\n\n"))));
    json_put_c(json, "why", why_text(item->hit->why));
    json_put_c(json, "confidence", node_confidence(node));
    json_put_c(json, "detail", DETAILS[detail]);
    json_put_str(json, "text", buf_str(&text));
    /* `related` is the first thing that a small budget cuts, and the nearest caller is worth more than that. */
    const Link *link = item->links.list.items;
    if (detail && item->links.list.count && link->incoming && link->edge.kind == EDGE_CALLS &&
        link->edge.certainty == EDGE_CERTAIN) {
        text.len = 0;
        add_site(&text, link->edge.node, link->edge.line);
        json_put_str(json, "called_by", buf_str(&text));
    }
    json_close_object(json);
    buf_free(&text);
}

static void put_top_hits(JsonWriter *json, const Pack *pack) {
    json_open_array(json, "top_hits");
    for (size_t i = 0; i < pack->listed_hits; i++) {
        Node node = pack->items.items[i].hit->node;
        json_open_object(json, NULL);
        json_put_str(json, "id", node_id(node));
        put_identity(json, node);
        put_lines(json, node);
        json_put_c(json, "confidence", node_confidence(node));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_links(JsonWriter *json, const Pack *pack, const PackItem *item, bool incoming) {
    json_open_array(json, incoming ? "incoming" : "outgoing");
    for (size_t i = 0; i < item->links.list.count; i++) {
        const Link *link = &item->links.list.items[i];
        if (link->incoming != incoming || !pack_shows_link(pack, link)) continue;
        const Edge *edge = &link->edge;
        json_open_object(json, NULL);
        json_put_c(json, "edge", edge_kind_name(edge->kind));
        put_identity(json, edge->node);
        json_put_int(json, "line", incoming ? edge->line : node_symbol(edge->node)->name_line);
        json_put_c(json, "confidence", edge_confidence(edge, item->hit->node));
        json_close_object(json);
    }
    json_close_array(json);
}

static bool shows_a_link(const Pack *pack, const PackItem *item) {
    for (size_t i = 0; item->included && i < item->links.list.count; i++) {
        if (pack_shows_link(pack, &item->links.list.items[i])) return true;
    }
    return false;
}

static void put_related(JsonWriter *json, const Pack *pack) {
    json_open_array(json, "related");
    for (size_t i = 0; i < pack->items.count; i++) {
        const PackItem *item = &pack->items.items[i];
        if (!shows_a_link(pack, item)) continue;
        json_open_object(json, NULL);
        json_put_str(json, "node_id", node_id(item->hit->node));
        json_put_str(json, "qname", node_qname(item->hit->node));
        put_links(json, pack, item, true);
        put_links(json, pack, item, false);
        json_open_object(json, "callers");
        json_put_size(json, "certain", item->links.certain_users);
        json_put_size(json, "name_only", item->links.name_only_users);
        json_put_bool(json, "partial", item->links.partial);
        json_close_object(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static Str summarize(const Pack *pack) {
    if (!pack->items.count) return S("No indexed nodes matched the query.");
    IntMap files = {0};
    Map counts = {0};
    StrList kinds = {0};
    for (size_t i = 0; i < pack->items.count; i++) {
        Node node = pack->items.items[i].hit->node;
        Str kind = str_from(node_kind(node));
        int_map_add(pack->arena, &files, node_file_key(node));
        if (!map_entry(pack->arena, &counts, kind, NULL)->value++) vec_push(pack->arena, &kinds, kind);
    }
    str_list_sort(&kinds);
    Buf out = {0};
    buf_format(&out, "Found %zu relevant nodes across %zu files (", pack->items.count, files.count);
    for (size_t i = 0; i < kinds.count; i++)
        buf_format(&out, "%s%.*s:%zu", i ? ", " : "", STR_ARG(kinds.items[i]), map_get(&counts, kinds.items[i], 0));
    buf_add_c(&out, ").");
    return buf_finish(&out, pack->arena);
}

/* How the hits were parsed, as lode has it. How well they fit the query is `match`. */
static const char *confidence_of(const Pack *pack) {
    if (!pack->items.count) return "none";
    return pack->items.count == 1 ? node_confidence(pack->items.items[0].hit->node) : "strong";
}

static void write_pack(const Pack *pack, Buf *out) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_put_str(&json, "query", utf8_truncate(pack->query->text, pack->query_bytes));
    json_put_size(&json, "budget", pack->budget);
    json_put_size(&json, "tokens", pack->tokens);
    json_put_bool(&json, "truncated", pack->truncated);
    json_put_c(&json, "match", match_text(pack->ranking->match));
    json_put_str(&json, "summary", summarize(pack));
    json_put_c(&json, "confidence", confidence_of(pack));
    json_open_array(&json, "notes");
    if (pack->with_advice && pack->ranking->advice.len) json_put_str(&json, NULL, pack->ranking->advice);
    json_close_array(&json);
    json_open_array(&json, "must_read");
    for (size_t i = 0; i < pack->items.count; i++) {
        if (pack->items.items[i].included) put_item(&json, &pack->items.items[i]);
    }
    json_close_array(&json);
    put_top_hits(&json, pack);
    put_related(&json, pack);
    if (pack->uses.len) json_put_source(&json, "uses", pack->uses);
    reply_close_json(&json);
}

static void write_uses(const Digest *digest, Buf *out) {
    const Pack *pack = digest->style;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_strs(&json, "of", &pack->literals->texts);
    grep_put_keys(&json, digest);
    json_close_object(&json);
}

const PackFormat PACK_AS_JSON = {write_pack, .lists_before_links = true, .needs_a_hit = true, .write_uses = write_uses};
