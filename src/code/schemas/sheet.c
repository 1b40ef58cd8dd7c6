#include "code/schemas/sheet.h"

enum { ENTRIES_MAX = 50000, NAME_BYTES_MAX = 200, COMMENT_LINES_MAX = 12 };

Sheet sheet_new(Arena *arena, Str text, Outline *outline, const char *comment_starts) {
    Sheet sheet = {arena, text, outline, comment_starts, .line_count = outline->symbols.items[0].end_line};
    sheet.lines = ARENA_NEW(arena, Str, sheet.line_count + 1);
    for (uint32_t number = 1; number <= sheet.line_count; number++) {
        Str line = text;
        str_next_line(&text, &line);
        sheet.lines[number] = str_trim(line);
    }
    return sheet;
}

static uint32_t within_file(const Sheet *sheet, uint32_t line) { return MAX(MIN(line, sheet->line_count), 1); }

static bool is_comment(const Sheet *sheet, Str line) {
    Str starts = str_from(sheet->comment_starts);
    for (Str start; str_next(&starts, ' ', &start);) {
        if (str_starts(line, start)) return true;
    }
    return false;
}

static Span span_of_lines(const Sheet *sheet, uint32_t first, uint32_t last) {
    Str last_text = sheet->lines[last];
    return (Span){(uint32_t)(sheet->lines[first].data - sheet->text.data),
                  (uint32_t)(last_text.data + last_text.len - sheet->text.data)};
}

static void take_comment_above(const Sheet *sheet, Symbol *symbol) {
    uint32_t line = symbol->start_line;
    if (symbol->parent && sheet->outline->symbols.items[symbol->parent].start_line == line) return;
    uint32_t first = line;
    while (first > 1 && line - first < COMMENT_LINES_MAX && is_comment(sheet, sheet->lines[first - 1])) first--;
    /* A longer one is a licence, or code that was put aside. */
    if (first == line || line - first == COMMENT_LINES_MAX) return;
    symbol->first_line = first;
    symbol->doc = span_of_lines(sheet, first, line - 1);
}

uint32_t sheet_add(Sheet *sheet, Entry entry) {
    Outline *outline = sheet->outline;
    if (!entry.name.len || entry.name.len + entry.owner.len > NAME_BYTES_MAX) return 0;
    if (outline->symbols.count >= ENTRIES_MAX) {
        sheet_complain(sheet, entry.line);
        return 0;
    }
    uint32_t line = within_file(sheet, entry.line);
    Symbol symbol = {.name = entry.name,
                     .owner = entry.owner,
                     .value = entry.value,
                     .kind = entry.kind,
                     .flags = SYMBOL_OVERLAY,
                     .parent = entry.parent,
                     .signature = span_of_lines(sheet, line, line)};
    symbol.first_line = symbol.start_line = symbol.name_line = symbol.body_line = symbol.end_line = line;
    take_comment_above(sheet, &symbol);
    vec_push(sheet->arena, &outline->symbols, symbol);
    return (uint32_t)outline->symbols.count - 1;
}

void sheet_extend(Sheet *sheet, uint32_t entry, uint32_t line) {
    Symbol *symbol = &sheet->outline->symbols.items[entry];
    if (entry) symbol->end_line = MAX(symbol->end_line, within_file(sheet, line));
}

void sheet_complain(Sheet *sheet, uint32_t line) {
    if (!sheet->outline->error_line) sheet->outline->error_line = within_file(sheet, line);
}
