#include "code/schemas/blocks.h"

#include "code/parse/syntax.h"

static bool opens_block(const Sheet *sheet, uint32_t number) {
    Str line = sheet->lines[number];
    bool is_at_margin = line.data == sheet->text.data || line.data[-1] == '\n';
    return line.len && is_at_margin && ascii_is_alpha(line.data[0]) && str_ends(line, S("{"));
}

static void read_lines(Sheet *sheet, const TSLanguage *grammar, BlocksReader *read, uint32_t first, uint32_t last) {
    const char *start = sheet->lines[first].data;
    Blocks blocks = {sheet, {start, (size_t)(sheet->lines[last].data - start) + sheet->lines[last].len}, first};
    TSTree *tree = syntax_parse(grammar, blocks.text);
    if (tree && ts_node_has_error(ts_tree_root_node(tree))) sheet_complain(sheet, first);
    if (tree) read(&blocks, ts_tree_root_node(tree));
    syntax_release(tree);
}

void blocks_read(Sheet *sheet, const TSLanguage *grammar, BlocksReader *read) {
    TSTree *tree = syntax_parse(grammar, sheet->text);
    bool is_sound = tree && !ts_node_has_error(ts_tree_root_node(tree));
    if (is_sound) read(&(Blocks){sheet, sheet->text, 1}, ts_tree_root_node(tree));
    syntax_release(tree);
    if (is_sound) return;
    uint32_t first = 1;
    for (uint32_t line = 2; line <= sheet->line_count; line++) {
        if (!opens_block(sheet, line)) continue;
        read_lines(sheet, grammar, read, first, line - 1);
        first = line;
    }
    read_lines(sheet, grammar, read, first, sheet->line_count);
}

BlockParts blocks_parts(const Blocks *blocks, TSNode node, const char *types) {
    BlockParts parts = {0};
    if (ts_node_is_null(node)) return parts;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (str_among(str_from(ts_node_type(child)), types)) vec_push(blocks->sheet->arena, &parts, child);
    }
    ts_tree_cursor_delete(&cursor);
    return parts;
}

Str blocks_text(const Blocks *blocks, TSNode node) {
    return str_slice(blocks->text, ts_node_start_byte(node), ts_node_end_byte(node));
}

uint32_t blocks_add(const Blocks *blocks, TSNode node, Entry entry) {
    entry.line = blocks->first_line + ts_node_start_point(node).row;
    uint32_t added = sheet_add(blocks->sheet, entry);
    uint32_t more_lines = (uint32_t)str_count(str_trim_end(blocks_text(blocks, node)), '\n');
    sheet_extend(blocks->sheet, added, entry.line + more_lines);
    return added;
}
