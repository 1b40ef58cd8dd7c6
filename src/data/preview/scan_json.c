/* A value that fits in the window is parsed whole. A larger one is opened, and its parts are taken in turn. */
#include <stdlib.h>

#include "data/preview/scan.h"

enum { WINDOW_BYTES = 1 << 20, LONGEST_ATOM = 8 /* bytes of an escape, a character or a word like false */ };

typedef struct {
    Stream *stream;
    Shape *shape;
    JsonTape tape;
    Error *err;
} Scanner;

static bool fail(const Scanner *scanner, const char *problem) {
    const Stream *stream = scanner->stream;
    return stream_error(stream, stream->at, stream_left(stream) ? problem : "the text ends too early", scanner->err);
}

/* Passes white space and gives the byte after it, or 0 at the end. */
static bool look(Scanner *scanner, char *next) {
    Stream *stream = scanner->stream;
    for (;; stream->at++) {
        if (!stream_left(stream) && !stream_fill(stream, WINDOW_BYTES, scanner->err)) return false;
        *next = (char)(stream_left(stream) ? stream->text.data[stream->at] : 0);
        if (*next != ' ' && *next != '\n' && *next != '\r' && *next != '\t') return true;
    }
}

/* Puts the next value on the tape and passes it. `*value` is NULL, and nothing is passed, when it does not fit. */
static bool take_whole(Scanner *scanner, const Json **value) {
    Stream *stream = scanner->stream;
    for (;;) {
        size_t at = stream->at;
        scanner->tape.count = 0;
        const char *problem = json_scan(&scanner->tape, stream->text, &at);
        if (!problem) at = (size_t)(scanner->tape.nodes->start - stream->text.data) + scanner->tape.nodes->len;
        if (stream->ended || at + LONGEST_ATOM < stream->text.len) {
            *value = scanner->tape.nodes;
            stream->at = at;
            return !problem || stream_error(stream, at, problem, scanner->err);
        }
        *value = NULL;
        if (stream_left(stream) >= WINDOW_BYTES) return true;
        if (!stream_fill(stream, WINDOW_BYTES, scanner->err)) return false;
    }
}

static bool pass_long_string(Scanner *scanner, Node *node) {
    Stream *stream = scanner->stream;
    if (node) stats_add_scalar(&node->stats, VALUE_STRING, str_skip(stream->text, stream->at + 1));
    for (bool escaped = true;; stream->at++) {
        if (!stream_left(stream) && !stream_fill(stream, WINDOW_BYTES, scanner->err)) return false;
        if (!stream_left(stream)) return fail(scanner, "");
        char c = stream->text.data[stream->at];
        if ((uint8_t)c < ' ') return fail(scanner, "a control character or line break inside a string");
        if (c == '"' && !escaped) break;
        escaped = c == '\\' && !escaped;
    }
    stream->at++;
    return true;
}

static bool scan_large(Scanner *scanner, Node *node, size_t depth);

static bool scan_child(Scanner *scanner, Node *parent, const Json *key, size_t depth) {
    const Json *value;
    char next;
    if (!look(scanner, &next) || !take_whole(scanner, &value)) return false;
    if (value) {
        shape_add_child(scanner->shape, parent, key, value);
        return true;
    }
    Arena scratch = {0};
    Node *node =
        key ? shape_member(scanner->shape, parent, json_text(&scratch, key)) : shape_items(scanner->shape, parent);
    arena_free(&scratch);
    if (node && !key) node->samples.offered++;
    return scan_large(scanner, node, depth + 1);
}

