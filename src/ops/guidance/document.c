#include "ops/guidance/document.h"

#include <math.h>

#include "base/text/text.h"
#include "base/text/utf8.h"

enum { COLUMN_WIDTH_MAX = 48, LAST_COLUMN_WIDTH_MAX = 64, GAP = 2 };

void document_section(Document *document, Str title, Tone tone, const char *head, size_t row_limit) {
    Section section = {.title = title, .tone = tone};
    for (Str rest = str_from(head), name; str_next(&rest, '|', &name);) vec_push(document->arena, &section.head, name);
    vec_push(document->arena, &document->sections, section);
    document->row_limit = document->whole ? SIZE_MAX : row_limit;
}

void document_note(Document *document, Str note) {
    vec_push(document->arena, &vec_last(&document->sections)->notes, note);
}

void document_row(Document *document, const Str *cells) {
    Section *section = vec_last(&document->sections);
    if (section->rows.count >= document->row_limit) {
        section->hidden++;
        return;
    }
    StrList row = {0};
    for (size_t i = 0; i < section->head.count; i++) vec_push(document->arena, &row, cells[i]);
    vec_push(document->arena, &section->rows, row);
}

void document_drop_if_empty(Document *document) {
    if (!vec_last(&document->sections)->rows.count) document->sections.count--;
}

Str document_count(const Document *document, size_t count) { return str_format(document->arena, "%zu", count); }

/* An exact half rounds away from zero, as on the page. */
static double nudged(double number) { return number == 0 ? 0 : nextafter(number, 2 * number); }

Str document_number(const Document *document, double number) {
    return isnan(number) ? S("-") : str_format(document->arena, "%.2f", nudged(number));
}

Str document_interval(const Document *document, const Estimate *estimate) {
    return estimate->count ? str_format(document->arena, "%.2f to %.2f", nudged(estimate->low), nudged(estimate->high))
                           : S("-");
}

Str document_estimate(const Document *document, const Estimate *estimate) {
    if (!estimate->count) return S("-");
    return str_format(document->arena, "%.2f (%s)", nudged(estimate->value),
                      document_interval(document, estimate).data);
}

Str document_change(const Document *document, const Estimate *change) {
    if (!change->count) return S("-");
    return str_format(document->arena, "%+.2f (%+.2f to %+.2f)", nudged(change->value), nudged(change->low),
                      nudged(change->high));
}

/* Breaks at spaces alone, so an id or a path stays whole. */
static StrList wrap(Arena *arena, Str cell, size_t width) {
    StrList lines = {0};
    Buf safe = {0};
    text_add_printable(&safe, cell);
    for (Str rest = buf_finish(&safe, arena), paragraph; str_next_line(&rest, &paragraph);) {
        Str line = str_slice(paragraph, 0, 0);
        for (Str word; str_next(&paragraph, ' ', &word);) {
            Str longer = {line.data, (size_t)(word.data - line.data) + word.len};
            bool fits = !line.len || utf8_count(longer) <= width;
            if (!fits) vec_push(arena, &lines, line);
            line = fits ? longer : word;
        }
        vec_push(arena, &lines, line);
    }
    return lines;
}

static void add_row(Buf *out, const StrList *cells, const size_t *widths, size_t columns) {
    size_t height = 1;
    for (size_t column = 0; column < columns; column++) height = MAX(height, cells[column].count);
    for (size_t line = 0; line < height; line++) {
        for (size_t column = 0; column < columns; column++) {
            Str text = line < cells[column].count ? cells[column].items[line] : S("");
            buf_format(out, "%.*s%*s", STR_ARG(text), (int)(widths[column] - utf8_count(text) + GAP), "");
        }
        while (str_ends(buf_str(out), S(" "))) out->len--;
        buf_add_char(out, '\n');
    }
}

static void add_table(Arena *arena, Buf *out, const Section *section) {
    size_t columns = section->head.count;
    if (!columns) return;
    size_t rows = section->rows.count + 1;
    StrList *cells = ARENA_NEW(arena, StrList, rows * columns);
    size_t *widths = ARENA_NEW(arena, size_t, columns);
    bool has_blocks = false;
    for (size_t i = 0; i < rows * columns; i++) {
        size_t column = i % columns;
        Str text = (i < columns ? &section->head : &section->rows.items[i / columns - 1])->items[column];
        cells[i] = wrap(arena, text, column + 1 == columns ? LAST_COLUMN_WIDTH_MAX : COLUMN_WIDTH_MAX);
        for (size_t k = 0; k < cells[i].count; k++) widths[column] = MAX(widths[column], utf8_count(cells[i].items[k]));
        has_blocks |= str_find_char(text, '\n') != STR_NONE;
    }
    for (size_t row = 0; row < rows; row++) {
        if (has_blocks && row > 1) buf_add_char(out, '\n');
        add_row(out, cells + row * columns, widths, columns);
    }
}

void document_add_text(Buf *out, const Document *document) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const Section *section = &document->sections.items[i];
        buf_add_c(out, out->len ? "\n## " : "## ");
        text_add_one_line(out, section->title);
        buf_add_char(out, '\n');
        for (size_t k = 0; k < section->notes.count; k++) {
            text_add_one_line(out, section->notes.items[k]);
            buf_add_char(out, '\n');
        }
        if (section->rows.count) add_table(document->arena, out, section);
        if (section->hidden) buf_format(out, "and %zu more (--all shows every one)\n", section->hidden);
    }
}
