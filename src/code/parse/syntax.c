#include "code/parse/syntax.h"

#include "base/pool.h"
#include "base/text/utf8.h"
#include "os/process/worker.h"

/* No UTF-8 text has it. */
enum { HOLLOW = 0xFF };

static Pool heap;

static void *heap_take(size_t size) { return pool_take(&heap, size); }

static void *heap_take_zeroed(size_t count, size_t size) { return memset(heap_take(count * size), 0, count * size); }

static void *heap_resize(void *block, size_t size) { return pool_resize(&heap, block, size); }

static void heap_release(void *block) { pool_give_back(&heap, block); }

void syntax_hollow(char *bytes, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        size_t line = MIN(str_find_char((Str){bytes + at, to - at}, '\n'), to - at);
        memset(bytes + at, HOLLOW, line);
        at += line;
    }
}

static uint32_t decode(const uint8_t *bytes, uint32_t len, int32_t *character) {
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    uint32_t size = 0;
    if (bytes[0] == HOLLOW) {
        while (size < len && bytes[size] == HOLLOW) size++;
        bool ends_line = size < len && bytes[size] == '\n';
        *character = ends_line ? '\n' : ' ';
        return size + ends_line;
    }
    uint32_t wide;
    size = (uint32_t)utf8_decode((Str){(const char *)bytes, len}, 0, &wide);
    *character = size ? (int32_t)wide : -1;
    return MAX(size, 1);
}

static const char *read_from(void *payload, uint32_t offset, TSPoint position, uint32_t *len) {
    (void)position;
    Str rest = str_skip(*(const Str *)payload, offset);
    *len = (uint32_t)rest.len;
    return rest.data;
}

TSTree *syntax_parse(const TSLanguage *grammar, Str text) {
    if (worker_is_this_process()) ts_set_allocator(heap_take, heap_take_zeroed, heap_resize, heap_release);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, grammar);
    TSTree *tree = ts_parser_parse(parser, NULL, (TSInput){&text, read_from, TSInputEncodingCustom, decode});
    /* A grammar's scanner has memory of its own. */
    ts_parser_delete(parser);
    return tree;
}

void syntax_release(TSTree *tree) {
    if (!worker_is_this_process()) {
        ts_tree_delete(tree);
        return;
    }
    ts_set_allocator(NULL, NULL, NULL, NULL);
    pool_free(&heap);
}

/* For each node above the cursor, how many of its named children are still to come. */
typedef VEC(uint32_t) Remaining;

/* Moves past the cursor's node. Punctuation after a node's last named child is never stepped on. False at the end. */
static bool move_on(TSTreeCursor *cursor, Remaining *remaining) {
    for (; remaining->count; remaining->count--) {
        if (*vec_last(remaining) && ts_tree_cursor_goto_next_sibling(cursor)) return true;
        ts_tree_cursor_goto_parent(cursor);
    }
    return false;
}

void syntax_walk(Arena *arena, const TSTree *tree, SyntaxVisitor *visit, void *context) {
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    Remaining remaining = {0};
    for (bool more = true; more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool is_named = ts_node_is_named(node);
        uint32_t named_children = ts_node_named_child_count(node);
        if (is_named && remaining.count) --*vec_last(&remaining);
        bool enters = (is_named || named_children) && visit(context, node, remaining.count) && named_children;
        if (enters) vec_push(arena, &remaining, named_children);
        more = enters ? ts_tree_cursor_goto_first_child(&cursor) : move_on(&cursor, &remaining);
    }
    ts_tree_cursor_delete(&cursor);
}
