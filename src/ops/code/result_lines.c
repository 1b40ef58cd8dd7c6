#include "ops/code/result_lines.h"

#include "code/pack/fit.h"
#include "ops/code/list_budget.h"

typedef struct {
    const ResultLines *lines;
    bool is_tool_call;
    size_t whole_cost; /* with every result that is within the limit */
    size_t shown;
    size_t clip;
} Sheet;

static void write_advice(const Sheet *sheet, Buf *out) {
    if (sheet->is_tool_call) {
        buf_add_c(out, sheet->lines->narrowing);
    } else if (sheet->shown == sheet->lines->results.count) {
        buf_add_c(out, "raise --limit");
    } else {
        buf_format(out, "raise --budget to %zu", sheet->whole_cost);
        if (sheet->lines->past_limit) buf_add_c(out, ", then --limit");
    }
}

static void write_sheet(const void *context, Buf *out) {
    const Sheet *sheet = context;
    const ResultLines *lines = sheet->lines;
    add_clipped_lines(out, lines->preface, sheet->clip);
    for (size_t i = 0; i < sheet->shown; i++) add_clipped_lines(out, lines->results.items[i], sheet->clip);
    size_t rest = lines->results.count - sheet->shown + lines->past_limit;
    if (!rest) return;
    buf_format(out, "and %zu more (", rest);
    write_advice(sheet, out);
    buf_add_c(out, ")\n");
}

static void fit_sheet(Sheet *sheet, Arena *arena, size_t budget) {
    Fitter fitter = fitter_new(arena, write_sheet, sheet);
    size_t count = sheet->lines->results.count;
    sheet->whole_cost = fitter_measure(&fitter);
    if (sheet->whole_cost <= budget) return;
    sheet->shown = MIN(count, 1);
    if (fitter_measure(&fitter) > budget) {
        sheet->clip = CLIP_BYTES_LEAST;
        fitter_raise(&fitter, &sheet->clip, CLIP_BYTES_MOST, budget);
    }
    fitter_raise(&fitter, &sheet->shown, count, budget);
}

void result_lines_write(const Request *request, const ResultLines *lines, Buf *out) {
    Sheet sheet = {lines, request->is_tool_call, .shown = lines->results.count, .clip = NO_CLIP};
    size_t budget = list_budget(request);
    if (budget != NO_BUDGET) fit_sheet(&sheet, request->arena, budget);
    write_sheet(&sheet, out);
}
