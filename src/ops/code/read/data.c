/* A data file that is read whole comes in its cheapest lossless format, or as a preview when that is over the budget.
 */
#include "base/text/path.h"
#include "code/pack/meter.h"
#include "code/secrets/mask.h"
#include "code/tree/content.h"
#include "data/preview/preview.h"
#include "data/read/document_io.h"
#include "data/read/format.h"
#include "data/select/settings.h"
#include "data/select/shrink.h"
#include "ops/code/common.h"
#include "ops/code/read/read.h"
#include "ops/hints.h"

enum {
    SMALL_OBJECT_TOKENS = 1500,       /* such a file is likelier to be settings than records, whatever its name */
    HEADING_TOKENS = 40,              /* besides the path */
    SHRUNK_BYTES_PER_TOKEN_MAX = 200, /* no form is so dense, so a larger file is not tried */
    /* A view must be worth the loss of the exact text. */
    SAVED_TOKENS_MIN = 128,
    SAVED_RATIO_PERCENT_MIN = 5,
    CHECKED_BYTES_MAX = 16 << 20, /* in a larger file, only the preview is searched for secrets */
};

typedef struct {
    const Request *request;
    Arena *arena;
    CorpusPath file;
    Str path;       /* absolute */
    size_t room;    /* in tokens */
    bool is_packed; /* so it has no lines to read */
} ViewedFile;

/* An equal share of the budget for each target, less the heading. */
static size_t room_for(const Request *request, CorpusPath file) {
    size_t share = code_budget(request) / request_list(request, "targets")->count;
    size_t heading = HEADING_TOKENS + meter_count_up_to(corpus_shown_path(file.corpus, file.path), share);
    return share - MIN(share, heading);
}

static bool set_view(const ViewedFile *data, Str view, const char *note, ReadItem *item) {
    item->form = READ_VIEW;
    item->passage.file = (WholeFile){.corpus = data->file.corpus, .path = data->file.path};
    item->view = view;
    item->note = note;
    return true;
}

/* `tokens` is what all of it costs, or 0 if that is not known. */
static bool view_preview(const ViewedFile *data, size_t tokens, ReadItem *item) {
    size_t budget = request_has(data->request, "budget") ? data->room : MIN(data->room, PREVIEW_BUDGET);
    PreviewOptions options = {
        .tokenizer = tokenizer_o200k(), .budget = budget, .is_for_tool = data->request->is_tool_call};
    Buf text = {0};
    Error ignored;
    bool ok = budget >= PREVIEW_BUDGET_MIN && preview_file(data->path, &options, &text, &ignored);
    Masked masked = mask_secrets(data->arena, buf_finish(&text, data->arena));
    Str preview = masked.text;
    if (masked.count && meter_count_up_to(preview, data->room) > data->room) return false;
    const char *note = data->is_packed ? "a preview: query it" : "a preview: query it, or read a range";
    if (tokens) {
        const char *parameter = hint_parameter(data->request, "budget");
        note = str_format(data->arena, "%s, or raise %s: it takes %zu tokens", note, parameter, tokens).data;
    }
    return ok && set_view(data, preview, note, item);
}

static bool is_worth_it(const Shrunk *shrunk) {
    size_t saved = shrunk->raw_tokens - shrunk->tokens;
    return saved >= SAVED_TOKENS_MIN && 100 * saved >= SAVED_RATIO_PERCENT_MIN * shrunk->raw_tokens;
}

static bool view_whole(const ViewedFile *data, const Kind *kind, ReadItem *item) {
    ShrinkOptions options = {.name = path_name(data->path), .tokenizer = tokenizer_o200k()};
    Shrunk shrunk;
    Str bytes;
    Error ignored;
    if (!fs_read_beneath(data->arena, data->file.corpus->root, data->file.path, DOCUMENT_BYTES_MAX, &bytes, &ignored)) {
        return false;
    }
    if (mask_secrets(data->arena, bytes).count) return false;
    /* A log whose last line is half written has no lossless format, and still has a preview. */
    if (!shrink(data->arena, bytes, &options, &shrunk, &ignored)) {
        return meter_count_up_to(bytes, data->room) > data->room && view_preview(data, 0, item);
    }
    bool is_object = !kind->by_line && str_find_char(bytes, '{') < str_find_char(bytes, '[') && !kind->delimiter;
    if (is_object && shrunk.raw_tokens <= SMALL_OBJECT_TOKENS) return false;
    item->is_data = true;
    if (!is_worth_it(&shrunk) && shrunk.raw_tokens <= data->room) return false;
    if (shrunk.tokens > data->room) return view_preview(data, shrunk.tokens, item);
    return set_view(data, shrunk.text, "lossless; to edit, read a range", item);
}

/* What only a preview can read. YAML is left out: it is mostly settings, and has an outline. */
static bool is_packed_data(Str path, Str start) {
    Format named = format_of_name(path);
    return named == FORMAT_XLSX || (named != FORMAT_UNKNOWN && format_is_gzip(start));
}

/* A view may cut or re-encode a secret, which then has no shape to be known by. */
static bool has_secrets(CorpusPath file) {
    Arena scratch = {0};
    bool is_masked = corpus_read_whole(file.corpus, &scratch, file.path).masked;
    arena_free(&scratch);
    return is_masked;
}

bool read_view_data(const Reading *reading, CorpusPath file, ReadItem *item) {
    const Request *request = reading->request;
    Arena *arena = reading->corpora->arena;
    if (request->json || reading->numbered || is_settings_file(file.path)) return false;
    bool is_on_disk = !file.corpus->kind->look_up;
    if (!is_on_disk) return false;
    Str path = path_join(arena, file.corpus->root, file.path);
    Str real;
    Str start;
    FsInfo info;
    Error ignored;
    bool is_inside = fs_resolve(arena, path, &real, &ignored) && str_equal(real, path);
    if (!is_inside || !fs_read_start(arena, path, FORMAT_START_BYTES, &start, &info, &ignored)) return false;
    const Kind *kind = document_kind(S(""), path, start, start.len == info.size);
    if ((!kind && !is_packed_data(path, start)) || content_is_secret(arena, file.corpus->root, file.path, start))
        return false;
    if (info.size <= CHECKED_BYTES_MAX && has_secrets(file)) return false;
    ViewedFile data = {request, arena, file, path, room_for(request, file), .is_packed = is_packed_data(path, start)};
    bool may_fit = kind && info.size / SHRUNK_BYTES_PER_TOKEN_MAX <= data.room;
    return may_fit ? view_whole(&data, kind, item) : view_preview(&data, 0, item);
}
