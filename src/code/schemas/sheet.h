/* What the reader of a schema, a stylesheet or a config file writes its entries on.
 *
 * Entries are overlays (see SYMBOL_OVERLAY): they come after the file's windows, which keep its lines and words. So
 * such a file ranks as any other text does, and an entry is found by its name. */
#ifndef CODE_SCHEMAS_SHEET_H
#define CODE_SCHEMAS_SHEET_H

#include "code/parse/outline.h"

typedef struct {
    Arena *arena;
    Str text;
    Outline *outline;
    const char *comment_starts; /* of the lines above an entry that belong to it, separated by spaces */
    Str *lines;                 /* from 1 */
    uint32_t line_count;
} Sheet;

typedef struct {
    SymbolKind kind;
    Str name;
    uint32_t line;
    uint32_t parent; /* 0 for the file */
    Str owner;       /* what is written before the name and a dot: "public", "aws_s3_bucket", "tool" */
    Str value;       /* a style's sigil; else what this does to an entry that is defined elsewhere */
} Entry;

/* `outline` holds the file's own symbol. */
Sheet sheet_new(Arena *arena, Str text, Outline *outline, const char *comment_starts);

/* Adds an entry of one line, and returns its number: 0 when it has no usable name or the file has too many. */
uint32_t sheet_add(Sheet *sheet, Entry entry);
/* Makes an entry reach to `line`. Does nothing for 0. */
void sheet_extend(Sheet *sheet, uint32_t entry, uint32_t line);
/* Notes a line that could not be followed. */
void sheet_complain(Sheet *sheet, uint32_t line);

typedef void SheetReader(Sheet *sheet);

#endif
