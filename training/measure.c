/* Usage: measure ROOT DATA_DIR <QUERIES, or measure alone to list the features
 *
 * Each query ends with a NUL, and so does the list after it of the files whose hits are wanted, one a line. For each
 * query this prints a line of JSON that names the candidates and those hits, and then their inputs as 32-bit floats. */
#include <stdio.h>

#include "base/json/json_writer.h"
#include "code/corpus/kinds/shelf.h"
#include "code/search/rank.h"
#include "code/search/stages/inputs.h"
#include "code/search/stages/score.h"
#include "ops/workers.h"
#include "os/file.h"
#include "os/heap.h"

enum { INPUT_BYTES_MAX = 1 << 30 };

static void list_features(void) {
    static const char *const LEVELS[] = {[OF_QUERY] = "query", [OF_FILE] = "file", [OF_SYMBOL] = "symbol"};
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const Feature *feature = &FEATURES[i];
        printf("%s %s %d %d %s\n", feature->name, LEVELS[feature->level], feature->direction,
               feature->scale == RELATIVE_TOO, score_part_name(feature->part));
    }
}

static void add_inputs(Buf *out, const float *inputs) {
    buf_add(out, (Str){(const char *)inputs, inputs_count() * sizeof *inputs});
}

static bool has_line(Str lines, Str wanted) {
    for (Str line; str_next_line(&lines, &line);) {
        if (str_equal(line, wanted)) return true;
    }
    return false;
}

static void put_hits(JsonWriter *json, const Candidate *file, Buf *inputs) {
    json_open_array(json, "hits");
    for (size_t i = 0; i < file->hits.count; i++) {
        json_put_str(json, NULL, node_label(file->hits.items[i].node));
        add_inputs(inputs, file->hits.items[i].inputs);
    }
    json_close_array(json);
}

typedef struct {
    Str query;
    Str wanted_files;
    Buf names;
    Buf inputs;
} Asked;

static bool measure_one(const Corpora *corpora, void *context, Error *err) {
    (void)err;
    Asked *asked = context;
    Query query = query_read(corpora->arena, corpora_stemmer(corpora), asked->query);
    Search search = rank_measure(corpora, &query, &(RankOptions){.limit = 1});
    asked->names.len = asked->inputs.len = 0;
    JsonWriter json = {.out = &asked->names};
    json_open_array(&json, NULL);
    for (size_t i = 0; i < search.candidates.count; i++) {
        const Candidate *file = &search.candidates.items[i];
        json_open_object(&json, NULL);
        json_put_str(&json, "path", node_path(file->node));
        json_put_bool(&json, "is_long", query.is_long);
        add_inputs(&asked->inputs, file->inputs);
        if (has_line(asked->wanted_files, node_path(file->node))) put_hits(&json, file, &asked->inputs);
        json_close_object(&json);
    }
    json_close_array(&json);
    buf_add_char(&asked->names, '\n');
    return true;
}

static bool measure_all(CorpusPlace *place, Str input, Error *err) {
    bool ok = true;
    Asked asked = {0};
    while (ok && str_next(&input, '\0', &asked.query) && str_next(&input, '\0', &asked.wanted_files)) {
        Arena arena = {0};
        ok = corpora_query(&arena, &(CorpusPlaces){place, 1, 1}, measure_one, &asked, err);
        if (ok && !(file_write(STANDARD_OUTPUT, buf_str(&asked.names)) &&
                    file_write(STANDARD_OUTPUT, buf_str(&asked.inputs))))
            ok = error_system(err, "write", S("standard output"));
        arena_free(&arena);
    }
    buf_free(&asked.names);
    buf_free(&asked.inputs);
    return ok;
}

int main(int count, char **words) {
    worker_main(count, words, WORKER_TYPES);
    if (count != 3) {
        list_features();
        return 0;
    }
    Arena arena = {0};
    Buf input = {0};
    Error err;
    CorpusPlace place = {.data_dir = str_from(words[2])};
    heap_keep_warm();
    shelf_open(NULL);
    bool ok = file_read_all(STANDARD_INPUT, S("standard input"), INPUT_BYTES_MAX, &input, &err) &&
              corpora_locate(&arena, str_from(words[1]), &place, &err) && measure_all(&place, buf_str(&input), &err);
    shelf_close();
    if (!ok) fprintf(stderr, "error: %s\n", err.message);
    buf_free(&input);
    arena_free(&arena);
    return !ok;
}
