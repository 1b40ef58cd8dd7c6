#include "code/pack/passage.h"

enum {
    REACH = 10,           /* lines on each side of one that is in no definition */
    DOC_LINES_KEPT = 2,   /* at the start; the closing line is kept too */
    FOLDED_LINES_MIN = 3, /* fewer cost no more than their mark */
    DEPTHS_RANKED = 3,
};

uint32_t passage_count_lines(Str text) {
    bool has_open_line = text.len && !str_ends(text, S("\n"));
    return (uint32_t)str_count(text, '\n') + has_open_line;
}

Passage passage_of_range(Repo *repo, Str path, WholeFile file, LineRange range) {
    Passage passage = {path, file, NO_NODE, range, .focus = range.first};
    passage.lines = ARENA_NEW(repo->arena, Str, range_length(range));
    Str rest = file.text;
    Str line;
    for (uint32_t number = 1; number <= range.last && str_next(&rest, '\n', &line); number++) {
        if (number >= range.first) passage.lines[number - range.first] = line;
    }
    return passage;
}

Passage passage_of_node(Repo *repo, WholeFile file, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    LineRange range = {symbol->first_line, symbol->end_line};
    if (!node.index) range.last = passage_count_lines(file.text);
    Passage passage = passage_of_range(repo, repo_path(repo, node.file), file, range);
    passage.node = node;
    return passage;
}

/* A type is meant by the line that names it, but not by one of the lines between its members. */
static bool is_meant_by(const Symbol *symbol, uint32_t line) {
    if (!symbol->name.len) return false;
    return !symbol_holds_definitions(symbol->kind) || line <= symbol->body_line;
}

Passage passage_round_line(Repo *repo, Str path, WholeFile file, uint32_t line) {
    LineRange range = {line - MIN(line - 1, REACH), MIN(line + REACH, passage_count_lines(file.text))};
    Node node = NO_NODE;
    if (file.outlined != NO_FILE)
        node = (Node){file.outlined, outline_symbol_at(repo_outline(repo, file.outlined), line)};
    bool is_definition = node_exists(node) && is_meant_by(node_symbol(repo, node), line);
    Passage passage = is_definition ? passage_of_node(repo, file, node) : passage_of_range(repo, path, file, range);
    passage.focus = line;
    return passage;
}

/* The position of the first line that ends at or after a byte of the file; the count of lines if none does. */
static size_t position_of(const Passage *passage, size_t offset) {
    size_t low = 0;
    for (size_t high = range_length(passage->range); low < high;) {
        size_t middle = low + (high - low) / 2;
        Str line = passage->lines[middle];
        if ((size_t)(line.data - passage->file.text.data) + line.len < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void passage_fold_docs(Repo *repo, Passage *passage) {
    if (passage->file.indexed == NO_FILE) return;
    const Outline *outline = repo_outline(repo, passage->file.indexed);
    passage->is_folded = ARENA_NEW(repo->arena, bool, range_length(passage->range));
    for (size_t i = 0; i < outline->symbols.count; i++) {
        Span doc = outline->symbols.items[i].doc;
        if (doc.start == doc.end) continue;
        size_t start = position_of(passage, doc.start) + DOC_LINES_KEPT;
        size_t end = position_of(passage, doc.end - 1);
        if (end < start + FOLDED_LINES_MIN) continue;
        for (size_t at = start; at < end; at++) passage->is_folded[at] = true;
    }
}

LineRange passage_part(const Passage *passage, size_t count) {
    LineRange all = passage->range;
    size_t before_focus = passage->focus - all.first;
    size_t skipped = before_focus < count ? 0 : MIN(before_focus - count / 2, range_length(all) - count);
    uint32_t first = all.first + (uint32_t)skipped;
    return (LineRange){first, first + (uint32_t)count - 1};
}

static bool is_folded(const Passage *passage, uint32_t line) {
    return passage->is_folded && passage->is_folded[line - passage->range.first];
}

void passage_write(const Passage *passage, LineRange range, bool numbered, Buf *out) {
    for (uint32_t line = range.first; line <= range.last; line++) {
        if (is_folded(passage, line)) {
            uint32_t first = line;
            while (line < range.last && is_folded(passage, line + 1)) line++;
            buf_format(out, "... docs, lines %u-%u\n", first, line);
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

OutlineRows passage_outline(Repo *repo, const Passage *passage) {
    OutlineRows rows = {0};
    Node root = passage->node;
    if (!node_exists(root)) return rows;
    const Symbol *whole = node_symbol(repo, root);
    if (!symbol_holds_definitions(whole->kind) && whole->kind != SYMBOL_SECTION) return rows;
    const Outline *outline = repo_outline(repo, root.file);
    for (uint32_t i = root.index + 1; i < outline->symbols.count; i++) {
        size_t depth = depth_within(outline, i, root.index);
        if (depth != SIZE_MAX && outline->symbols.items[i].name.len)
            vec_push(repo->arena, &rows, (OutlineRow){{root.file, i}, depth, 0});
    }
    size_t next_rank = 0;
    for (size_t level = 0; level <= DEPTHS_RANKED; level++) {
        for (size_t i = 0; i < rows.count; i++) {
            OutlineRow *row = &rows.items[i];
            if (importance(node_symbol(repo, row->node), row->depth) == level) row->rank = next_rank++;
        }
    }
    return rows;
}
