/* A review has every key of a pack, and adds `files` and `folders`. */
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "code/review/sections.h"
#include "ops/code/forms.h"
#include "ops/code/review/forms.h"
#include "tokens/count.h"

enum { DOC_BYTES_MAX = 160, QUERY_BYTES_MAX = 120, SIGNATURE_BYTES_MAX = 400 };

/* One entry of `must_read`. */
typedef struct {
    Node node; /* NO_NODE when the index lacks it, as it does what was removed */
    Str path;
    Str name;
    Str label;
    const char *kind;
    Str signature;
    uint32_t start_line;
    uint32_t end_line;
    const char *why;
    bool is_included;
    bool is_cut;
    bool is_whole; /* its text has every line of the definition */
    Str text;
} Item;

typedef VEC(Item) Items;

static Item item_of_node(Node node, Why why) {
    return (Item){.node = node,
                  .path = node_path(node),
                  .name = node_name(node),
                  .label = node_label(node),
                  .kind = node_kind(node),
                  .signature = node_signature(node),
                  .start_line = node_symbol(node)->start_line,
                  .end_line = node_symbol(node)->end_line,
                  .why = why_text(why)};
}

static Item item_without_node(Arena *arena, const ChangedFile *file, const Section *section) {
    const Outline *outline = &section->version->outline;
    Item item = {NO_NODE, file->path, path_name(file->path), .kind = node_kind_name(SYMBOL_FILE)};
    item.why = section_is_gone(file, section) ? "removed" : why_text(WHY_CHANGED);
    if (!section->symbol) return item;
    const Symbol *symbol = &outline->symbols.items[section->symbol];
    item.name = symbol->name;
    item.label = sections_label(arena, outline, section->symbol);
    item.kind = node_kind_name(symbol->kind);
    item.signature =
        utf8_truncate(text_squeeze(arena, span_text(section->version->text, symbol->signature)), SIGNATURE_BYTES_MAX);
    return item;
}

static Item item_of_section(Arena *arena, const Review *review, const ChangedFile *file, const Section *section) {
    bool is_gone = section_is_gone(file, section);
    bool has_node = file->indexed != NO_FILE && !is_gone;
    Item item = has_node ? item_of_node((Node){review->corpus, file->indexed, section->symbol}, WHY_CHANGED)
                         : item_without_node(arena, file, section);
    size_t shown = review_rows_shown(review, section);
    Buf text = {0};
    if (shown) review_add_rows(review, file, section, &text);
    item.text = buf_finish(&text, arena);
    item.start_line = section->start_line;
    item.end_line = section->end_line;
    item.is_included = shown > 0;
    item.is_cut = shown < section->rows.count;
    size_t own_rows = is_gone ? section->removed : section->rows.count - section->removed;
    item.is_whole = section->symbol && !item.is_cut && own_rows > section->end_line - section->start_line;
    return item;
}

/* The lines of one node are one item. */
static void add_site_item(Arena *arena, Site site, Why why, bool is_included, Items *items) {
    Item *last = items->count ? vec_last(items) : NULL;
    if (!last || !node_equal(last->node, site.node) || last->why != why_text(why)) {
        vec_push(arena, items, item_of_node(site.node, why));
        last = vec_last(items);
    }
    last->is_included |= is_included;
    last->is_cut |= !is_included;
    if (!is_included) return;
    Buf text = {0};
    buf_format(&text, "%.*s", STR_ARG(last->text));
    review_add_numbered(site, &text);
    last->text = buf_finish(&text, arena);
}

static Items list_items(Arena *arena, const Review *review, bool with_left_out) {
    const Changes *changes = &review->changes;
    Items items = {0};
    for (size_t i = 0; i < changes->files.count; i++) {
        const ChangedFile *file = &changes->files.items[i];
        for (size_t j = 0; j < file->sections.count; j++) {
            const Section *section = &file->sections.items[j];
            if (with_left_out || review_rows_shown(review, section))
                vec_push(arena, &items, item_of_section(arena, review, file, section));
        }
    }
    for (size_t i = 0; i < (with_left_out ? changes->orphans.sites.count : review->orphans); i++)
        add_site_item(arena, changes->orphans.sites.items[i], WHY_USES_REMOVED, i < review->orphans, &items);
    for (size_t i = 0; i < (with_left_out ? changes->users.list.count : review->users); i++) {
        const User *user = &changes->users.list.items[i];
        add_site_item(arena, user->site, user->why, i < review->users, &items);
    }
    return items;
}

