/* Finds transcripts and reads them a line at a time. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/text/path.h"
#include "base/text/utf8.h"
#include "guidance/replay/field.h"
#include "hosts/table.h"
#include "os/file.h"
#include "os/fs.h"

extern const TranscriptFormat FORMAT_MESSAGES, FORMAT_ROLLOUT;

static const TranscriptFormat *const FORMATS[] = {
    [TRANSCRIPT_NONE] = NULL,
    [TRANSCRIPT_MESSAGES] = &FORMAT_MESSAGES,
    [TRANSCRIPT_ROLLOUT] = &FORMAT_ROLLOUT,
};

/* A longer line is an image or a whole file that a tool returned. */
enum { READ_STEP = 256 << 10, DEPTH_MAX = 8, KIND_BYTES_MAX = 60 };

typedef struct {
    Field *field;
    const TranscriptOptions *options;
    Arena arena;
    Map seen; /* real paths */
    Buf pending;
    JsonTape tape;
    /* Of the file being read. */
    Str path;
    size_t line;
    const TranscriptFormat *format;
    Transcript transcript;
    bool has_placed; /* its folder has been compared with the project */
} Reader;

static const TranscriptFormat *format_of(const Host *host) { return FORMATS[host->transcripts]; }

const Host *field_find_host(Str name) {
    const Host *host = host_find(name);
    return host && format_of(host) ? host : NULL;
}

static Str list_hosts(Arena *arena, bool by_title, const char *word) {
    StrList list = {0};
    for (const Host *const *host = HOSTS; *host; host++) {
        if (format_of(*host)) vec_push(arena, &list, str_from(by_title ? (*host)->title : (*host)->long_name));
    }
    return str_join(arena, &list, word);
}

Str field_host_names(Arena *arena, const char *word) { return list_hosts(arena, false, word); }

Str field_host_titles(Arena *arena, const char *word) { return list_hosts(arena, true, word); }

static bool is_wanted(const Reader *reader, const Host *host) {
    return !reader->options->host || reader->options->host == host;
}

static void skip(Reader *reader, Str cause) { field_skip(reader->field, reader->path, reader->line, cause); }

static void place(Reader *reader) {
    Transcript *transcript = &reader->transcript;
    if (reader->has_placed || !transcript->folder.len || !reader->options->project.len) return;
    reader->has_placed = true;
    transcript->is_ignored |=
        !path_is_within(path_normalize(&transcript->arena, transcript->folder), reader->options->project);
}

/* Sets the format, if a host writes such a line. */
static void recognise(Reader *reader, const Json *line) {
    for (const Host *const *host = HOSTS; *host && !reader->format; host++) {
        const TranscriptFormat *format = format_of(*host);
        if (!format || !format->recognises(line)) continue;
        reader->format = format;
        reader->transcript.source = (*host)->long_name;
        reader->transcript.is_ignored = !is_wanted(reader, *host);
    }
}

static void read_line(Reader *reader, Str line) {
    Transcript *transcript = &reader->transcript;
    size_t at = !reader->line++ && str_starts(line, S("\uFEFF")) ? strlen("\uFEFF") : 0;
    if (!str_trim(line).len) return;
    reader->tape.count = 0;
    if (json_scan(&reader->tape, line, &at) || at < line.len) {
        skip(reader, S("it is torn, or is not JSON"));
        return;
    }
    const Json *root = reader->tape.nodes;
    if (!reader->format) recognise(reader, root);
    Str unknown = reader->format ? reader->format->read_line(transcript, root) : S("");
    if (!reader->format) {
        Str titles = field_host_titles(&transcript->scratch, " or ");
        skip(reader, str_format(&transcript->scratch, "it is not a line of a %s transcript", titles.data));
    }
    if (unknown.len) {
        skip(reader, str_format(&transcript->scratch, "a line of the unknown kind '%.*s'",
                                STR_ARG(utf8_truncate(unknown, KIND_BYTES_MAX))));
    }
    arena_free(&transcript->scratch);
    place(reader);
}

