#include "data/preview/stream.h"

enum { CHUNK_BYTES = 256 << 10, SNIFF_BYTES = 8000, MEGABYTE_BITS = 20 };

/* Appends up to `size` bytes from the current offset, without moving it. */
static bool read_into(Stream *stream, Buf *into, size_t size, size_t *got, Error *err) {
    if (!file_read_at(stream->file, stream->offset, buf_reserve(into, size), size, got))
        return error_system(err, "read", stream->path);
    into->len += *got;
    return true;
}

static bool sniff(Stream *stream, Error *err) {
    size_t got;
    if (!read_into(stream, &stream->chunk, SNIFF_BYTES, &got, err)) return false;
    Arena scratch = {0};
    Str start = buf_str(&stream->chunk);
    stream->encoding = text_decode(&scratch, start).encoding;
    arena_free(&scratch);
    if (str_starts(start, S("\xEF\xBB\xBF"))) stream->offset = 3;
    if (str_starts(start, S("\xFF\xFE")) || str_starts(start, S("\xFE\xFF"))) stream->offset = 2;
    return stream->encoding != TEXT_BINARY ||
           error_set(err, ERROR_INPUT, "%.*s is binary, not text", STR_ARG(stream->path));
}

bool stream_open(Stream *stream, Str path, const Progress *progress, Error *err) {
    FsInfo info;
    *stream = (Stream){.text = S(""), .path = path, .progress = progress, .line = 1, .column = 1};
    if (!file_open(path, &stream->file, &info, err)) return false;
    stream->size = info.size;
    if (sniff(stream, err)) return true;
    stream_close(stream);
    return false;
}

void stream_close(Stream *stream) {
    file_close(stream->file);
    buf_free(&stream->window);
    buf_free(&stream->chunk);
}

static bool read_utf16(Stream *stream, size_t *got, Error *err) {
    Buf *window = &stream->window;
    size_t start = window->len;
    stream->chunk.len = 0;
    if (!read_into(stream, &stream->chunk, CHUNK_BYTES, got, err)) return false;
    Str rest = buf_str(&stream->chunk);
    text_convert(stream->encoding == TEXT_UTF16_LE ? CHARSET_UTF16_LE : CHARSET_UTF16_BE, &rest, *got == CHUNK_BYTES,
                 window);
    /* Half a character is read again with the next chunk. */
    *got -= rest.len;
    return str_find_char(str_skip(buf_str(window), start), '\0') == STR_NONE ||
           error_set(err, ERROR_INPUT, "%.*s is binary, not text", STR_ARG(stream->path));
}

static void position_of(const Stream *stream, size_t at, size_t *line, size_t *column) {
    size_t lines;
    size_t columns;
    text_position(stream->text, at, &lines, &columns);
    *column = lines == 1 ? stream->column + columns - 1 : columns;
    *line = stream->line + lines - 1;
}

bool stream_fill(Stream *stream, size_t wanted, Error *err) {
    Buf *window = &stream->window;
    position_of(stream, stream->at, &stream->line, &stream->column);
    window->len -= stream->at;
    stream->dropped += stream->at;
    if (window->len) memmove(window->data, window->data + stream->at, window->len);
    stream->at = 0;
    bool ok = true;
    while (ok && !stream->ended && window->len < wanted) {
        size_t got = 0;
        ok = text_is_utf16(stream->encoding) ? read_utf16(stream, &got, err)
                                             : read_into(stream, window, CHUNK_BYTES, &got, err);
        stream->offset += got;
        stream->ended = !got;
    }
    stream->text = buf_str(window);
    progress_report(stream->progress, "reading MB", stream->offset >> MEGABYTE_BITS, stream->size >> MEGABYTE_BITS);
    return ok;
}

bool stream_error(const Stream *stream, size_t at, const char *problem, Error *err) {
    size_t line;
    size_t column;
    position_of(stream, at, &line, &column);
    return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: %s", STR_ARG(stream->path), line, column, problem);
}
