#include "data/select/shrink.h"

#include "data/read/document_io.h"

static void choose_form(Arena *arena, const Document *document, const ShrinkOptions *options, Shrunk *out) {
    Arena scratch = {0};
    Choice choice;
    TokenCounter counter = token_counter_new(options->tokenizer, document->text.len);
    out->tokens = out->raw_tokens = token_counter_count(&counter, document->text);
    choose(&scratch, document, options->name, TIER_BEST, false, &counter, out->raw_tokens, &choice);
    size_t tokens = choice.best.tokens;
    if (choice.best.encoding && !str_ends(buf_str(&choice.sidecar), S("\n"))) {
        buf_add_char(&choice.sidecar, '\n');
        tokens = token_counter_count(&counter, buf_str(&choice.sidecar));
    }
    if (tokens < out->raw_tokens) {
        out->text = buf_finish(&choice.sidecar, arena);
        out->encoding = choice.best.encoding;
        out->tokens = tokens;
    }
    buf_free(&choice.sidecar);
    token_counter_free(&counter);
    arena_free(&scratch);
}

bool shrink(Arena *arena, Str bytes, const ShrinkOptions *options, Shrunk *out, Error *err) {
    Str name = options->name.len ? options->name : S("standard input");
    const Kind *kind = document_kind(options->format, options->name, bytes, true);
    *out = (Shrunk){.text = bytes};
    if (!kind) return error_set(err, ERROR_INPUT, "%.*s is neither JSON nor a table", STR_ARG(name));
    Arena scratch = {0};
    Document document;
    bool ok = document_decode(&scratch, kind, name, bytes, &document, err) &&
              document_parse_any(&scratch, name, &document, err);
    if (ok) choose_form(arena, &document, options, out);
    document_free(&document);
    arena_free(&scratch);
    return ok;
}
