/* For a pull request or a job's summary, so long tables are cut. */
#include "base/text/text.h"
#include "ops/guidance/bench/exports/export.h"

/* A backslash makes any punctuation plain. After '@' and in "://", a joiner stops a mention or a link. */
static void add_escaped(Buf *out, Str text) {
    Buf printable = {0};
    text_add_printable(&printable, text);
    for (Str rest = buf_str(&printable); rest.len; rest = str_skip(rest, 1)) {
        char c = rest.data[0];
        if (strchr("\\`*_[]<>|&~#$!", c)) buf_add_char(out, '\\');
        if (c == '\n') buf_add_c(out, "<br>");
        if (c != '\n') buf_add_char(out, c);
        if (c == '@' || str_starts(rest, S("://"))) buf_add_c(out, "&#8288;");
    }
    buf_free(&printable);
}

static void add_row(Buf *out, const StrList *cells) {
    for (size_t i = 0; i < cells->count; i++) {
        buf_add_c(out, "| ");
        add_escaped(out, cells->items[i]);
        buf_add_char(out, ' ');
    }
    buf_add_c(out, "|\n");
}

static void write_markdown(Arena *arena, Buf *out, const Report *report) {
    Document document = report_document(arena, report, false);
    for (size_t i = 0; i < document.sections.count; i++) {
        const Section *section = &document.sections.items[i];
        buf_add_c(out, i ? "\n### " : "## ");
        add_escaped(out, section->title);
        buf_add_char(out, '\n');
        for (size_t k = 0; k < section->notes.count; k++) {
            buf_add_char(out, '\n');
            add_escaped(out, section->notes.items[k]);
            buf_add_char(out, '\n');
        }
        if (!section->rows.count) continue;
        buf_add_char(out, '\n');
        add_row(out, &section->head);
        for (size_t k = 0; k < section->head.count; k++) buf_add_c(out, "| --- ");
        buf_add_c(out, "|\n");
        for (size_t k = 0; k < section->rows.count; k++) add_row(out, &section->rows.items[k]);
        if (section->hidden) buf_format(out, "\nAnd %zu more.\n", section->hidden);
    }
}

const Export EXPORT_MARKDOWN = {"md", "markdown", write_markdown};
