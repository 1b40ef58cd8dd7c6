#include "base/text/text.h"
#include "code/pack/excerpt.h"
#include "ops/code/forms.h"
#include "ops/code/list_budget.h"
#include "ops/code/trace/trace.h"
#include "ops/hints.h"

enum { INDENT_LEVELS_MAX = 12, OUTSIDE_LISTED_MAX = 4, SQL_BYTES_MAX = 120, NOTES_MAX = 3 };

typedef struct {
    const Request *request;
    const Traced *traced;
    size_t shown; /* the hops of a lower rank */
    size_t clip;
} Sheet;

static void indent(Buf *out, size_t depth) { buf_format(out, "%*s", (int)(2 * MIN(depth, INDENT_LEVELS_MAX)), ""); }

/* "store.go:12 calls Driver.Save  driver.go:4", or "implemented by Sqlite.Save  sqlite.go:9". */
static void write_arrival(Buf *out, const Hop *hop) {
    const Edge *edge = &hop->edge;
    Node node = edge->node;
    indent(out, hop->depth);
    bool has_site = !edge_is_implementation(edge) && !edge_is_structure(edge);
    if (has_site) {
        add_file_line(out, node.corpus, edge->file, edge->line);
        buf_add_char(out, ' ');
    }
    buf_format(out, "%s ", edge_phrase(edge->kind, edge_is_implementation(edge)));
    text_add_one_line(out, node.index ? node_label(node) : node_name(node));
    buf_add_c(out, "  ");
    add_file_line(out, node.corpus, node.file, node_symbol(node)->name_line);
    buf_add_c(out, edge->certainty == EDGE_CERTAIN ? "\n" : "  (guess: by name only)\n");
}

static void write_outside(Buf *out, const Hop *hop) {
    indent(out, hop->depth + 1);
    buf_add_c(out, "outside or unresolved: ");
    size_t listed = MIN(hop->outside.count, OUTSIDE_LISTED_MAX);
    for (size_t i = 0; i < listed; i++) {
        if (i) buf_add_c(out, ", ");
        text_add_one_line(out, hop->outside.items[i]);
    }
    buf_add_c(out, listed < hop->outside.count ? ", …\n" : "\n");
}

/* Where the path ends, or why it cannot go on. */
static void write_ending(Buf *out, const Hop *hop) {
    Node node = hop->edge.node;
    const Symbol *symbol = node_symbol(node);
    if (hop->sql_line) {
        indent(out, hop->depth + 1);
        add_file_line(out, node.corpus, node.file, hop->sql_line);
        buf_add_c(out, " has SQL | ");
        excerpt_add_line(out, str_trim(corpus_line(node.corpus, node.file, hop->sql_line)), SQL_BYTES_MAX);
        buf_add_char(out, '\n');
    }
    if (hop->goes_on || hop->is_goal || hop->sql_line) return;
    if (hop->outside.count) {
        write_outside(out, hop);
    } else if (symbol->kind == SYMBOL_ROUTE ||
               (symbol->flags & SYMBOL_DECLARATION && symbol_is_callable(symbol->kind))) {
        indent(out, hop->depth + 1);
        buf_format(out, "not followed: no %s was found\n", symbol->kind == SYMBOL_ROUTE ? "handler" : "implementation");
    }
}

static void write_syntax_notes(Buf *out, const Sheet *sheet) {
    const Traced *traced = sheet->traced;
    size_t notes = 0;
    for (size_t i = 0; i < traced->layout.count && notes < NOTES_MAX; i++) {
        Placed placed = traced->layout.items[i];
        Node node = traced->trace.hops.items[placed.hop].edge.node;
        const Symbol *symbol = node_symbol(node);
        uint32_t line = node_outline(node)->error_line;
        if (placed.rank >= sheet->shown || line < symbol->start_line || line > symbol->end_line) continue;
        buf_add_c(out, "note: the grammar rejects ");
        add_file_line(out, node.corpus, node.file, line);
        buf_add_c(out, ", so calls there may be missing\n");
        notes++;
    }
}

static void write_no_path(Buf *out, const Traced *traced) {
    const Trace *trace = &traced->trace;
    size_t unfollowed = 0;
    for (size_t i = 0; i < trace->hops.count; i++) unfollowed += trace->hops.items[i].outside.count;
    buf_format(out, "no path found among the %zu%s definition%s that it reaches", trace->hops.count - 1,
               trace->is_cut ? "+" : "", plural(trace->hops.count - 1));
    if (unfollowed) buf_format(out, "; not followed: %zu call%s outside or unresolved", unfollowed, plural(unfollowed));
    buf_add_c(out, traced->leads_back ? "\nthere is a path the other way\n" : "\n");
}

static void write_closing(Buf *out, const Sheet *sheet) {
    const Traced *traced = sheet->traced;
    const Request *request = sheet->request;
    if (traced->goals.count && !traced->trace.goals) write_no_path(out, traced);
    size_t left_out = traced->layout.count - sheet->shown;
    bool has_more = traced->trace.is_cut && !traced->goals.count;
    if (left_out || has_more)
        buf_format(out, "left out: %zu%s hop%s (trace from one above, name where to end, or raise %s)\n", left_out,
                   has_more ? "+" : "", plural(left_out), hint_parameter(request, "budget"));
    if (traced->starts.count > 1)
        buf_format(out, "%zu more with this name: choose one as path:line (%s lists them)\n", traced->starts.count - 1,
                   hint_operation(request, "symbol"));
}

static void write_sheet(const void *context, Buf *out) {
    const Sheet *sheet = context;
    const Traced *traced = sheet->traced;
    Buf body = {0};
    for (size_t i = 0; i < traced->layout.count; i++) {
        Placed placed = traced->layout.items[i];
        const Hop *hop = &traced->trace.hops.items[placed.hop];
        if (placed.rank >= sheet->shown) continue;
        if (hop->depth) {
            write_arrival(&body, hop);
        } else {
            buf_add_c(&body, "## ");
            add_node(&body, hop->edge.node);
            buf_add_char(&body, '\n');
        }
        write_ending(&body, hop);
    }
    write_syntax_notes(&body, sheet);
    add_clipped_lines(out, buf_str(&body), sheet->clip);
    buf_free(&body);
    write_closing(out, sheet);
}

void trace_write_text(const Request *request, const Traced *traced, Buf *out) {
    Sheet sheet = {request, traced, .shown = 1, .clip = NO_CLIP};
    size_t budget = list_budget(request);
    Fitter fitter = fitter_new(request->arena, write_sheet, &sheet);
    if (fitter_measure(&fitter) > budget) {
        sheet.clip = CLIP_BYTES_LEAST;
        fitter_raise(&fitter, &sheet.clip, CLIP_BYTES_MOST, budget);
    }
    fitter_raise(&fitter, &sheet.shown, traced->layout.count, budget);
    write_sheet(&sheet, out);
}
