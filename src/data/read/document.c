#include "data/read/document.h"

#include <stdlib.h>

#include "base/text/text.h"

const Json *document_rows(const Document *document) {
    const Json *root = document_root(document);
    return document->dialect.delimiter && root->type == JSON_OBJECT ? json_get(root, GRID_ROWS) : root;
}

bool document_error(Str name, Str text, size_t at, const char *problem, Error *err) {
    size_t line;
    size_t column;
    text_position(text, at, &line, &column);
    return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: %s", STR_ARG(name), line, column, problem);
}

void document_drop_text(Document *document, Arena *holder) {
    if (!document->dialect.delimiter) return;
    document->text = S("");
    arena_free(holder);
}

void document_free(Document *document) {
    free(document->tape.nodes);
    document->tape = (JsonTape){0};
}
