/* Reads a file of top-level blocks with a grammar. A grammar may lose the rest of a file after a syntax error, so such
 * a file is read again one block at a time. */
#ifndef CODE_SCHEMAS_BLOCKS_H
#define CODE_SCHEMAS_BLOCKS_H

#include <tree_sitter/api.h>

#include "code/schemas/sheet.h"

/* The part of the file that was parsed. */
typedef struct {
    Sheet *sheet;
    Str text;
    uint32_t first_line;
} Blocks;

typedef void BlocksReader(const Blocks *blocks, TSNode root);

void blocks_read(Sheet *sheet, const TSLanguage *grammar, BlocksReader *read);

typedef VEC(TSNode) BlockParts;

/* The node's children of the space-separated `types`. None for a null node. */
BlockParts blocks_parts(const Blocks *blocks, TSNode node, const char *types);
Str blocks_text(const Blocks *blocks, TSNode node);
/* Adds an entry that has the lines of `node`, as sheet_add does. */
uint32_t blocks_add(const Blocks *blocks, TSNode node, Entry entry);

#endif
