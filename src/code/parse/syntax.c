#include "code/parse/syntax.h"

#include <src/language.h>
#include <src/subtree.h>

#include "base/pool.h"
#include "base/text/utf8.h"

enum { SPREAD_BYTES_MAX = 10 << 20, ABI_WITH_NAME = 15 };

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

const TSTree *syntax_parse(const TSLanguage *grammar, Str text) {
    ts_set_allocator(heap_take, heap_take_zeroed, heap_resize, heap_release);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, grammar);
    const TSTree *tree = ts_parser_parse(parser, NULL, (TSInput){&text, read_from, TSInputEncodingCustom, decode});
    /* A grammar's scanner has memory of its own. */
    ts_parser_delete(parser);
    return tree;
}

void syntax_release(void) { pool_free(&heap); }

/* The children of one subtree that are yet to be visited. A hidden subtree's children count as its parent's. */
typedef struct {
    const Subtree *next;
    const Subtree *end;
    const TSSymbol *aliases; /* of the children that are not extras; or NULL */
    Length position;         /* where `next` starts */
    size_t depth;
} Siblings;

static Siblings children_of(const TSLanguage *grammar, Subtree parent, Length position, size_t depth) {
    const Subtree *first = ts_subtree_children(parent);
    return (Siblings){first, first + parent.ptr->child_count,
                      ts_language_alias_sequence(grammar, parent.ptr->production_id), position, depth};
}

void syntax_walk(Arena *arena, const TSTree *tree, SyntaxVisitor *visit, void *context) {
    const TSLanguage *grammar = ts_tree_language(tree);
    const Subtree *root = ts_tree_root_node(tree).id;
    VEC(Siblings) above = {0};
    Siblings now = {root, root + 1, .position = ts_subtree_padding(*root)};
    while (now.next < now.end || above.count) {
        if (now.next == now.end) {
            now = above.items[--above.count];
            continue;
        }
        const Subtree *subtree = now.next++;
        Length start = now.position;
        if (now.next < now.end)
            now.position = length_add(length_add(start, ts_subtree_size(*subtree)), ts_subtree_padding(*now.next));
        TSSymbol alias = now.aliases && !ts_subtree_extra(*subtree) ? *now.aliases++ : 0;
        bool has_children = ts_subtree_child_count(*subtree) > 0;
        bool shown =
            alias || subtree == root || (ts_subtree_visible(*subtree) && (has_children || ts_subtree_named(*subtree)));
        TSNode node = {{start.bytes, start.extent.row, start.extent.column, alias}, subtree, tree};
        if ((shown && !visit(context, node, now.depth)) || !has_children) continue;
        size_t depth = now.depth + shown;
        if (now.next < now.end) vec_push(arena, &above, now);
        now = children_of(grammar, *subtree, start, depth);
    }
}

/* A short state is a count of groups, each a value, a count of symbols and those symbols. */
static void spread_state(const uint16_t *list, uint16_t *row) {
    for (unsigned groups = *list++; groups; groups--) {
        uint16_t value = *list++;
        for (unsigned symbols = *list++; symbols; symbols--) row[*list++] = value;
    }
}

const TSLanguage *syntax_spread(Arena *arena, const TSLanguage *grammar) {
    size_t width = grammar->symbol_count;
    if (grammar->state_count * width * sizeof(uint16_t) > SPREAD_BYTES_MAX) return grammar;
    uint16_t *table = ARENA_NEW(arena, uint16_t, grammar->state_count * width);
    memcpy(table, grammar->parse_table, grammar->large_state_count * width * sizeof *table);
    for (size_t state = grammar->large_state_count; state < grammar->state_count; state++) {
        spread_state(&grammar->small_parse_table[grammar->small_parse_table_map[state - grammar->large_state_count]],
                     &table[state * width]);
    }
    TSLanguage *spread = ARENA_NEW(arena, TSLanguage, 1);
    memcpy(spread, grammar, grammar->abi_version < ABI_WITH_NAME ? offsetof(TSLanguage, name) : sizeof *spread);
    spread->parse_table = table;
    spread->large_state_count = grammar->state_count;
    return spread;
}
