#include "code/review/outlines.h"

#include "base/limits.h"
#include "code/corpus/kinds/checkout.h"
#include "code/index/analysis.h"
#include "code/parse/parser.h"
#include "code/tree/notebook.h"
#include "os/parallel.h"

typedef struct {
    Version *version;
    AnalysisRequest request;
} Job;

typedef VEC(Job) Jobs;

/* Returns the hash that the index would have for it. */
static uint64_t recall_or_queue(Corpus *corpus, Str path, Version *version, bool may_parse, Jobs *jobs) {
    if (!version->exists || !version->is_read || version->text.len > LIMIT_CODE_FILE_BYTES) return 0;
    Str text = version->text;
    if (path_is_notebook(path)) text = notebook_source(corpus->arena, text);
    Str format = str_from(parser_format_of(path, text));
    uint64_t hash = file_content_hash(format, text);
    if (!may_parse || str_is(format, "text")) return hash;
    if (!checkout_recall_outline(corpus, hash, &version->outline))
        vec_push(corpus->arena, jobs,
                 (Job){version, {.path = path, .format = format, .text = text, .needs_no_keys = true}});
    return hash;
}

static void run_jobs(Corpus *corpus, const Jobs *jobs) {
    Workers *workers = workers_new(&ANALYSIS_WORKER, parallel_cores());
    for (size_t next = 0; next < jobs->count || workers_are_busy(workers);) {
        if (next < jobs->count && workers_have_room(workers)) {
            analysis_submit(workers, next, &jobs->items[next].request);
            next++;
            continue;
        }
        WorkerResult result = workers_collect(workers);
        Analysis analysis;
        if (result.job < jobs->count && analysis_decode(result, &analysis))
            checkout_decode_outline(corpus, str_copy(corpus->arena, analysis.outline),
                                    &jobs->items[result.job].version->outline);
    }
    workers_free(workers);
}

void outlines_fill(Corpus *corpus, const ChangedFiles *files) {
    Jobs jobs = {0};
    for (size_t i = 0; i < files->count; i++) {
        ChangedFile *file = &files->items[i];
        bool may_parse = file->role != ROLE_GENERATED && !file->hides_lines;
        recall_or_queue(corpus, file->old_path, &file->before, may_parse, &jobs);
        uint64_t hash = recall_or_queue(corpus, file->path, &file->after, may_parse, &jobs);
        file->indexed = corpus_find(corpus, file->path);
        if (file->indexed == NO_FILE || corpus_file(corpus, file->indexed)->hash == hash) continue;
        /* Git converts the file, as for an ident. While the lines keep their numbers, the index's outline serves. */
        const Outline *outline = corpus_outline(corpus, file->indexed);
        if (!file->after.is_read || outline->symbols.items[0].end_line != file->after.lines.count) {
            file->indexed = NO_FILE;
        }
    }
    run_jobs(corpus, &jobs);
    for (size_t i = 0; i < files->count; i++) {
        ChangedFile *file = &files->items[i];
        if (file->indexed != NO_FILE && file->after.outline.symbols.count)
            file->after.outline = *corpus_outline(corpus, file->indexed);
    }
}
