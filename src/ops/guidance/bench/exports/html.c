/* One file that holds every row, runs no script and loads nothing. */
#include "ops/guidance/bench/exports/export.h"

static const char OPENING[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>Selection bench</title>\n<style>\n"
    ":root{color-scheme:light dark;font:14px/1.5 Inter,system-ui,sans-serif;color:light-dark(#1c2422,#e7ebe6);"
    "background:light-dark(#f6f4ee,#121615);--line:light-dark(#e0ddd2,#303a37);--muted:light-dark(#5f6864,#9ca8a3)}\n"
    "body{max-width:1100px;margin:24px auto;padding:0 16px}\n"
    "section{margin:14px 0;padding:14px 18px;overflow-x:auto;background:light-dark(#fff,#1a201e);"
    "border:1px solid var(--line);border-radius:10px}\n"
    "h1,h2{margin:0 0 4px;font-size:16px}h1{font-size:22px}p{margin:2px 0;color:var(--muted)}\n"
    ".good{border-left:4px solid #2c8a6f}.bad{border-left:4px solid #d9531e}\n"
    "table{width:100%;margin-top:8px;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{max-width:480px;padding:6px 16px 6px 0;text-align:left;vertical-align:top;overflow-wrap:break-word}\n"
    "th{font-size:12px;font-weight:500;color:var(--muted)}td{border-top:1px solid var(--line)}\n"
    "td b{display:block;font-weight:600}\n</style>\n";

static void add_element(Buf *out, const char *tag, Str text) {
    size_t heading = str_find_char(text, '\n');
    buf_format(out, "<%s>", tag);
    if (heading != STR_NONE) add_element(out, "b", str_slice(text, 0, heading));
    export_add_escaped(out, str_skip(text, heading + 1));
    buf_format(out, "</%s>", tag);
}

static void add_row(Buf *out, const char *tag, const StrList *cells) {
    buf_add_c(out, "<tr>");
    for (size_t i = 0; i < cells->count; i++) add_element(out, tag, cells->items[i]);
    buf_add_c(out, "</tr>\n");
}

static void write_html(Arena *arena, Buf *out, const Report *report) {
    static const char *const CLASSES[] = {[TONE_PLAIN] = "plain", [TONE_GOOD] = "good", [TONE_BAD] = "bad"};
    Document document = report_document(arena, report, true);
    buf_add_c(out, OPENING);
    for (size_t i = 0; i < document.sections.count; i++) {
        const Section *section = &document.sections.items[i];
        buf_format(out, "<section class=\"%s\">", CLASSES[section->tone]);
        add_element(out, i ? "h2" : "h1", section->title);
        for (size_t k = 0; k < section->notes.count; k++) add_element(out, "p", section->notes.items[k]);
        if (section->rows.count) {
            buf_add_c(out, "\n<table>\n");
            add_row(out, "th", &section->head);
            for (size_t k = 0; k < section->rows.count; k++) add_row(out, "td", &section->rows.items[k]);
            buf_add_c(out, "</table>");
        }
        buf_add_c(out, "</section>\n");
    }
    buf_add_c(out, "</html>\n");
}

const Export EXPORT_HTML = {"html", "html", write_html};
