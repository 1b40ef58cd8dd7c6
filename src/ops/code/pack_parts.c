#include "ops/code/forms.h"
#include "ops/code/pack_forms.h"
#include "tokens/count.h"

static void put_text(JsonWriter *json, const char *key, Str text) {
    json_open_object(json, key);
    json_put_str(json, "text", text);
    json_put_size(json, "tokens", tokens_count(tokenizer_o200k(), text));
    json_close_object(json);
}

/* `line` is where the link leads: to a caller's call, or to a callee's name. */
static void put_link(JsonWriter *json, const Link *link) {
    const Edge *edge = &link->edge;
    Node node = edge->node;
    json_open_object(json, NULL);
    json_put_c(json, "relation", edge_phrase(edge->kind, link->incoming));
    json_put_bool(json, "certain", edge->certainty == EDGE_CERTAIN);
    put_path(json, node.corpus, node_path(node));
    json_put_int(json, "line", link->incoming ? edge->line : node_symbol(node)->name_line);
    json_put_str(json, "label", node_label(node));
    json_close_object(json);
}

static void put_related(JsonWriter *json, const Pack *pack, const PackItem *item) {
    const Links *links = &item->links;
    size_t unlisted = item->included ? links->certain_users + links->name_only_users : 0;
    json_open_array(json, "related");
    for (size_t i = 0; item->included && i < links->list.count; i++) {
        const Link *link = &links->list.items[i];
        if (!pack_shows_link(pack, link)) continue;
        put_link(json, link);
        if (link->incoming) unlisted--;
    }
    json_close_array(json);
    json_put_size(json, "unlisted_callers", unlisted);
}

static void put_item(JsonWriter *json, const Pack *pack, const PackItem *item) {
    Node node = item->hit->node;
    Buf code = {0};
    Buf links = {0};
    if (item->included) {
        pack_write_item(pack, item, &code);
        pack_write_links(pack, &item->links, &links);
    }
    json_open_object(json, NULL);
    put_path(json, node.corpus, node_path(node));
    json_put_str(json, "label", node_label(node));
    json_put_c(json, "kind", node_kind(node));
    put_lines(json, node);
    json_put_c(json, "why", why_text(item->hit->why));
    json_put_real(json, "relative_score", item->hit->score / pack->items.items[0].hit->score);
    json_put_bool(json, "included", item->included);
    json_put_bool(json, "covered", item->is_covered);
    json_put_bool(json, "cut_by_budget", item->lines < item->wanted_lines);
    put_text(json, "code", buf_finish(&code, pack->arena));
    put_text(json, "links", buf_finish(&links, pack->arena));
    put_related(json, pack, item);
    json_close_object(json);
}

void pack_take_apart(Str root, const Pack *pack, Reply *reply) {
    Str text = str_copy(pack->arena, buf_str(&reply->body));
    reply->body.len = 0;
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "root", root);
    json_put_size(&json, "budget", pack->budget);
    json_put_c(&json, "match", match_text(pack->ranking->match));
    json_put_str(&json, "advice", pack->ranking->advice);
    put_text(&json, "pack", text);
    put_text(&json, "uses", pack->uses);
    json_open_array(&json, "items");
    for (size_t i = 0; i < pack->items.count; i++) put_item(&json, pack, &pack->items.items[i]);
    json_close_array(&json);
    reply_close_json(&json);
}
