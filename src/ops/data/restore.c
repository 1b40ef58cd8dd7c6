#include "base/text/text.h"
#include "data/encodings/sidecar.h"
#include "data/select/select.h"
#include "ops/data/operations.h"
#include "os/charsets.h"
#include "os/file.h"

/* A sidecar never holds a CR, so any in it came from an editor or a checkout, as did a BOM or UTF-16. */
static Str as_written(Arena *arena, Str bytes) {
    DecodedText decoded = text_decode(arena, bytes);
    return decoded.guessed || decoded.encoding == TEXT_BINARY ? bytes : text_unix_lines(arena, decoded.text);
}

static bool read_sidecar(Arena *arena, Str *path, Str *out, Error *err) {
    if (!str_is(*path, "-")) return select_check_local(*path, err) && fs_read(arena, *path, LIMIT_JSON_BYTES, out, err);
    Buf input = {0};
    *path = S("standard input");
    bool ok = file_read_all(STANDARD_INPUT, *path, LIMIT_JSON_BYTES, &input, err);
    *out = buf_finish(&input, arena);
    return ok;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Str path = request_text(request, "sidecar");
    Str sidecar;
    Label label;
    if (!read_sidecar(request->arena, &path, &sidecar, err)) return false;
    sidecar = as_written(request->arena, sidecar);
    if (!sidecar_read_label(path, sidecar, &label, err) || !sidecar_restore(path, sidecar, &label, &reply->body, err)) {
        return false;
    }
    reply->verbatim = true;
    if (!request->json) return true;
    Str text = buf_finish(&reply->body, request->arena);
    JsonWriter json = reply_open_json(reply);
    json_put_c(&json, "kind", label.dialect.kind->name);
    json_put_c(&json, "format", label.encoding->name);
    json_put_str(&json, "text", text);
    reply_close_json(&json);
    return true;
}

static const Param PARAMS[] = {
    {"sidecar", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL, "SIDECAR",
     .help = "A read_path from 'winnow select', or - for standard input"},
    {0},
};

const Operation OPERATION_RESTORE = {
    .name = "restore",
    .summary = "Print a sidecar's data in its source's format",
    .details = "Only the sidecar is read. The output is UTF-8 with LF line ends, and JSON has no white space.",
    .examples = "winnow restore orders.5f1c9a0be2d47c38.table.txt > orders.json",
    .params = PARAMS,
    .run = run,
};
