/* A read of whole data files becomes a read of their sidecars. All of its files are swapped, or none. */
#include "base/hash/hash.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "data/read/document_io.h"
#include "data/read/format.h"
#include "data/select/settings.h"
#include "ops/agents/evidence.h"
#include "ops/agents/hook/swap.h"
#include "os/charsets.h"
#include "os/fs.h"

enum {
    CUT_EDGE_BYTES = 8, /* a host's cut may split a character, and leave a mark for it */
    /* No sidecar of a larger file would fit where the file was cut, and trying would leave no time for a preview. */
    CUT_FILE_BYTES_MAX = MIB(1),
    SAVED_BYTES_MAX = MIB(16), /* a host may save only the start of a longer output */
};

/* Hosts drop a byte order mark, carriage returns and white space at the ends, and jq lays JSON out anew. */
static Str comparable(const Swap *swap, Str bytes) {
    Str text = str_trim(text_unix_lines(swap->arena, text_decode(swap->arena, bytes).text));
    if (!swap->call.read.reformats) return text;
    Buf dense = {0};
    for (size_t i = 0; i < text.len; i++) {
        if (!ascii_is_space(text.data[i])) buf_add_char(&dense, text.data[i]);
    }
    return buf_finish(&dense, swap->arena);
}

static Str without_cut_end(Str text) { return str_slice(text, 0, text.len - MIN(text.len, CUT_EDGE_BYTES)); }

static bool output_starts_like(const Swap *swap, Str start) {
    if (swap->call.outcome == OUTCOME_PENDING || swap->call.outcome == OUTCOME_REFUSED) return true;
    Str file = without_cut_end(comparable(swap, start));
    Str output = without_cut_end(comparable(swap, utf8_truncate(swap->call.head, FORMAT_START_BYTES)));
    return str_starts(file, output) || str_starts(output, file);
}

/* Files of one name in two folders may start alike. */
static bool output_ends_like(const Swap *swap, Str start, size_t size) {
    const ToolCall *call = &swap->call;
    if (call->read.paths.count > 1 || call->read.reformats) return true;
    if (call->saved_at.len) return size == fs_info(call->saved_at).size || size > SAVED_BYTES_MAX;
    if (call->outcome != OUTCOME_WHOLE || start.len < size) return true;
    return str_equal(comparable(swap, start), comparable(swap, call->head));
}

Str swap_file_path(const Swap *swap, size_t index) {
    return fs_absolute(swap->arena, path_join(swap->arena, swap->folder, swap->call.read.paths.items[index]));
}

static bool is_data_file(const Swap *swap, size_t index) {
    Str given = swap->call.read.paths.items[index];
    Str start;
    FsInfo info;
    Error ignored;
    /* select takes a leading "~" for the home directory, where a shell that was given it in quotes does not. */
    if (str_starts(given, S("~")) || is_settings_file(given)) return false;
    if (!fs_read_start(swap->arena, swap_file_path(swap, index), FORMAT_START_BYTES, &start, &info, &ignored)) {
        return false;
    }
    bool is_whole = start.len == info.size;
    if (!document_kind(S(""), given, start, is_whole)) return false;
    if (index > 0) return true;
    if (!is_whole) start = utf8_without_half_character(start);
    return output_starts_like(swap, start) && output_ends_like(swap, start, info.size);
}

bool swap_find_files(Swap *swap) {
    const ToolCall *call = &swap->call;
    for (size_t i = 0; call->read.paths.count && i < call->folders.count; i++) {
        size_t found = 0;
        swap->folder = call->folders.items[i];
        while (found < call->read.paths.count && is_data_file(swap, found)) found++;
        if (found == call->read.paths.count) return true;
    }
    return false;
}

static bool run_select(Swap *swap, Evidence *evidence, Error *err) {
    const ToolCall *call = &swap->call;
    for (size_t i = 0; i < call->read.paths.count; i++) {
        Str path = call->read.paths.items[i];
        if (hook_is_oversized(call) && fs_info(swap_file_path(swap, i)).size > CUT_FILE_BYTES_MAX) {
            return error_set(err, ERROR_LIMIT, "%.*s is too large for a view to fit", STR_ARG(path));
        }
        if (!request_put(&swap->select, "paths", path, err)) return false;
    }
    if (!request_put(&swap->select, "cwd", swap->folder, err) || !evidence_gather(&swap->select, evidence, err)) {
        return false;
    }
    swap->report = evidence->path;
    return true;
}

