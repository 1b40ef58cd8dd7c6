#include "ops/code/forms.h"
#include "ops/code/read/read.h"

static const char *const FORM_NAMES[] = {
    [READ_WHOLE] = "whole",         [READ_PART] = "part",       [READ_OUTLINE] = "outline",
    [READ_SENT] = "sent",           [READ_PLACE] = "candidate", [READ_REPEAT] = "repeat",
    [READ_AMBIGUOUS] = "ambiguous", [READ_MISSING] = "missing", [READ_FAILED] = "error",
};

static void put_place(JsonWriter *json, const Corpus *corpus, Str path, LineRange range, Node node) {
    put_path(json, corpus, path);
    json_put_int(json, "start_line", range.first);
    json_put_int(json, "end_line", range.last);
    json_put_str(json, "name", node_exists(node) ? node_label(node) : S(""));
}

static void put_definition(JsonWriter *json, Node node) {
    const Symbol *symbol = node_symbol(node);
    json_open_object(json, NULL);
    put_place(json, node.corpus, node_path(node), (LineRange){symbol->start_line, symbol->end_line}, node);
    json_close_object(json);
}

static void put_passage(JsonWriter *json, const Reading *reading, const ReadItem *item) {
    const Passage *passage = &item->passage;
    LineRange shown = read_shown_range(item);
    put_place(json, passage->file.corpus, passage->file.path, range_length(shown) ? shown : passage->range,
              passage->node);
    json_put_size(json, "total_lines", range_length(passage->range));
    if (item->note) json_put_c(json, "note", item->note);
    Buf text = {0};
    passage_write(passage, shown, reading->numbered, &text);
    json_put_str(json, "text", buf_str(&text));
    buf_free(&text);
    if (item->form != READ_OUTLINE) return;
    json_open_array(json, "outline");
    for (size_t i = 0; i < item->rows.count; i++) {
        if (item->rows.items[i].rank < item->shown) put_definition(json, item->rows.items[i].node);
    }
    json_close_array(json);
}

static void put_item(JsonWriter *json, const Reading *reading, const ReadItem *item) {
    json_open_object(json, NULL);
    json_put_str(json, "target", item->target);
    json_put_c(json, "status", FORM_NAMES[item->form]);
    if (item->form == READ_FAILED) {
        json_put_c(json, "error", item->error->message);
    } else if (item->form == READ_AMBIGUOUS || item->form == READ_MISSING) {
        if (item->note) json_put_c(json, "note", item->note);
        json_open_array(json, "candidates");
        for (size_t i = 0; i < item->shown; i++) put_definition(json, item->candidates.items[i]);
        json_close_array(json);
    } else {
        put_passage(json, reading, item);
    }
    json_close_object(json);
}

static bool is_cut(const ReadItem *item) {
    return item->form == READ_PART || item->form == READ_OUTLINE || item->shown < item->candidates.count;
}

void read_write_json(const void *context, Buf *out) {
    const Reading *reading = context;
    bool truncated = reading->listed < reading->items.count;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_open_array(&json, "results");
    for (size_t i = 0; i < reading->listed; i++) {
        put_item(&json, reading, &reading->items.items[i]);
        truncated |= is_cut(&reading->items.items[i]);
    }
    json_close_array(&json);
    json_put_bool(&json, "truncated", truncated);
    reply_close_json(&json);
}