static bool scan_member(Scanner *scanner, Node *object, Buf *key_text, size_t depth) {
    const Json *found;
    char next;
    if (!look(scanner, &next)) return false;
    if (next != '"') return fail(scanner, "expected a key in double quotes");
    if (!take_whole(scanner, &found)) return false;
    if (!found) return fail(scanner, "a key of over 1 MB");
    /* The window may move before the value is read. */
    Json key = *found;
    key_text->len = 0;
    buf_add(key_text, json_source(found));
    key.start = key_text->data;
    if (!look(scanner, &next)) return false;
    if (next != ':') return fail(scanner, "expected ':' after the key");
    scanner->stream->at++;
    return scan_child(scanner, object, &key, depth);
}

static bool scan_children(Scanner *scanner, Node *node, char closer, size_t depth, size_t *count) {
    Buf key = {0};
    char next;
    scanner->stream->at++;
    bool ok = look(scanner, &next);
    for (*count = 0; ok && next != closer; ++*count) {
        if (*count && next != ',') {
            ok = fail(scanner, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
            break;
        }
        scanner->stream->at += *count > 0;
        ok = (closer == '}' ? scan_member(scanner, node, &key, depth) : scan_child(scanner, node, NULL, depth)) &&
             look(scanner, &next);
    }
    scanner->stream->at += ok;
    buf_free(&key);
    return ok;
}

static bool scan_large(Scanner *scanner, Node *node, size_t depth) {
    char first = scanner->stream->text.data[scanner->stream->at];
    size_t count;
    if (first == '"') return pass_long_string(scanner, node);
    if (first != '[' && first != '{') return fail(scanner, "a number of over 1 MB");
    if (depth >= LIMIT_JSON_DEPTH) return fail(scanner, "nested more than 512 levels deep");
    if (node && first == '{') stats_add_object(&node->stats);
    if (!scan_children(scanner, node, first == '[' ? ']' : '}', depth, &count)) return false;
    if (node && first == '[') stats_add_array(&node->stats, count);
    return true;
}

static bool has_any(Str text, const char *characters) {
    while (*characters && str_find_char(text, *characters) == STR_NONE) characters++;
    return *characters;
}

/* Whether the value that began at byte `start` of the text has failed only because the file ends within its line. The
 * fault is then at the end, or at the start of a last word, escape or character. */
static bool is_torn(const Stream *stream, uint64_t start) {
    Str line = str_skip(stream->text, (size_t)(start - MIN(start, stream->dropped)));
    Str rest = str_skip(stream->text, stream->at);
    return stream->ended && !has_any(line, "\r\n") && rest.len < LONGEST_ATOM && !has_any(rest, "\",:]} ");
}

static bool scan_lines(Scanner *scanner, bool *torn) {
    Stream *stream = scanner->stream;
    Node *root = scanner->shape->root;
    size_t count = 0;
    char next;
    for (;; count++) {
        if (!look(scanner, &next)) return false;
        if (!stream_left(stream)) break;
        uint64_t start = stream->dropped + stream->at;
        if (scan_child(scanner, root, NULL, 0)) continue;
        *torn = count && is_torn(stream, start);
        if (!*torn) return false;
        break;
    }
    stats_add_array(&root->stats, count);
    return true;
}

static bool scan_one(Scanner *scanner) {
    const Json *value;
    char next;
    if (!look(scanner, &next) || !take_whole(scanner, &value)) return false;
    if (value) shape_add(scanner->shape, scanner->shape->root, value);
    if ((!value && !scan_large(scanner, scanner->shape->root, 0)) || !look(scanner, &next)) return false;
    return !stream_left(scanner->stream) ||
           fail(scanner, "more text after the value; several values need one line each");
}

bool scan_json(Stream *stream, Scan *scan, Error *err) {
    Scanner scanner = {.stream = stream, .shape = &scan->shape, .err = err};
    if (!stream_fill(stream, WINDOW_BYTES, err)) return false;
    scan->dialect.kind = kind_of_text(scan->dialect.kind, stream->text);
    bool ok = scan->dialect.kind->by_line ? scan_lines(&scanner, &scan->torn_last_line) : scan_one(&scanner);
    free(scanner.tape.nodes);
    return ok;
}
