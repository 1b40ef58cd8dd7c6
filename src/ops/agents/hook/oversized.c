/* A read that the host cut or refused, and that no view fits, keeps what the host gave and gains a preview. */
#include "base/text/text.h"
#include "data/preview/preview.h"
#include "ops/agents/hook/swap.h"
#include "os/fs.h"

/* A preview reads the whole file, and the hook has half a second. */
enum { PREVIEWED_BYTES_MAX = MIB(8) };

/* A preview's budget is in tokens and a note's limit in bytes, so a dense one is made again, smaller. */
static void add_preview(const Swap *swap, Str path, size_t bytes_max, Buf *note) {
    size_t start = note->len;
    for (size_t budget = PREVIEW_BUDGET; budget >= PREVIEW_BUDGET_MIN; budget /= 2) {
        PreviewOptions options = {.tokenizer = swap->model.tokenizer, .budget = budget};
        Error ignored;
        bool ok = preview_file(path, &options, note, &ignored);
        if (ok && note->len <= bytes_max) return;
        note->len = start;
        if (!ok) return;
    }
}

bool swap_describe_oversized(Swap *swap, Str *note, Error *err) {
    const ToolCall *call = &swap->call;
    size_t bytes_max = MIN(call->bytes_max, HOOK_NOTE_BYTES);
    Str path = swap_file_path(swap, 0);
    Buf text = {0};
    buf_add_c(&text, "This file is too big to read at once. Answer from it with: winnow query ");
    text_add_one_line(&text, shell_quote(swap->arena, path));
    buf_add_c(&text, " 'SELECT ... FROM data'.");
    text_add_one_line(&text, swap->long_sidecar);
    buf_add_char(&text, '\n');
    if (fs_info(path).size <= PREVIEWED_BYTES_MAX) {
        add_preview(swap, path, bytes_max, &text);
    } else {
        buf_add_c(&text, "winnow preview lists its fields.\n");
    }
    *note = buf_finish(&text, swap->arena);
    Saving saving = swap_saving(swap, path);
    saving.tokens = (int64_t)tokens_count(swap->model.tokenizer, *note);
    vec_push(swap->arena, &swap->savings, saving);
    return note->len <= bytes_max || error_set(err, ERROR_LIMIT, "a note of %zu bytes might be cut", note->len);
}
