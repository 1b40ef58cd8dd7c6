#include "tokens/count.h"

#include <endian.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "tokens/tokenizer.h"

enum { BATCH = 256, CACHED_BYTES_MAX = 14, CACHE_BITS_MIN = 2, CACHE_BITS_MAX = 16, TEXT_BYTES_PER_ENTRY = 16 };

/* A short piece's bytes, then its length, then its count. */
struct CachedPiece {
    uint64_t head;
    uint64_t tail;
};

enum { LENGTH_SHIFT = 48, COUNT_SHIFT = 56 };

TokenCounter token_counter_new(const Tokenizer *tokenizer, size_t bytes) {
    unsigned bits = CACHE_BITS_MIN;
    while (bits < CACHE_BITS_MAX && (size_t)TEXT_BYTES_PER_ENTRY << bits < bytes) bits++;
    return (TokenCounter){tokenizer, memory_zeroed((size_t)1 << bits, sizeof(CachedPiece)), bits};
}

void token_counter_free(TokenCounter *counter) {
    free(counter->cache);
    counter->cache = NULL;
}

/* `readable` bytes may be read from the piece's start: a fixed-size load is much quicker than an exact one. */
static inline CachedPiece key_of(Str piece, size_t readable) {
    static const uint8_t MASKS[2 * sizeof(CachedPiece)] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                           255, 255, 255, 255, 255, 255, 255, 255};
    CachedPiece key;
    CachedPiece mask;
    char padded[sizeof key];
    const char *from = piece.data;
    if (readable < sizeof key) from = memcpy(memset(padded, 0, sizeof padded), piece.data, piece.len);
    memcpy(&key, from, sizeof key);
    memcpy(&mask, MASKS + sizeof mask - piece.len, sizeof mask);
    return (CachedPiece){key.head & mask.head, le64toh(key.tail & mask.tail) | (uint64_t)piece.len << LENGTH_SHIFT};
}

static inline size_t count_piece(const TokenCounter *counter, Str piece, size_t readable) {
    if (piece.len > CACHED_BYTES_MAX) return merge_count(counter->tokenizer, piece);
    CachedPiece key = key_of(piece, readable);
    uint64_t hash = (key.head ^ key.tail * UINT64_C(0xC2B2AE3D27D4EB4F)) * UINT64_C(0x9E3779B97F4A7C15);
    CachedPiece *entry = &counter->cache[hash >> (64 - counter->cache_bits)];
    if ((entry->head ^ key.head) | (entry->tail ^ key.tail) << (64 - COUNT_SHIFT)) {
        *entry = (CachedPiece){key.head, key.tail | (uint64_t)merge_count(counter->tokenizer, piece) << COUNT_SHIFT};
    }
    return entry->tail >> COUNT_SHIFT;
}

static size_t count_pieces(TokenCounter counter, Str text, size_t limit) {
    size_t lengths[BATCH];
    size_t total = 0;
    Str rest = text;
    if (!text.data) return 0;
    for (size_t count; total <= limit && (count = split_pieces(&counter.tokenizer->split, &rest, lengths, BATCH));) {
        for (size_t i = 0; i < count; i++) {
            total += count_piece(&counter, (Str){text.data, lengths[i]}, text.len);
            text = (Str){text.data + lengths[i], text.len - lengths[i]};
        }
    }
    return total;
}

static bool is_ascii(Str text) {
    unsigned all = 0;
    for (size_t i = 0; i < text.len; i++) all |= (uint8_t)text.data[i];
    return all < 0x80;
}

static size_t count_composed(TokenCounter *counter, Str text, size_t limit) {
    if (!counter->tokenizer->composes || is_ascii(text)) return count_pieces(*counter, text, limit);
    uint8_t *composed = NULL;
    utf8proc_ssize_t len = utf8proc_map((const uint8_t *)text.data, (utf8proc_ssize_t)text.len, &composed,
                                        UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    size_t total = count_pieces(*counter, len < 0 ? text : (Str){(const char *)composed, (size_t)len}, limit);
    free(composed);
    return total;
}

/* The longest that `text` starts with, or NULL. */
static const AddedToken *added_token_at(const AddedTokens *added, Str text) {
    const AddedToken *best = NULL;
    for (size_t i = 0; added->starts[(uint8_t)text.data[0]] && i < added->tokens.count; i++) {
        const AddedToken *token = &added->tokens.items[i];
        if (str_starts(text, token->text) && (!best || token->text.len > best->text.len)) best = token;
    }
    return best;
}

size_t token_counter_count_up_to(TokenCounter *counter, Str text, size_t limit) {
    const AddedTokens *added = counter->tokenizer->added;
    size_t total = 0;
    for (size_t at = 0; added && at < text.len;) {
        const AddedToken *token = added_token_at(added, str_skip(text, at));
        if (!token) {
            at++;
            continue;
        }
        Str before = str_slice(text, 0, at);
        if (token->takes_before) before.len -= split_trailing_space(before);
        total += count_composed(counter, before, limit) + 1;
        text = str_skip(text, at + token->text.len);
        if (token->takes_after) text = str_skip(text, split_leading_space(text));
        at = 0;
    }
    return total + count_composed(counter, text, limit);
}

size_t token_counter_count(TokenCounter *counter, Str text) {
    return token_counter_count_up_to(counter, text, SIZE_MAX);
}

static bool is_visible(char c) { return c > ' ' && c < 0x7F; }

size_t token_counter_count_after_line(TokenCounter *counter, Str text, size_t total) {
    Str line = str_slice(text, 0, str_find_char(text, '\n'));
    Str rest = str_skip(text, line.len + 1);
    /* Every pattern ends a piece at a line end between visible characters, unless a slash follows. */
    bool splits_there = !counter->tokenizer->added && line.len && is_visible(line.data[line.len - 1]) && rest.len &&
                        is_visible(rest.data[0]) && rest.data[0] != '/';
    return splits_there ? total - token_counter_count(counter, str_slice(text, 0, line.len + 1))
                        : token_counter_count(counter, rest);
}

size_t tokens_count(const Tokenizer *tokenizer, Str text) {
    TokenCounter counter = token_counter_new(tokenizer, text.len);
    size_t total = token_counter_count(&counter, text);
    token_counter_free(&counter);
    return total;
}
