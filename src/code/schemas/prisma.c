/* Prisma's models, views, types and enums, with their fields and values. */
#include "code/schemas/blocks.h"

const TSLanguage *tree_sitter_prisma(void);
SheetReader read_prisma;

static uint32_t add_named(const Blocks *blocks, TSNode node, SymbolKind kind, uint32_t parent) {
    BlockParts names = blocks_parts(blocks, node, "identifier");
    if (!names.count) return 0;
    return blocks_add(blocks, node, (Entry){kind, blocks_text(blocks, names.items[0]), .parent = parent});
}

static void read_declarations(const Blocks *blocks, TSNode root) {
    BlockParts all = blocks_parts(blocks, root, "model_declaration view_declaration type_declaration enum_declaration");
    for (size_t i = 0; i < all.count; i++) {
        uint32_t model = add_named(blocks, all.items[i], SYMBOL_SCHEMA, 0);
        BlockParts bodies = blocks_parts(blocks, all.items[i], "statement_block enum_block");
        if (!model || !bodies.count) continue;
        BlockParts fields = blocks_parts(blocks, bodies.items[0], "column_declaration enumeral");
        for (size_t j = 0; j < fields.count; j++) add_named(blocks, fields.items[j], SYMBOL_FIELD, model);
    }
}

void read_prisma(Sheet *sheet) { blocks_read(sheet, tree_sitter_prisma(), read_declarations); }
