#include "ops/code/forms.h"
#include "ops/code/trace/trace.h"

static void put_sql(JsonWriter *json, const Hop *hop) {
    Node node = hop->edge.node;
    if (!hop->sql_line) {
        json_put_null(json, "sql");
        return;
    }
    json_open_object(json, "sql");
    json_put_int(json, "line", hop->sql_line);
    json_put_str(json, "text", str_trim(corpus_line(node.corpus, node.file, hop->sql_line)));
    json_close_object(json);
}

static void put_hop(JsonWriter *json, const Trace *trace, const Hop *hop) {
    json_open_object(json, NULL);
    json_put_size(json, "depth", hop->depth);
    if (hop->depth) {
        put_edge(json, trace->hops.items[hop->parent].edge.node, &hop->edge);
    } else {
        json_put_null(json, "edge");
    }
    put_node(json, "node", hop->edge.node);
    json_put_bool(json, "is_goal", hop->is_goal);
    put_sql(json, hop);
    json_put_strs(json, "outside", &hop->outside);
    json_close_object(json);
}

void trace_write_json(const Traced *traced, Reply *reply) {
    JsonWriter json = reply_open_json(reply);
    json_put_bool(&json, "found", traced->trace.goals || !traced->goals.count);
    json_put_size(&json, "reached", traced->trace.hops.count - 1);
    json_put_bool(&json, "complete", !traced->trace.is_cut);
    json_put_size(&json, "namesakes", traced->starts.count - 1);
    json_open_array(&json, "hops");
    for (size_t i = 0; i < traced->layout.count; i++)
        put_hop(&json, &traced->trace, &traced->trace.hops.items[traced->layout.items[i].hop]);
    json_close_array(&json);
    reply_close_json(&json);
}
