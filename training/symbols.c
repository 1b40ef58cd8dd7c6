/* Usage: symbols ROOT DATA_DIR
 * Prints a line of JSON for each indexed file: its role, and its symbols with their docs. */
#include <stdio.h>

#include "base/json/json_writer.h"
#include "code/search/priors.h"
#include "ops/workers.h"

static void put_symbol(JsonWriter *json, Node node) {
    const Symbol *symbol = node_symbol(node);
    json_open_object(json, NULL);
    json_put_str(json, "name", symbol->name);
    json_put_str(json, "label", node_label(node));
    json_put_bool(json, "is_callable", symbol_is_callable(symbol->kind));
    json_put_bool(json, "is_type", symbol_is_type(symbol->kind) || symbol->kind == SYMBOL_MODULE);
    json_put_bool(json, "is_test", prior_is_test(node));
    json_put_size(json, "first_line", symbol->first_line);
    json_put_size(json, "end_line", symbol->end_line);
    json_put_size(json, "doc_start", symbol->doc.start);
    json_put_size(json, "doc_end", symbol->doc.end);
    json_close_object(json);
}

static bool print_files(const Corpora *corpora, void *context, Error *err) {
    (void)context;
    (void)err;
    static const char *const ROLE_NAMES[ROLES] = {"source", "config", "example", "test", "document", "generated"};
    Corpus *corpus = corpora->items[0];
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        Buf line = {0};
        JsonWriter json = {.out = &line};
        Role role = role_of_path(corpus, node_path(file));
        json_open_object(&json, NULL);
        json_put_str(&json, "path", node_path(file));
        json_put_c(&json, "role", ROLE_NAMES[role]);
        json_open_array(&json, "symbols");
        for (Node node = file; role == ROLE_SOURCE && node.index < corpus_symbol_count(corpus, file.file); node.index++)
            put_symbol(&json, node);
        json_close_array(&json);
        json_close_object(&json);
        printf("%.*s\n", STR_ARG(buf_str(&line)));
        buf_free(&line);
    }
    return true;
}

int main(int count, char **words) {
    worker_main(count, words, WORKER_TYPES);
    if (count != 3) {
        fprintf(stderr, "usage: symbols ROOT DATA_DIR\n");
        return 2;
    }
    Arena arena = {0};
    Error err;
    CorpusPlace place = {.data_dir = str_from(words[2])};
    bool ok = corpora_locate(&arena, str_from(words[1]), &place, &err) &&
              corpora_query(&arena, &(CorpusPlaces){&place, 1, 1}, print_files, NULL, &err);
    if (!ok) fprintf(stderr, "error: %s\n", err.message);
    arena_free(&arena);
    return !ok;
}
