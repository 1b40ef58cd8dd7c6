#include "base/text/text.h"
#include "code/pack/excerpt.h"
#include "ops/code/forms.h"
#include "ops/code/read/read.h"
#include "ops/hints.h"

enum { NAME_BYTES_MAX = 120, SIGNATURE_BYTES_MAX = 160 };

static void add_lines(Buf *out, LineRange range) {
    buf_format(out, "%u", range.first);
    if (range.last > range.first) buf_format(out, "-%u", range.last);
}

/* "## path:41-49  Class.method", without its line end. */
static void add_heading(const ReadItem *item, LineRange range, Buf *out) {
    const Passage *passage = &item->passage;
    buf_add_c(out, "## ");
    add_path(out, passage->file.corpus, passage->file.path);
    if (!range_length(range)) {
        buf_add_c(out, "  (empty)");
        return;
    }
    buf_add_char(out, ':');
    add_lines(out, range);
    Str label = node_exists(passage->node) ? node_label(passage->node) : S("");
    if (label.len) buf_add_c(out, "  ");
    excerpt_add_line(out, label, NAME_BYTES_MAX);
    if (item->note) buf_format(out, "  (%s)", item->note);
}

static void write_part(const Reading *reading, const ReadItem *item, Buf *out) {
    const char *budget = hint_parameter(reading->request, "budget");
    LineRange all = item->passage.range;
    LineRange part = read_shown_range(item);
    if (!item->shown) {
        add_heading(item, all, out);
        buf_format(out, "  (not shown: raise %s)\n", budget);
        return;
    }
    add_heading(item, part, out);
    buf_add_c(out, "  (part of ");
    add_lines(out, all);
    buf_add_c(out, ")\n");
    passage_write(&item->passage, part, reading->numbered, out);
    buf_add_c(out, "... not shown: ");
    add_path(out, item->passage.file.corpus, item->passage.file.path);
    buf_add_char(out, ':');
    if (part.first > all.first) add_lines(out, (LineRange){all.first, part.first - 1});
    if (part.first > all.first && part.last < all.last) buf_add_char(out, ',');
    if (part.last < all.last) buf_format(out, "%u-%u", part.last + 1, all.last);
    buf_format(out, " (read that, or raise %s)\n", budget);
}

/* "41-49 name", one space further in for each level. */
static void write_row(const OutlineRow *row, Buf *out) {
    const Symbol *symbol = node_symbol(row->node);
    buf_format(out, "%*s", (int)row->depth, "");
    add_lines(out, (LineRange){symbol->start_line, symbol->end_line});
    buf_add_char(out, ' ');
    excerpt_add_line(out, symbol->owner.len ? node_label(row->node) : symbol->name, NAME_BYTES_MAX);
    buf_add_char(out, '\n');
}

static void write_outline(const Reading *reading, const ReadItem *item, Buf *out) {
    add_heading(item, item->passage.range, out);
    buf_format(out, "  (outline: read a name or range, or raise %s)\n", hint_parameter(reading->request, "budget"));
    Str signature = item->shown ? node_signature(item->passage.node) : S("");
    excerpt_add_line(out, signature, SIGNATURE_BYTES_MAX);
    if (signature.len) buf_add_char(out, '\n');
    for (size_t i = 0; i < item->rows.count; i++) {
        if (item->rows.items[i].rank < item->shown) write_row(&item->rows.items[i], out);
    }
    size_t rest = item->rows.count - item->shown;
    if (rest) buf_format(out, "not listed: %zu definition%s\n", rest, plural(rest));
}

static void write_candidates(const ReadItem *item, Buf *out) {
    size_t count = item->candidates.count;
    buf_add_c(out, "## ");
    excerpt_add_line(out, item->target, NAME_BYTES_MAX);
    if (item->form == READ_AMBIGUOUS) {
        buf_format(out, "  (%zu have this name: read one as path:line)\n", count);
    } else {
        buf_add_c(out, item->shown ? "  (nothing has this name; the nearest:)\n" : "  (nothing has this name)\n");
    }
    for (size_t i = 0; i < item->shown; i++) {
        add_node(out, item->candidates.items[i]);
        buf_add_char(out, '\n');
    }
    if (item->note) buf_format(out, "%s\n", item->note);
    if (item->form == READ_AMBIGUOUS && item->shown < count)
        buf_format(out, "and %zu more: ask as Class.name or path:name\n", count - item->shown);
}

static void write_item(const Reading *reading, const ReadItem *item, Buf *out) {
    switch (item->form) {
    case READ_WHOLE:
        add_heading(item, item->passage.range, out);
        buf_add_char(out, '\n');
        passage_write(&item->passage, item->passage.range, reading->numbered, out);
        break;
    case READ_SENT:
        add_heading(item, item->passage.range, out);
        buf_add_c(out, "  (sent earlier, unchanged)\n");
        break;
    case READ_REPEAT:
        add_heading(item, item->passage.range, out);
        buf_add_c(out, "  (within another passage here)\n");
        break;
    case READ_PLACE:
        add_heading(item, item->passage.range, out);
        buf_add_char(out, '\n');
        break;
    case READ_PART: write_part(reading, item, out); break;
    case READ_OUTLINE: write_outline(reading, item, out); break;
    case READ_AMBIGUOUS:
    case READ_MISSING: write_candidates(item, out); break;
    case READ_VIEW:
        buf_add_c(out, "## ");
        add_path(out, item->passage.file.corpus, item->passage.file.path);
        buf_format(out, "  (%s)\n", item->note);
        buf_add(out, item->view);
        break;
    case READ_FAILED:
        buf_add_c(out, "## error: ");
        text_add_one_line(out, str_from(item->error->message));
        buf_add_char(out, '\n');
        break;
    }
}

void read_write_text(const void *context, Buf *out) {
    const Reading *reading = context;
    for (size_t i = 0; i < reading->listed; i++) write_item(reading, &reading->items.items[i], out);
    size_t rest = reading->items.count - reading->listed;
    if (rest)
        buf_format(out, "not read: the last %zu of %zu passages (ask for fewer, or raise %s)\n", rest,
                   reading->items.count, hint_parameter(reading->request, "budget"));
}
