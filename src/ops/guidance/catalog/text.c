#include "base/text/text.h"
#include "base/text/utf8.h"
#include "guidance/catalog/coverage.h"
#include "guidance/catalog/menu.h"
#include "ops/guidance/catalog/catalog.h"
#include "ops/guidance/phrases.h"

enum { COLUMN_WIDTH_MAX = 32, FINDINGS_SHOWN = 20 };

#define GAP "  "

static size_t widened(size_t width, Str text) { return MIN(MAX(width, utf8_count(text)), COLUMN_WIDTH_MAX); }

static void add_items(Arena *arena, Buf *out, const Catalog *catalog) {
    size_t id_width = 0;
    size_t kind_width = 0;
    for (size_t i = 0; i < catalog->items.count; i++) {
        id_width = widened(id_width, catalog->items.items[i].id);
        kind_width = widened(kind_width, catalog->items.items[i].kind);
    }
    if (catalog->items.count) buf_add_c(out, "\n## Nodes\n");
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        add_padded(out, item->id, id_width);
        buf_add_c(out, GAP);
        add_padded(out, item->kind, kind_width);
        if (kind_width) buf_add_c(out, GAP);
        add_inline(arena, out, item->description.len ? item->description : S("INVISIBLE: it has no `for` line"));
        if (item->materials) buf_format(out, " [%zu material%s]", item->materials, plural(item->materials));
        size_t tokens = item_menu_tokens(item);
        buf_format(out, "%s%s [%zu token%s]\n", item->has_example ? " [example]" : "",
                   item->has_skeleton ? " [skeleton]" : "", tokens, plural(tokens));
    }
}

static void add_budget(Buf *out, const Catalog *catalog) {
    const MenuBudget *budget = &catalog->budget;
    if (budget->limit) {
        buf_format(out, "%s has %zu %.*s for skills on ", catalog->host->title, budget->limit,
                   (int)strlen(budget->unit) - (budget->limit == 1), budget->unit);
        text_add_one_line(out, catalog->setup.model.len ? catalog->setup.model : S("its default model"));
        buf_format(out, ": its own take %zu, and these need %zu\n", budget->reserved, budget->wanted);
    }
    if (catalog->style->note) buf_format(out, "%s\n", catalog->style->note);
}

static void add_capture(Buf *out, const Catalog *catalog) {
    size_t surprises = catalog->capture.surprises;
    buf_add_c(out, "This is what ");
    text_add_one_line(out, catalog->capture.program);
    buf_add_c(out, " sent for ");
    text_add_one_line(out, catalog->setup.model);
    if (surprises) {
        buf_format(out, ". Without --capture, winnow is wrong about %zu item%s.\n", surprises, plural(surprises));
    } else {
        buf_add_c(out, ". Without --capture, winnow shows your items in the same way.\n");
    }
}

static void add_entry(Arena *arena, Buf *out, const Item *item, size_t id_width) {
    add_padded(out, item->id, id_width);
    buf_add_c(out, GAP);
    buf_format(out, "%4zu %6zu  ", item_menu_tokens(item), item_body_tokens(item));
    if (item->fit != FIT_WHOLE) {
        buf_format(out, "[%s: ", fit_name(item->fit));
        add_inline(arena, out, item->why);
        buf_add_c(out, item->shown.len ? "] " : "]");
    }
    add_inline(arena, out, item->shown.len || item->fit != FIT_WHOLE ? item->shown : S("[no description]"));
    buf_add_char(out, '\n');
}

static void add_files(Arena *arena, Buf *out, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    Map kinds = {0};
    size_t id_width = 0;
    for (size_t i = 0; i < catalog->items.count; i++) {
        map_entry(arena, &kinds, catalog->items.items[i].kind, NULL)->value++;
        id_width = widened(id_width, catalog->items.items[i].id);
    }
    text_add_one_line(out, catalog->path);
    buf_format(out, "\n%zu item%s%s", catalog->items.count, plural(catalog->items.count),
               kinds.entries.count ? ": " : "");
    add_tally(arena, out, &kinds, SIZE_MAX);
    buf_format(out, "\nmenu (%s): %zu tokens", catalog->style->name, coverage.menu_tokens);
    for (Fit fit = 0; fit < FITS; fit++) {
        if (coverage.fits[fit]) buf_format(out, ", %zu %s", coverage.fits[fit], fit_name(fit));
    }
    if (coverage.always_tokens)
        buf_format(out, "; always in context: %zu token%s", coverage.always_tokens, plural(coverage.always_tokens));
    buf_add_char(out, '\n');
    (catalog->capture.program.len ? add_capture : add_budget)(out, catalog);
    if (catalog->items.count) buf_add_c(out, "\n## Items, with their tokens on the menu and when used\n");
    for (size_t i = 0; i < catalog->items.count; i++) add_entry(arena, out, &catalog->items.items[i], id_width);
}

static void add_findings(Arena *arena, Buf *out, const Findings *findings, bool whole) {
    size_t counts[CHECKS] = {0};
    buf_add_c(out, findings->count ? "\n## Findings\n" : "\nNo findings.\n");
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        bool is_last = i + 1 == findings->count || finding[1].check != finding->check;
        if (++counts[finding->check] <= FINDINGS_SHOWN || whole) {
            buf_format(out, "%-11s ", check_name(finding->check));
            add_inline(arena, out,
                       str_format(arena, "%.*s: %.*s", STR_ARG(finding->item->id), STR_ARG(finding->message)));
            buf_add_char(out, '\n');
        } else if (is_last) {
            buf_format(out, "%-11s and %zu more (--all shows every one)\n", check_name(finding->check),
                       counts[finding->check] - FINDINGS_SHOWN);
        }
    }
}

static void add_package(Arena *arena, Buf *out, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    text_add_one_line(out, catalog->path);
    buf_format(out, " (%s reader)\n%zu node%s, %zu concrete, %zu without `for`", catalog_reader(catalog),
               catalog->items.count, plural(catalog->items.count), coverage.concrete, coverage.invisible);
    if (catalog->cover.id.len) buf_add_c(out, "; the cover is ");
    text_add_one_line(out, catalog->cover.id);
    buf_add_char(out, '\n');
    add_items(arena, out, catalog);
}

void add_menu(Arena *arena, Buf *out, const Catalog *catalog, const Findings *findings, bool whole) {
    (catalog->package ? add_package : add_files)(arena, out, catalog);
    add_findings(arena, out, findings, whole);
    add_problems(out, catalog);
}