/* Reads the whole lines in `pending`, whose first `searched` bytes hold no line end, and leaves the rest. */
static void take_lines(Reader *reader, size_t searched, bool *is_overlong) {
    Buf *pending = &reader->pending;
    size_t start = 0;
    for (size_t end; !reader->transcript.is_ignored &&
                     (end = str_find_char(str_skip(buf_str(pending), searched), '\n')) != STR_NONE;) {
        if (!*is_overlong) read_line(reader, str_slice(buf_str(pending), start, searched + end));
        *is_overlong = false;
        start = searched += end + 1;
    }
    if (pending->len - start > LIMIT_TRANSCRIPT_LINE_BYTES && !*is_overlong) {
        reader->line++;
        skip(reader, S("it is longer than 16 MiB"));
        *is_overlong = true;
    }
    pending->len = *is_overlong ? 0 : pending->len - start;
    if (start) memmove(pending->data, pending->data + start, pending->len);
}

static void read_lines(Reader *reader, File file) {
    Buf *pending = &reader->pending;
    bool is_overlong = false;
    while (!reader->transcript.is_ignored) {
        size_t got;
        if (!file_read(file, buf_reserve(pending, READ_STEP), READ_STEP, &got)) {
            skip(reader, S("the rest of the file could not be read"));
            return;
        }
        if (!got) {
            /* The last line may have no end. */
            if (!is_overlong) read_line(reader, buf_str(pending));
            return;
        }
        pending->len += got;
        reader->field->bytes += got;
        take_lines(reader, pending->len - got, &is_overlong);
    }
}

static void read_file(Reader *reader, Str path) {
    File file;
    Error err;
    reader->path = path;
    reader->line = reader->pending.len = 0;
    reader->format = NULL;
    reader->has_placed = false;
    if (!file_open(path, &file, NULL, &err)) {
        skip(reader, str_from(err.message));
        return;
    }
    reader->transcript = (Transcript){.field = reader->field, .id = path_without_extension(path_name(path))};
    read_lines(reader, file);
    file_close(file);
    reader->field->files += !reader->transcript.is_ignored;
    transcript_close(&reader->transcript);
}

static void read_path(Reader *reader, Str path, size_t depth) {
    FsEntries entries;
    Error err;
    Str real;
    FsKind kind = fs_info(path).kind;
    if (kind != FS_DIRECTORY && depth && !str_ends(path, S(".jsonl"))) return;
    if (!fs_resolve(&reader->arena, path, &real, &err) || !map_add(&reader->arena, &reader->seen, real, 0)) return;
    if (kind != FS_DIRECTORY) {
        read_file(reader, path);
    } else if (!fs_list(&reader->arena, path, &entries, &err)) {
        field_skip(reader->field, path, 0, str_from(err.message));
    } else {
        for (size_t i = 0; depth < DEPTH_MAX && i < entries.count; i++) {
            read_path(reader, path_join(&reader->arena, path, entries.items[i].name), depth + 1);
        }
    }
}

static void read_homes(Reader *reader) {
    Arena *arena = &reader->arena;
    for (const Host *const *host = HOSTS; *host; host++) {
        if (!format_of(*host) || !is_wanted(reader, *host)) continue;
        read_path(reader, path_join(arena, host_folder(arena, *host, S("")), str_from((*host)->transcript_folder)), 0);
    }
}

bool field_read_transcripts(Field *field, const TranscriptOptions *options, Error *err) {
    Reader reader = {.field = field, .options = options};
    bool ok = true;
    if (!options->paths.count) read_homes(&reader);
    for (size_t i = 0; ok && i < options->paths.count; i++) {
        Str path = fs_absolute(&reader.arena, options->paths.items[i]);
        ok = fs_info(path).kind != FS_MISSING || error_system(err, "read", path);
        if (ok) read_path(&reader, path, 0);
    }
    arena_free(&reader.arena);
    buf_free(&reader.pending);
    free(reader.tape.nodes);
    return ok;
}
