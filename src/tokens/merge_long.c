#include <stdlib.h>

#include "tokens/merge.h"

enum { WINDOW = 4096, WINDOW_KEPT = 3072 };

static uint32_t join_rank(const Tokenizer *tokenizer, Str piece, size_t from, size_t middle, size_t to) {
    uint32_t token = vocabulary_rank(tokenizer->vocabulary, (Str){piece.data + from, to - from});
    return tokenizer_join_rank(tokenizer, token, middle - from);
}

/* The parts of a piece, each known by its first byte, under a tournament tree of their ranks. */
typedef struct {
    const Tokenizer *tokenizer;
    Str piece;
    size_t *next;
    size_t *previous;
    uint64_t *tree; /* rank above position; node i is the least of 2i and 2i + 1, and the leaves follow */
} Merger;

enum { POSITION_BITS = 40 };

static Merger merger_new(const Tokenizer *tokenizer, size_t room) {
    return (Merger){.tokenizer = tokenizer,
                    .next = memory_zeroed(room + 1, sizeof(size_t)),
                    .previous = memory_zeroed(room + 1, sizeof(size_t)),
                    .tree = memory_zeroed(2 * room, sizeof(uint64_t))};
}

static void merger_free(Merger *merger) {
    free(merger->next);
    free(merger->previous);
    free(merger->tree);
}

static uint64_t leaf_of(const Merger *merger, size_t at) {
    size_t middle = merger->next[at];
    uint32_t rank = middle < merger->piece.len
                        ? join_rank(merger->tokenizer, merger->piece, at, middle, merger->next[middle])
                        : RANK_NONE;
    return (uint64_t)rank << POSITION_BITS | at;
}

static void set_leaf(Merger *merger, size_t at, uint64_t leaf) {
    size_t node = merger->piece.len + at;
    for (; node && merger->tree[node] != leaf; node /= 2) {
        merger->tree[node] = leaf;
        leaf = MIN(leaf, merger->tree[node ^ 1]);
    }
}

/* Leaves the tokens of `piece` linked by `next`. */
static void merge_all(Merger *merger, Str piece) {
    uint64_t *tree = merger->tree;
    merger->piece = piece;
    for (size_t at = 0; at < piece.len; at++) {
        merger->next[at] = at + 1;
        merger->previous[at + 1] = at;
    }
    for (size_t at = 0; at < piece.len; at++) tree[piece.len + at] = leaf_of(merger, at);
    for (size_t node = piece.len - 1; node; node--) tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
    while (tree[1] >> POSITION_BITS != RANK_NONE) {
        size_t at = tree[1] & ((UINT64_C(1) << POSITION_BITS) - 1);
        size_t gone = merger->next[at];
        merger->next[at] = merger->next[gone];
        merger->previous[merger->next[at]] = at;
        set_leaf(merger, gone, UINT64_MAX);
        set_leaf(merger, at, leaf_of(merger, at));
        if (at) set_leaf(merger, merger->previous[at], leaf_of(merger, merger->previous[at]));
    }
}

/* A row of tokens is the merge of its bytes exactly when each two neighbours, merged alone, stay apart. So a long piece
 * can be merged a window at a time, if that holds at each seam. Returns 0 when it does not. */
static size_t count_in_windows(const Tokenizer *tokenizer, Str piece, size_t window, size_t kept) {
    Merger merger = merger_new(tokenizer, 2 * MIN(window, piece.len));
    size_t count = 0;
    for (size_t start = 0, last_len = 0; start < piece.len;) {
        Str part = str_slice(piece, start, start + window);
        size_t stop = start + part.len == piece.len ? part.len : kept;
        size_t seam_len = last_len;
        size_t at = 0;
        merge_all(&merger, part);
        for (; at < stop; at += last_len, count++) last_len = merger.next[at] - at;
        if (seam_len) {
            merge_all(&merger, str_slice(piece, start - seam_len, start + merger.next[0]));
            if (merger.next[0] != seam_len) {
                count = 0;
                break;
            }
        }
        start += at;
    }
    merger_free(&merger);
    return count;
}

size_t merge_count_long(const Tokenizer *tokenizer, Str piece) {
    size_t count = count_in_windows(tokenizer, piece, WINDOW, WINDOW_KEPT);
    return count ? count : count_in_windows(tokenizer, piece, piece.len, piece.len);
}