static void put_nearest_caller(JsonWriter *json, const Review *review, Node node) {
    const Users *users = &review->changes.users;
    for (size_t i = 0; i < users->list.count; i++) {
        const User *user = &users->list.items[i];
        if (user->turn || user->why != WHY_CALLS_CHANGED || !node_equal(user->used, node)) continue;
        Buf text = {0};
        add_site(&text, user->site.node, user->site.line);
        json_put_str(json, "called_by", buf_str(&text));
        buf_free(&text);
    }
}

static void put_item(JsonWriter *json, const Review *review, const Item *item) {
    bool has_node = node_exists(item->node);
    Str doc = has_node ? node_doc(item->node, DOC_BYTES_MAX) : S("");
    Str qname = item->label.len ? item->label : item->path;
    json_open_object(json, NULL);
    json_put_str(json, "node_id", has_node ? node_id(item->node) : S(""));
    json_put_str(json, "name", item->name);
    json_put_c(json, "kind", item->kind);
    json_put_str(json, "qname", has_node ? node_qname(item->node) : qname);
    json_put_str(json, "path", item->path);
    json_put_int(json, "start_line", item->start_line);
    json_put_int(json, "end_line", item->end_line);
    json_put_str(json, "signature", item->signature);
    json_put_str(json, "doc", str_slice(doc, 0, str_find(doc, S("\n\n"))));
    json_put_c(json, "why", item->why);
    json_put_c(json, "confidence", has_node ? node_confidence(item->node) : "strong");
    json_put_c(json, "detail", item->is_whole ? "full" : "excerpt");
    json_put_str(json, "text", item->text);
    if (has_node) put_nearest_caller(json, review, item->node);
    json_close_object(json);
}

static void put_identity(JsonWriter *json, Node node) {
    json_put_c(json, "kind", node_kind(node));
    json_put_str(json, "qname", node_qname(node));
    json_put_str(json, "path", node_path(node));
}

