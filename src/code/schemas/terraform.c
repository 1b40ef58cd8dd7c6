/* Terraform's blocks, each named by the address that other blocks use for it, and the arguments that they set. */
#include "code/schemas/blocks.h"

const TSLanguage *tree_sitter_hcl(void);
SheetReader read_terraform;

static Str label_text(const Blocks *blocks, TSNode label) {
    Str text = blocks_text(blocks, label);
    return str_starts(text, S("\"")) ? str_slice(text, 1, text.len - 1) : text;
}

/* `resource "a" "b"` is a.b, `data "a" "b"` is data.a.b, and `variable "a"` is var.a. */
static Entry entry_for(const Blocks *blocks, const BlockParts *labels) {
    StrList address = {0};
    for (size_t i = 0; i + 1 < labels->count; i++) {
        Str part = label_text(blocks, labels->items[i]);
        if (i == 0 && str_is(part, "resource")) continue;
        if (i == 0 && str_is(part, "variable")) part = S("var");
        vec_push(blocks->sheet->arena, &address, part);
    }
    return (Entry){SYMBOL_SCHEMA, label_text(blocks, *vec_last(labels)),
                   .owner = str_join(blocks->sheet->arena, &address, ".")};
}

/* Each is added as `model` is, under its own name. */
static void add_arguments(const Blocks *blocks, TSNode block, Entry model) {
    BlockParts bodies = blocks_parts(blocks, block, "body");
    if (!bodies.count) return;
    BlockParts arguments = blocks_parts(blocks, bodies.items[0], "attribute block");
    for (size_t i = 0; i < arguments.count; i++) {
        BlockParts names = blocks_parts(blocks, arguments.items[i], "identifier");
        if (!names.count) continue;
        model.name = blocks_text(blocks, names.items[0]);
        blocks_add(blocks, arguments.items[i], model);
    }
}

static void read_block(const Blocks *blocks, TSNode block) {
    BlockParts labels = blocks_parts(blocks, block, "identifier string_lit");
    if (!labels.count) return;
    Entry entry = entry_for(blocks, &labels);
    if (labels.count == 1 && str_is(entry.name, "locals")) {
        add_arguments(blocks, block, (Entry){SYMBOL_SCHEMA, .owner = S("local")});
        return;
    }
    /* A block without labels, such as `terraform`, holds settings. */
    if (labels.count == 1) entry.kind = SYMBOL_KEY;
    uint32_t parent = blocks_add(blocks, block, entry);
    /* The arguments of these only describe them. */
    if (!parent || str_among(entry.owner, "var output")) return;
    add_arguments(blocks, block, (Entry){SYMBOL_KEY, .parent = parent});
}

static void read_file(const Blocks *blocks, TSNode root) {
    BlockParts bodies = blocks_parts(blocks, root, "body");
    for (size_t i = 0; i < bodies.count; i++) {
        BlockParts all = blocks_parts(blocks, bodies.items[i], "block");
        for (size_t j = 0; j < all.count; j++) read_block(blocks, all.items[j]);
    }
}

void read_terraform(Sheet *sheet) { blocks_read(sheet, tree_sitter_hcl(), read_file); }
