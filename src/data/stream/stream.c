#include "data/stream/stream.h"

#include "base/text/text.h"
#include "data/read/document_io.h"

enum { CHUNK_BYTES = 256 << 10, SNIFF_BYTES = 64 << 10 };

static void drop_start(Buf *buf, size_t count) {
    buf->len -= count;
    if (buf->len && count) memmove(buf->data, buf->data + count, buf->len);
}

static bool refuse_binary(const Stream *stream, Error *err) {
    return error_set(err, ERROR_INPUT, "%.*s is binary, not text", STR_ARG(stream->path));
}

static void choose_charset(Stream *stream, Str start) {
    /* Half a character at the end would make the whole look like another encoding. */
    size_t last_break = str_find_last(start, '\n');
    bool may_be_utf16 = str_find_char(start, '\0') != STR_NONE;
    if (start.len == SNIFF_BYTES && last_break != STR_NONE && !may_be_utf16) start.len = last_break;
    Arena scratch = {0};
    DecodedText decoded = text_decode(&scratch, start);
    arena_free(&scratch);
    stream->encoding = decoded.encoding;
    bool is_western = str_equal_caseless(str_from(decoded.charset), S(CHARSET_WESTERN)) ||
                      (decoded.encoding == TEXT_CODE_PAGE && document_looks_western(start));
    if (!is_western) stream->charset = decoded.charset;
}

/* Half a character is kept for the next call. */
static bool convert(Stream *stream, Error *err) {
    size_t start = stream->window.len;
    Str rest = buf_str(&stream->unconverted);
    text_convert(stream->charset, &rest, !stream->ended, &stream->window);
    drop_start(&stream->unconverted, stream->unconverted.len - rest.len);
    return str_find_char(str_skip(buf_str(&stream->window), start), '\0') == STR_NONE || refuse_binary(stream, err);
}

bool stream_open(Stream *stream, Input input, Error *err) {
    *stream = (Stream){.text = S(""), .path = input.spool->name, .input = input, .line = 1, .column = 1};
    if (!input_read(&stream->input, SNIFF_BYTES, &stream->window, err)) return false;
    stream->ended = stream->window.len < SNIFF_BYTES;
    choose_charset(stream, buf_str(&stream->window));
    if (stream->encoding == TEXT_BINARY) return refuse_binary(stream, err);
    if (stream->charset) {
        stream->unconverted = stream->window;
        stream->window = (Buf){0};
        if (!convert(stream, err)) return false;
    }
    if (str_starts(buf_str(&stream->window), S("\uFEFF"))) drop_start(&stream->window, strlen("\uFEFF"));
    stream->text = buf_str(&stream->window);
    return true;
}

void stream_close(Stream *stream) {
    input_close(&stream->input);
    buf_free(&stream->window);
    buf_free(&stream->unconverted);
}

static void position_of(const Stream *stream, size_t at, size_t *line, size_t *column) {
    size_t lines;
    size_t columns;
    text_position(stream->text, at, &lines, &columns);
    *column = lines == 1 ? stream->column + columns - 1 : columns;
    *line = stream->line + lines - 1;
}

static bool read_chunk(Stream *stream, Error *err) {
    Buf *into = stream->charset ? &stream->unconverted : &stream->window;
    size_t before = into->len;
    if (!input_read(&stream->input, CHUNK_BYTES, into, err)) return false;
    stream->ended = into->len - before < CHUNK_BYTES;
    return !stream->charset || convert(stream, err);
}

bool stream_fill(Stream *stream, size_t wanted, Error *err) {
    position_of(stream, stream->at, &stream->line, &stream->column);
    drop_start(&stream->window, stream->at);
    stream->dropped += stream->at;
    stream->at = 0;
    bool ok = true;
    while (ok && !stream->ended && stream->window.len < wanted) ok = read_chunk(stream, err);
    stream->text = buf_str(&stream->window);
    return ok;
}

bool stream_error(const Stream *stream, size_t at, const char *problem, Error *err) {
    size_t line;
    size_t column;
    position_of(stream, at, &line, &column);
    return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: %s", STR_ARG(stream->path), line, column, problem);
}
