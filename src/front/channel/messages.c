#include "front/channel/messages.h"

#include <limits.h>

#include "base/text/path.h"
#include "base/wire.h"
#include "ops/code/lending.h"
#include "os/channel.h"
#include "os/clock.h"
#include "os/process/self.h"

enum { VERSION = 1, LENGTH_BYTES = 4 };

Str message_identity(Arena *arena) {
    FsInfo program = fs_info(str_from(self_program()));
    return str_format(arena, "%llu %llu %llu %lld %.*s", (unsigned long long)program.device,
                      (unsigned long long)program.inode, (unsigned long long)program.size,
                      (long long)program.modified_ns, STR_ARG(fs_home()));
}

static void put_list(Buf *out, const StrList *list) {
    wire_put(out, list->count);
    for (size_t i = 0; i < list->count; i++) wire_put_str(out, list->items[i]);
}

void question_encode(const Question *question, Buf *out) {
    const Request *request = &question->request;
    wire_put(out, VERSION);
    wire_put_str(out, question->identity);
    wire_put_str(out, question->folder);
    put_list(out, &question->environment);
    wire_put_str(out, str_from(request->operation->name));
    wire_put_str(out, request->data_dir);
    wire_put(out, request->json);
    for (size_t i = 0; request->operation->params[i].name; i++) put_list(out, &request->values[i]);
}

static bool get_flag(Reader *in) { return wire_get_below(in, 2); }

static bool has_nul(Str text) { return str_find_char(text, '\0') != STR_NONE; }

static Str get_path(Arena *arena, Reader *in) {
    Str path = wire_get_str(in);
    if (!path_is_absolute(path) || has_nul(path)) wire_fail(in);
    return str_copy(arena, path);
}

static StrList get_environment(Arena *arena, Reader *in) {
    StrList settings = {0};
    for (size_t left = wire_get_count(in); left && !in->failed; left--) {
        Str setting = wire_get_str(in);
        if (str_find_char(setting, '=') == STR_NONE || has_nul(setting)) wire_fail(in);
        vec_push(arena, &settings, setting);
    }
    return settings;
}

static void get_values(Reader *in, Request *request, const Param *param) {
    Error ignored;
    for (size_t left = wire_get_count(in); left && !in->failed; left--) {
        if (!request_set(request, param, str_copy(request->arena, wire_get_str(in)), &ignored)) wire_fail(in);
    }
}

bool question_decode(Arena *arena, Str bytes, Question *out) {
    Reader in = {.rest = bytes};
    if (wire_get(&in) != VERSION) return false;
    out->identity = wire_get_str(&in);
    out->folder = get_path(arena, &in);
    out->environment = get_environment(arena, &in);
    const Operation *operation = lending_operation(wire_get_str(&in));
    if (!operation) return false;
    out->request = request_new(arena, operation);
    out->request.data_dir = get_path(arena, &in);
    out->request.json = get_flag(&in);
    for (const Param *param = operation->params; param->name; param++) get_values(&in, &out->request, param);
    return !in.failed && !in.rest.len;
}

void note_encode(const Note *note, Buf *out) {
    wire_put(out, note->kind);
    wire_put(out, note->done);
    wire_put(out, note->total);
    wire_put(out, note->error);
    wire_put(out, note->gate_failed);
    wire_put(out, note->failed);
    wire_put(out, note->verbatim);
    wire_put_str(out, note->failure);
    wire_put_str(out, note->text);
}

bool note_decode(Str bytes, Note *out) {
    Reader in = {.rest = bytes};
    out->kind = wire_get_below(&in, NOTE_KINDS);
    out->done = wire_get32(&in);
    out->total = wire_get32(&in);
    out->error = wire_get_below(&in, ERROR_SYSTEM + 1);
    out->gate_failed = get_flag(&in);
    out->failed = get_flag(&in);
    out->verbatim = get_flag(&in);
    out->failure = wire_get_str(&in);
    out->text = wire_get_str(&in);
    bool has_its_error = (out->kind == NOTE_ERROR) == (out->error != ERROR_NONE);
    return !in.failed && !in.rest.len && has_its_error;
}

static int64_t deadline_after(int64_t ms) { return clock_steady_ns() + ms * NS_PER_MS; }

bool message_send(File line, Str bytes, size_t limit, int64_t patience_ms) {
    if (bytes.len > limit) return false;
    Buf message = {0};
    for (size_t i = 0; i < LENGTH_BYTES; i++) buf_add_char(&message, (char)(bytes.len >> (CHAR_BIT * i)));
    buf_add(&message, bytes);
    bool ok = channel_send(line, buf_str(&message), deadline_after(patience_ms));
    buf_free(&message);
    return ok;
}

bool message_receive(File line, Buf *out, size_t limit, int64_t patience_ms) {
    int64_t deadline_ns = deadline_after(patience_ms);
    out->len = 0;
    if (!channel_receive(line, LENGTH_BYTES, out, deadline_ns)) return false;
    size_t length = 0;
    for (size_t i = 0; i < LENGTH_BYTES; i++) length |= (size_t)(uint8_t)out->data[i] << (CHAR_BIT * i);
    out->len = 0;
    return length <= limit && channel_receive(line, length, out, deadline_ns);
}
