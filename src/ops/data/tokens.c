
#include "base/limits.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "ops/data/operations.h"
#include "os/charsets.h"
#include "os/file.h"
#include "os/fs.h"
#include "tokens/model.h"

enum { TYPICAL_BYTES = 1 << 20 };

typedef struct {
    Str path;
    size_t bytes;
    size_t tokens;
    Str problem; /* empty when the file was counted */
} FileCount;

/* UTF-8 counts as it is stored, byte order mark and all. Other text counts as the characters that it holds. */
static bool text_of(Arena *arena, Str path, Str bytes, Str *text, Error *err) {
    DecodedText decoded = text_decode(arena, bytes);
    bool as_stored = decoded.encoding == TEXT_UTF8 || decoded.encoding == TEXT_BINARY;
    *text = as_stored ? bytes : decoded.text;
    return decoded.encoding != TEXT_BINARY || utf8_valid_length(bytes) == bytes.len ||
           error_set(err, ERROR_INPUT, "%.*s is binary, not text", STR_ARG(path));
}

static bool read_input(Arena *arena, Str path, Str *bytes, Error *err) {
    if (!str_is(path, "-")) return fs_read(arena, path, LIMIT_COUNTED_BYTES, bytes, err);
    Buf input = {0};
    bool ok = file_read_all(STANDARD_INPUT, S("standard input"), LIMIT_COUNTED_BYTES, &input, err);
    *bytes = buf_finish(&input, arena);
    return ok;
}

static FileCount count_file(Arena *arena, TokenCounter *counter, Str path) {
    FileCount file = {.path = path};
    Arena scratch = {0};
    Error err;
    Str bytes;
    Str text;
    if (read_input(&scratch, path, &bytes, &err) && text_of(&scratch, path, bytes, &text, &err)) {
        file.bytes = bytes.len;
        file.tokens = token_counter_count(counter, text);
    } else {
        file.problem = str_copy(arena, str_from(err.message));
    }
    arena_free(&scratch);
    return file;
}

static void write_json(Reply *reply, const Model *model, const FileCount *files, size_t count, size_t total) {
    JsonWriter json = {.out = &reply->body};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", !reply->failed);
    json_put_c(&json, "encoding", tokenizer_name(model->tokenizer));
    json_put_c(&json, "token_counter_label", model_count_label(model));
    json_put_size(&json, "tokens", total);
    json_open_array(&json, "files");
    for (const FileCount *file = files; file < files + count; file++) {
        json_open_object(&json, NULL);
        json_put_str(&json, "path", file->path);
        if (file->problem.len) {
            json_put_str(&json, "error", file->problem);
        } else {
            json_put_size(&json, "bytes", file->bytes);
            json_put_size(&json, "tokens", file->tokens);
        }
        json_close_object(&json);
    }
    json_close_array(&json);
    reply_close_json(&json);
}

static void write_text(Arena *arena, Buf *out, const FileCount *files, size_t count, size_t total) {
    int width = (int)str_format(arena, "%zu", total).len;
    for (const FileCount *file = files; file < files + count; file++) {
        if (file->problem.len) {
            buf_add_c(out, "error: ");
        } else {
            buf_format(out, "%*zu ", width, file->tokens);
        }
        text_add_one_line(out, file->problem.len ? file->problem : file->path);
        buf_add_char(out, '\n');
    }
    if (count > 1) buf_format(out, "%zu total\n", total);
}

static bool find_model(const Request *request, Model *model, Error *err) {
    if (!request_has(request, "model")) {
        *model = (Model){.tokenizer = tokenizer_find(request_text(request, "encoding")), .exact = true};
        return true;
    }
    if (request_has(request, "encoding")) return error_set(err, ERROR_USAGE, "give either model or encoding, not both");
    return model_resolve(request->arena, model_choice_from_environment(request_text(request, "model")), model, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Model model;
    if (!find_model(request, &model, err)) return false;
    const StrList *paths = request_list(request, "paths");
    FileCount *files = ARENA_NEW(request->arena, FileCount, paths->count);
    TokenCounter counter = token_counter_new(model.tokenizer, TYPICAL_BYTES);
    size_t total = 0;
    for (size_t i = 0; i < paths->count; i++) {
        files[i] = count_file(request->arena, &counter, paths->items[i]);
        total += files[i].tokens;
        reply->failed |= files[i].problem.len > 0;
    }
    token_counter_free(&counter);
    if (paths->count == 1 && reply->failed) return error_set(err, ERROR_INPUT, "%.*s", STR_ARG(files[0].problem));
    if (request->json) {
        write_json(reply, &model, files, paths->count, total);
    } else {
        write_text(request->arena, &reply->body, files, paths->count, total);
        if (!model.exact) buf_format(&reply->body, "estimated, with %s\n", tokenizer_name(model.tokenizer));
    }
    return true;
}

static const Param PARAMS[] = {
    {.name = "paths",
     .type = PARAM_PATH,
     .traits = PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_REPEATED,
     .placeholder = "FILE",
     .help = "Text files to count; - is standard input"},
    {.name = "encoding",
     .placeholder = "NAME",
     .help = "The tokenizer, by tiktoken's name for it",
     .fallback = "o200k_base",
     .choices = "o200k_base cl100k_base"},
    {.name = "model", .placeholder = "NAME", .help = "Count for this model, as 'winnow select' does"},
    {0},
};

const Operation OPERATION_TOKENS = {
    .name = "tokens",
    .summary = "Count the tokens in files",
    .examples = "winnow tokens README.md src/*.c\nwinnow tokens --encoding cl100k_base prompt.txt",
    .params = PARAMS,
    .run = run,
};
