#include "data/stream/json_stream.h"

#include <stdlib.h>

enum { LONGEST_ATOM = 8 /* bytes of an escape, a character or a word like false */ };

void json_stream_free(JsonStream *json) {
    free(json->tape.nodes);
    buf_free(&json->key_text);
}

bool json_stream_fail(const JsonStream *json, const char *problem) {
    const Stream *stream = json->stream;
    return stream_error(stream, stream->at, stream_left(stream) ? problem : "the text ends too early", json->err);
}

bool json_stream_look(JsonStream *json, char *next) {
    Stream *stream = json->stream;
    for (;; stream->at++) {
        if (!stream_left(stream) && !stream_fill(stream, JSON_WINDOW_BYTES, json->err)) return false;
        *next = (char)(stream_left(stream) ? stream->text.data[stream->at] : 0);
        if (*next != ' ' && *next != '\n' && *next != '\r' && *next != '\t') return true;
    }
}

bool json_stream_take(JsonStream *json, size_t most, const Json **value) {
    Stream *stream = json->stream;
    char next;
    if (!json_stream_look(json, &next)) return false;
    for (;;) {
        size_t at = stream->at;
        json->tape.count = 0;
        const char *problem = json_scan(&json->tape, stream->text, &at);
        if (!problem) at = stream->at + json->tape.nodes->len;
        if (stream->ended || at + LONGEST_ATOM < stream->text.len) {
            *value = json->tape.nodes;
            stream->at = at;
            return !problem || stream_error(stream, at, problem, json->err);
        }
        *value = NULL;
        size_t left = stream_left(stream);
        if (left >= most) return true;
        if (!stream_fill(stream, MIN(most, MAX(JSON_WINDOW_BYTES, 2 * left)), json->err)) return false;
    }
}

static bool skip_long_string(JsonStream *json) {
    Stream *stream = json->stream;
    for (bool escaped = true;; stream->at++) {
        if (!stream_left(stream) && !stream_fill(stream, JSON_WINDOW_BYTES, json->err)) return false;
        if (!stream_left(stream)) return json_stream_fail(json, "");
        char c = stream->text.data[stream->at];
        if ((uint8_t)c < ' ') return json_stream_fail(json, "a control character or line break inside a string");
        if (c == '"' && !escaped) break;
        escaped = c == '\\' && !escaped;
    }
    stream->at++;
    return true;
}

bool json_stream_skip(JsonStream *json, size_t depth) {
    const Json *value;
    JsonOpening opening;
    if (!json_stream_take(json, JSON_WINDOW_BYTES, &value)) return false;
    if (value) return true;
    if (json->stream->text.data[json->stream->at] == '"') return skip_long_string(json);
    if (!json_stream_open(json, depth, &opening)) return false;
    for (bool found; json_stream_next_child(json, &opening, &found);) {
        if (!found) return true;
        if (!json_stream_skip(json, depth + 1)) return false;
    }
    return false;
}

bool json_stream_open(JsonStream *json, size_t depth, JsonOpening *out) {
    char first = json->stream->text.data[json->stream->at];
    *out = (JsonOpening){.closer = first == '[' ? ']' : '}'};
    if (first != '[' && first != '{') return json_stream_fail(json, "a number of over 1 MB");
    if (depth >= LIMIT_JSON_DEPTH) return json_stream_fail(json, "nested more than 512 levels deep");
    json->stream->at++;
    return true;
}

static bool take_key(JsonStream *json) {
    const Json *key;
    char next;
    if (!json_stream_look(json, &next)) return false;
    if (next != '"') return json_stream_fail(json, "expected a key in double quotes");
    if (!json_stream_take(json, JSON_WINDOW_BYTES, &key)) return false;
    if (!key) return json_stream_fail(json, "a key of over 1 MB");
    /* The window may move before the value is read. */
    json->key_text.len = 0;
    buf_add(&json->key_text, json_source(key));
    json->key = *key;
    json->key.start = json->key_text.data;
    if (!json_stream_look(json, &next)) return false;
    if (next != ':') return json_stream_fail(json, "expected ':' after the key");
    json->stream->at++;
    return true;
}

bool json_stream_next_child(JsonStream *json, JsonOpening *opening, bool *found) {
    bool is_object = opening->closer == '}';
    char next;
    if (!json_stream_look(json, &next)) return false;
    *found = next != opening->closer;
    if (*found && opening->count && next != ',')
        return json_stream_fail(json, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
    if (!*found || opening->count) json->stream->at++;
    opening->count += *found;
    return !*found || !is_object || take_key(json);
}

static bool has_any(Str text, const char *characters) {
    while (*characters && str_find_char(text, *characters) == STR_NONE) characters++;
    return *characters;
}

/* The fault is then at the end, or at the start of a last word, escape or character. */
bool json_stream_is_torn(const JsonStream *json, uint64_t start) {
    const Stream *stream = json->stream;
    Str line = str_skip(stream->text, (size_t)(start - MIN(start, stream->dropped)));
    Str rest = str_skip(stream->text, stream->at);
    return json->err->kind == ERROR_INPUT && stream->ended && !has_any(line, "\r\n") && rest.len < LONGEST_ATOM &&
           !has_any(rest, "\",:]} ");
}
