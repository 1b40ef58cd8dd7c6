#include "ops/agents/evidence.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "os/clock.h"
#include "os/data_dir.h"
#include "os/fs.h"

enum { REPORTS_MAX = 4000, KEEP_DAYS = 30, SECONDS_PER_DAY = 86400, ADAPTER_BYTES_MAX = 40, TRIM_ONE_IN = 64 };

static Str report_name(Arena *arena, Str adapter, uint64_t hash) {
    Buf name = {0};
    for (size_t i = 0; i < MIN(adapter.len, ADAPTER_BYTES_MAX); i++)
        buf_add_char(&name, (char)(ascii_is_alnum(adapter.data[i]) ? adapter.data[i] : '-'));
    buf_format(&name, ".%016llx.json", (unsigned long long)hash);
    return buf_finish(&name, arena);
}

static void trim_reports(Arena *arena, Str folder) {
    FsEntries entries;
    Error ignored;
    int64_t oldest = clock_wall_ns() - NS_PER_SECOND * SECONDS_PER_DAY * KEEP_DAYS;
    if (!fs_list(arena, folder, &entries, &ignored) || entries.count <= REPORTS_MAX) return;
    for (size_t i = 0; i < entries.count; i++) {
        Str path = path_join(arena, folder, entries.items[i].name);
        if (str_ends(path, S(".json")) && fs_info(path).modified_ns < oldest) fs_remove(path);
    }
}

/* A report is named after its contents, so reading the same file again adds none. */
static bool save(const Request *select, Evidence *evidence, Error *err) {
    Arena *arena = select->arena;
    Str text = str_trim_end(evidence->selected.report);
    Str data_dir = data_dir_for_writing(arena, select->data_dir, "reports");
    /* The report has been verified, and the caller has it. */
    if (!data_dir.len) return true;
    Str folder = path_join(arena, data_dir, S("reports"));
    uint64_t hash = hash64(text);
    evidence->path = path_join(arena, folder, report_name(arena, request_text(select, "adapter"), hash));
    if (hash % TRIM_ONE_IN == 0) trim_reports(arena, folder);
    return data_dir_prepare(arena, data_dir, err) && fs_make_directories(folder, err) &&
           fs_write_atomic(evidence->path, str_format(arena, "%.*s\n", STR_ARG(text)), FS_PRIVATE, err);
}

bool evidence_gather(Request *select, Evidence *out, Error *err) {
    out->path = request_text(select, "report_out");
    return request_put(select, "verify_report", S("true"), err) && select_run(select, &out->selected, err) &&
           (out->path.len || save(select, out, err));
}

Saving evidence_saving(const Evidence *evidence, const Selection *selection) {
    const SelectOptions *options = &evidence->selected.options;
    return (Saving){.time = clock_wall_ns() / NS_PER_SECOND,
                    .adapter = options->adapter,
                    .source = selection->source,
                    .report = evidence->path,
                    .raw_tokens = (int64_t)selection->raw_tokens,
                    .tokens = (int64_t)selection->best.tokens,
                    .exact = options->profile.model.exact};
}