static void put_top_hits(JsonWriter *json, const Review *review) {
    json_open_array(json, "top_hits");
    for (size_t i = 0; i < review->listed_nodes; i++) {
        Node node = review->nodes.items[i].node;
        json_open_object(json, NULL);
        json_put_str(json, "id", node_id(node));
        put_identity(json, node);
        put_lines(json, node);
        json_put_c(json, "confidence", node_confidence(node));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_links(JsonWriter *json, const ChangedNode *changed, bool incoming) {
    json_open_array(json, incoming ? "incoming" : "outgoing");
    for (size_t i = 0; i < changed->links.list.count; i++) {
        const Edge *edge = &changed->links.list.items[i].edge;
        if (changed->links.list.items[i].incoming != incoming) continue;
        json_open_object(json, NULL);
        json_put_c(json, "edge", edge_kind_name(edge->kind));
        put_identity(json, edge->node);
        json_put_int(json, "line", incoming ? edge->line : node_symbol(edge->node)->name_line);
        json_put_c(json, "confidence", edge_confidence(edge, changed->node));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_related(JsonWriter *json, const Review *review) {
    json_open_array(json, "related");
    for (size_t i = 0; i < review->linked_nodes; i++) {
        const ChangedNode *changed = &review->nodes.items[i];
        if (!changed->links.list.count) continue;
        json_open_object(json, NULL);
        json_put_str(json, "node_id", node_id(changed->node));
        json_put_str(json, "qname", node_qname(changed->node));
        put_links(json, changed, true);
        put_links(json, changed, false);
        json_open_object(json, "callers");
        json_put_size(json, "certain", changed->links.certain_users);
        json_put_size(json, "name_only", changed->links.name_only_users);
        json_put_bool(json, "partial", changed->links.partial);
        json_close_object(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static const char *status_of(const ChangedFile *file) {
    if (!file->before.exists) return "added";
    if (!file->after.exists) return "deleted";
    return file_was_renamed(file) ? "renamed" : "modified";
}

static void put_files(JsonWriter *json, Arena *arena, const Review *review) {
    static const char *const SHOWN[] = {[SHOWN_NONE] = "none", [SHOWN_PART] = "part", [SHOWN_ALL] = "all"};
    json_open_array(json, "files");
    for (size_t i = 0; i < review->changes.files.count; i++) {
        const ChangedFile *file = &review->changes.files.items[i];
        if (!review_names(review, file)) continue;
        json_open_object(json, NULL);
        json_put_str(json, "path", file->path);
        json_put_c(json, "status", status_of(file));
        if (file_was_renamed(file)) json_put_str(json, "old_path", file->old_path);
        json_put_size(json, "added", file->added);
        json_put_size(json, "removed", file->removed);
        json_put_c(json, "shown", SHOWN[review_shown(review, file)]);
        if (file->notes.count) json_put_strs(json, "notes", &file->notes);
        json_close_object(json);
    }
    json_close_array(json);
    Folders folders = review_folders(arena, review);
    json_open_array(json, "folders");
    for (size_t i = 0; i < folders.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "path", folders.items[i].path);
        json_put_size(json, "files", folders.items[i].files);
        json_put_size(json, "added", folders.items[i].added);
        json_put_size(json, "removed", folders.items[i].removed);
        json_close_object(json);
    }
    json_close_array(json);
}

static StrList all_notes(Arena *arena, const Review *review) {
    StrList notes = review_notes(arena, review);
    StrList hints = review_hints(arena, review);
    for (size_t i = 0; i < hints.count; i++) vec_push(arena, &notes, hints.items[i]);
    return notes;
}

static const char *match_of(const Review *review) {
    return match_text(review->changes.files.count ? MATCH_GOOD : MATCH_NONE);
}

void review_write_json(const void *context, Buf *out) {
    const Review *review = context;
    Arena arena = {0};
    StrList notes = all_notes(&arena, review);
    Items items = list_items(&arena, review, false);
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_put_str(&json, "query",
                 utf8_truncate(request_text(review->request, "query"), review->with_notes ? QUERY_BYTES_MAX : 0));
    json_put_size(&json, "budget", review->budget);
    json_put_size(&json, "tokens", review->tokens);
    json_put_bool(&json, "truncated", review_is_cut(review));
    json_put_c(&json, "match", match_of(review));
    json_put_str(&json, "summary", review_summary(&arena, review));
    json_put_c(&json, "confidence", review->changes.files.count ? "strong" : "none");
    json_put_strs(&json, "notes", &notes);
    put_files(&json, &arena, review);
    json_open_array(&json, "must_read");
    for (size_t i = 0; i < items.count; i++) put_item(&json, review, &items.items[i]);
    json_close_array(&json);
    put_top_hits(&json, review);
    put_related(&json, review);
    reply_close_json(&json);
    arena_free(&arena);
}

static void put_text(JsonWriter *json, const char *key, Str text) {
    json_open_object(json, key);
    json_put_str(json, "text", text);
    json_put_size(json, "tokens", tokens_count(tokenizer_o200k(), text));
    json_close_object(json);
}

static void put_part(JsonWriter *json, Arena *arena, const Item *item) {
    Buf code = {0};
    if (item->is_included) {
        buf_add_c(&code, "## ");
        text_add_one_line(&code, item->path);
        buf_format(&code, ":%u-%u\n", item->start_line, item->end_line);
        buf_add(&code, item->text);
    }
    json_open_object(json, NULL);
    json_put_str(json, "path", item->path);
    json_put_str(json, "label", item->label);
    json_put_c(json, "kind", item->kind);
    json_open_array(json, "lines");
    json_put_int(json, NULL, item->start_line);
    json_put_int(json, NULL, item->end_line);
    json_close_array(json);
    json_put_c(json, "why", item->why);
    json_put_real(json, "relative_score", 1);
    json_put_bool(json, "included", item->is_included);
    json_put_bool(json, "covered", false);
    json_put_bool(json, "cut_by_budget", item->is_cut);
    put_text(json, "code", buf_finish(&code, arena));
    put_text(json, "links", S(""));
    json_close_object(json);
}

void review_take_apart(const Review *review, Reply *reply) {
    Arena *arena = review->corpus->arena;
    Str text = str_copy(arena, buf_str(&reply->body));
    StrList notes = all_notes(arena, review);
    Items items = list_items(arena, review, true);
    reply->body.len = 0;
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "root", review->corpus->root);
    json_put_size(&json, "budget", review->budget);
    json_put_c(&json, "match", match_of(review));
    json_put_str(&json, "advice", str_join(arena, &notes, " "));
    StrList facts = review_notes(arena, review);
    json_put_strs(&json, "notes", &facts);
    json_put_size(&json, "unlisted_callers", review->changes.users.total - review->users);
    put_text(&json, "pack", text);
    put_text(&json, "uses", S(""));
    put_files(&json, arena, review);
    json_open_array(&json, "items");
    for (size_t i = 0; i < items.count; i++) put_part(&json, arena, &items.items[i]);
    json_close_array(&json);
    reply_close_json(&json);
}
