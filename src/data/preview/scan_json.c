#include "data/preview/scan.h"
#include "data/stream/json_records.h"

static bool scan_large(JsonStream *json, Shape *shape, Node *node, size_t depth);

/* `key` is NULL in an array. */
static bool scan_child(JsonStream *json, Shape *shape, Node *parent, const Json *key, size_t depth) {
    const Json *value;
    if (!json_stream_take(json, JSON_WINDOW_BYTES, &value)) return false;
    if (value) {
        shape_add_child(shape, parent, key, value);
        return true;
    }
    Arena scratch = {0};
    Node *node = key ? shape_member(shape, parent, json_text(&scratch, key)) : shape_items(shape, parent);
    arena_free(&scratch);
    if (node && !key) node->samples.offered++;
    return scan_large(json, shape, node, depth + 1);
}

static bool scan_large(JsonStream *json, Shape *shape, Node *node, size_t depth) {
    Str rest = str_skip(json->stream->text, json->stream->at);
    if (str_starts(rest, S("\""))) {
        if (node) stats_add_scalar(&node->stats, VALUE_STRING, str_skip(rest, 1));
        return json_stream_skip(json, depth);
    }
    JsonOpening opening;
    if (!json_stream_open(json, depth, &opening)) return false;
    bool is_object = opening.closer == '}';
    if (node && is_object) stats_add_object(&node->stats);
    for (bool found = true; found;) {
        if (!json_stream_next_child(json, &opening, &found)) return false;
        if (found && !scan_child(json, shape, node, is_object ? &json->key : NULL, depth)) return false;
    }
    if (node && !is_object) stats_add_array(&node->stats, opening.count);
    return true;
}

static bool scan_lines(JsonStream *json, Scan *scan) {
    Node *root = scan->shape.root;
    size_t count = 0;
    char next;
    for (;; count++) {
        if (!json_stream_look(json, &next)) return false;
        if (!stream_left(json->stream)) break;
        uint64_t start = stream_offset(json->stream);
        if (scan_child(json, &scan->shape, root, NULL, 0)) continue;
        scan->torn_last_line = count && json_stream_is_torn(json, start);
        if (!scan->torn_last_line) return false;
        break;
    }
    stats_add_array(&root->stats, count);
    return true;
}

static bool scan_one(JsonStream *json, Scan *scan) {
    const Json *value;
    if (!json_stream_take(json, JSON_WINDOW_BYTES, &value)) return false;
    if (value) shape_add(&scan->shape, scan->shape.root, value);
    return (value || scan_large(json, &scan->shape, scan->shape.root, 0)) && json_expect_end(json, scan->source);
}

static bool scan_records(JsonRecords *records, Scan *scan) {
    for (size_t count = 0; json_records_next(records); count++) {
        if (!records->record) {
            stats_add_array(&scan->shape.root->stats, count);
            scan->torn_last_line = records->torn_last_line;
            return true;
        }
        shape_add_child(&scan->shape, scan->shape.root, NULL, records->record);
    }
    return false;
}

/* With no path, a value may be of any size, so it is not read as a record. */
static bool scan_opened(JsonRecords *records, Scan *scan) {
    if (scan->source->path.steps.count) return scan_records(records, scan);
    return scan->dialect.kind->by_line ? scan_lines(&records->json, scan) : scan_one(&records->json, scan);
}

bool scan_json(Scan *scan, Error *err) {
    JsonRecords records;
    bool ok = json_records_open(&records, scan->source, err) && scan_opened(&records, scan);
    scan->dialect.utf16 = text_is_utf16(records.stream.encoding);
    json_records_close(&records);
    return ok;
}