/* Reads a file as it was when the report was verified. */
static bool read_verified(const Swap *swap, Str path, Str sha256, Str *out, Error *err) {
    if (!fs_read(swap->arena, path, LIMIT_JSON_BYTES, out, err)) return false;
    return str_equal(hash_sha256(swap->arena, *out), sha256) ||
           error_set(err, ERROR_INPUT, "%.*s changed while it was read", STR_ARG(path));
}

static bool add_file(Swap *swap, const Selection *selection, Buf *sources, Buf *view, Error *err) {
    if (selection->decision != DECISION_SELECTED) {
        Str why = selection->error.len ? selection->error : str_from(DECISION_NAMES[selection->decision]);
        return error_set(err, ERROR_INPUT, "%.*s: %.*s", STR_ARG(path_name(selection->source)), STR_ARG(why));
    }
    Str source;
    Str sidecar;
    if (!read_verified(swap, selection->source, selection->sha256, &source, err) ||
        !read_verified(swap, selection->output_path, selection->output_sha256, &sidecar, err)) {
        return false;
    }
    buf_add(sources, source);
    buf_add(view, sidecar);
    if (!str_ends(sidecar, S("\n"))) buf_add_char(view, '\n');
    Saving saving = swap_saving(swap, selection->source);
    saving.raw_tokens = (int64_t)selection->raw_tokens;
    saving.tokens = (int64_t)selection->best.tokens;
    vec_push(swap->arena, &swap->savings, saving);
    vec_push(swap->arena, &swap->view.sources, selection->source);
    vec_push(swap->arena, &swap->view.sidecars, selection->output_path);
    swap->long_sidecar = str_format(swap->arena, " All of it, losslessly, in %zu tokens: %.*s", selection->best.tokens,
                                    STR_ARG(selection->output_path));
    return true;
}

/* So that a view holds nothing that the host read otherwise, or at another time. */
static bool is_the_output(const Swap *swap, Str sources) {
    const ToolCall *call = &swap->call;
    if (call->outcome == OUTCOME_PENDING || call->outcome == OUTCOME_REFUSED) return true;
    Str whole = comparable(swap, sources);
    Str head = comparable(swap, call->head);
    if (call->outcome == OUTCOME_WHOLE) return str_equal(whole, head);
    return str_starts(whole, without_cut_end(head)) &&
           str_ends(whole, str_skip(comparable(swap, call->tail), CUT_EDGE_BYTES));
}

/* The report counts the files, but the model pays for what it is shown: the hint and any line numbers too. The last
 * file bears the difference, or stands for all where the difference is more than it can bear. */
static void count_as_shown(Swap *swap, Str view) {
    int64_t raw_tokens = 0;
    int64_t tokens = swap_count(swap, view);
    for (size_t i = 0; i < swap->savings.count; i++) raw_tokens += swap->savings.items[i].raw_tokens;
    if (swap->call.outcome != OUTCOME_PENDING) raw_tokens = swap_count(swap, swap->call.shown);
    Saving *last = vec_last(&swap->savings);
    last->raw_tokens = raw_tokens;
    last->tokens = tokens;
    for (const Saving *saving = swap->savings.items; saving < last; saving++) {
        last->raw_tokens -= saving->raw_tokens;
        last->tokens -= saving->tokens;
    }
    if (last->tokens >= 0 && last->tokens < last->raw_tokens) return;
    swap->savings.count = 1;
    swap->savings.items[0].raw_tokens = raw_tokens;
    swap->savings.items[0].tokens = tokens;
}

bool swap_files(Swap *swap, Error *err) {
    Evidence evidence;
    Buf sources = {0};
    Buf view = {0};
    bool ok = run_select(swap, &evidence, err);
    for (size_t i = 0; ok && i < evidence.selected.count; i++) {
        ok = add_file(swap, &evidence.selected.selections[i], &sources, &view, err);
    }
    if (ok && !is_the_output(swap, buf_str(&sources))) {
        ok = error_set(err, ERROR_INPUT, "the host's output is not the file as it is now");
    }
    if (ok) {
        if (swap->call.outcome != OUTCOME_PENDING) buf_add_c(&view, swap->call.hint);
        count_as_shown(swap, buf_str(&view));
        vec_push(swap->arena, &swap->view.texts, buf_finish(&view, swap->arena));
    }
    buf_free(&view);
    buf_free(&sources);
    return ok;
}
