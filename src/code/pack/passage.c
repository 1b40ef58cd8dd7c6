#include "code/pack/passage.h"

#include "code/search/names/declarations.h"

enum {
    REACH = 10, /* lines on each side of one that is in no definition */
    DEPTHS_RANKED = 3,
};

Passage passage_of_range(WholeFile file, LineRange range) {
    Corpus *corpus = file.corpus;
    Passage passage = {file, NO_NODE, range, .focus = range.first};
    passage.lines = ARENA_NEW(corpus->arena, Str, range_length(range));
    Str rest = file.text;
    Str line;
    for (uint32_t number = 1; number <= range.last && str_next(&rest, '\n', &line); number++) {
        if (number >= range.first) passage.lines[number - range.first] = line;
    }
    return passage;
}

Passage passage_of_node(WholeFile file, Node node) {
    const Symbol *symbol = node_symbol(node);
    LineRange range = {symbol->first_line, symbol->end_line};
    if (!node.index) range.last = file.line_count;
    /* Where a grammar has stumbled, as on a macro that stands for `try`, it may end a function too soon. */
    if (node_outline(node)->error_line && symbol_is_callable(symbol->kind) && file.indexed != NO_FILE)
        range.last = MAX(range.last, declarations_block_end(node_source(node), symbol->name_line));
    Passage passage = passage_of_range(file, range);
    passage.node = node;
    return passage;
}

/* A type is meant by the line that names it, but not by one of the lines between its members. */
static bool is_meant_by(const Symbol *symbol, uint32_t line) {
    if (!symbol->name.len) return false;
    return !symbol_holds_definitions(symbol->kind) || line <= symbol->body_line;
}

Passage passage_round_line(WholeFile file, uint32_t line) {
    Corpus *corpus = file.corpus;
    LineRange range = {line - MIN(line - 1, REACH), MIN(line + REACH, file.line_count)};
    Node node = NO_NODE;
    if (file.outlined != NO_FILE)
        node = (Node){corpus, file.outlined, outline_symbol_at(corpus_outline(corpus, file.outlined), line)};
    bool is_definition = node_exists(node) && is_meant_by(node_symbol(node), line);
    Passage passage = is_definition ? passage_of_node(file, node) : passage_of_range(file, range);
    passage.focus = line;
    return passage;
}

LineRange passage_part(const Passage *passage, size_t count) {
    LineRange all = passage->range;
    size_t before_focus = passage->focus - all.first;
    size_t skipped = before_focus < count ? 0 : MIN(before_focus - count / 2, range_length(all) - count);
    uint32_t first = all.first + (uint32_t)skipped;
    return (LineRange){first, first + (uint32_t)count - 1};
}

void passage_write(const Passage *passage, LineRange range, bool numbered, Buf *out) {
    for (uint32_t line = range.first; line <= range.last; line++) {
        if (passage_hides(passage, line)) {
            uint32_t first = line;
            while (line < range.last && passage_hides(passage, line + 1)) line++;
            buf_format(out, "... %u comment line%s\n", line - first + 1, plural(line - first + 1));
            continue;
        }
        Str text = passage->lines[line - passage->range.first];
        if (numbered) buf_format(out, text.len ? "%u " : "%u", line);
        buf_add(out, text);
        buf_add_char(out, '\n');
    }
}

/* How deep the symbol lies in `root`; SIZE_MAX if it is outside, or is something that only a function can see. */
static size_t depth_within(const Outline *outline, uint32_t symbol, uint32_t root) {
    size_t depth = 0;
    for (uint32_t above = outline->symbols.items[symbol].parent; above != root; depth++) {
        const Symbol *holder = &outline->symbols.items[above];
        if (!above || symbol_is_callable(holder->kind) || holder->kind == SYMBOL_VARIABLE) return SIZE_MAX;
        above = holder->parent;
    }
    return depth;
}

/* A variable of many lines is a table or an object, and as much a landmark as a function is. */
static size_t importance(const Symbol *symbol, size_t depth) {
    bool is_small_variable = symbol->kind == SYMBOL_VARIABLE && symbol->end_line == symbol->start_line;
    return is_small_variable ? DEPTHS_RANKED : MIN(depth, DEPTHS_RANKED - 1);
}

OutlineRows passage_outline(const Passage *passage) {
    Corpus *corpus = passage->file.corpus;
    OutlineRows rows = {0};
    Node root = passage->node;
    if (!node_exists(root)) return rows;
    const Symbol *whole = node_symbol(root);
    if (!symbol_holds_definitions(whole->kind) && whole->kind != SYMBOL_SECTION) return rows;
    const Outline *outline = corpus_outline(corpus, root.file);
    for (uint32_t i = root.index + 1; i < outline->symbols.count; i++) {
        /* A stylesheet or a config file is better read in part. */
        if (outline->symbols.items[i].flags & SYMBOL_OVERLAY && outline->symbols.items[i].kind != SYMBOL_SCHEMA)
            continue;
        size_t depth = depth_within(outline, i, root.index);
        if (depth != SIZE_MAX && outline->symbols.items[i].name.len)
            vec_push(corpus->arena, &rows, (OutlineRow){{corpus, root.file, i}, depth, 0});
    }
    size_t next_rank = 0;
    for (size_t level = 0; level <= DEPTHS_RANKED; level++) {
        for (size_t i = 0; i < rows.count; i++) {
            OutlineRow *row = &rows.items[i];
            if (importance(node_symbol(row->node), row->depth) == level) row->rank = next_rank++;
        }
    }
    return rows;
}
