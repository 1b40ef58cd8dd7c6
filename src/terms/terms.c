#include "terms/terms.h"

#include <libstemmer.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/hash/hash.h"
#include "base/text/utf8.h"
#include "terms/words.h"

/* A longer run is a hash, a key or encoded data. */
enum { IDENTIFIER_BYTES_MAX = 100, DECOMPOSITION_MAX = 18 };

typedef struct {
    uint64_t word;
    Term term;
} Remembered;

struct Stemmer {
    struct sb_stemmer *snowball;
    Buf folded;
    Remembered *recent;
    size_t mask;
};

Stemmer *stemmer_new(StemmerSize size) {
    Stemmer *stemmer = memory_zeroed(1, sizeof *stemmer);
    stemmer->snowball = sb_stemmer_new("english", "UTF_8");
    stemmer->mask = ((size_t)1 << size) - 1;
    stemmer->recent = memory_zeroed(stemmer->mask + 1, sizeof *stemmer->recent);
    return stemmer;
}

void stemmer_free(Stemmer *stemmer) {
    if (!stemmer) return;
    sb_stemmer_delete(stemmer->snowball);
    buf_free(&stemmer->folded);
    free(stemmer->recent);
    free(stemmer);
}

static void add_folded_character(Buf *out, uint32_t c) {
    utf8proc_int32_t pieces[DECOMPOSITION_MAX];
    utf8proc_option_t options = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    utf8proc_ssize_t count = utf8proc_decompose_char((int32_t)c, pieces, DECOMPOSITION_MAX, options, NULL);
    for (utf8proc_ssize_t i = 0; i < count && i < DECOMPOSITION_MAX; i++) utf8_add(out, (uint32_t)pieces[i]);
}

/* Returns whether the result is all ASCII letters, the only kind of word that the English stemmer improves. */
static bool fold(Buf *out, Str word) {
    out->len = 0;
    for (size_t at = 0; at < word.len;) {
        uint32_t c = (uint8_t)word.data[at];
        size_t len = c < 0x80 ? 1 : utf8_decode(word, at, &c);
        if (len > 1) {
            add_folded_character(out, c);
        } else if (c != '_') {
            buf_add_char(out, ascii_lower((char)c));
        }
        at += MAX(len, 1);
    }
    for (size_t i = 0; i < out->len; i++) {
        if (!ascii_is_lower(out->data[i])) return false;
    }
    return out->len > 0;
}

static Term compute_term(Stemmer *stemmer, Str word) {
    bool english = fold(&stemmer->folded, word);
    Str stem = buf_str(&stemmer->folded);
    if (english && stemmer->snowball) {
        const sb_symbol *cut = sb_stemmer_stem(stemmer->snowball, (const sb_symbol *)stem.data, (int)stem.len);
        if (cut) stem = (Str){(const char *)cut, (size_t)sb_stemmer_length(stemmer->snowball)};
    }
    return hash64(stem) & TERM_MASK;
}

Term stemmer_term(Stemmer *stemmer, Str word) {
    uint64_t hash = hash64(word);
    Remembered *slot = &stemmer->recent[hash & stemmer->mask];
    if (slot->word != hash) *slot = (Remembered){hash, compute_term(stemmer, word)};
    return slot->term;
}

static bool next_word(Terms *terms) {
    for (;;) {
        if (words_next_part(&terms->unsplit, &terms->word)) {
            terms->parts++;
            terms->compound = false;
            if (terms->word.len <= IDENTIFIER_BYTES_MAX) return true;
            continue;
        }
        terms->compound = terms->parts > 1 && terms->identifier.len <= IDENTIFIER_BYTES_MAX;
        terms->parts = 0;
        terms->word = terms->identifier;
        if (terms->compound) return true;
        if (!words_next_identifier(&terms->rest, &terms->identifier)) return false;
        terms->unsplit = terms->identifier;
    }
}

static bool has_digit(Str word) {
    for (size_t i = 0; i < word.len; i++) {
        if (ascii_is_digit(word.data[i])) return true;
    }
    return false;
}

bool terms_next(Terms *terms) {
    if (!next_word(terms)) return false;
    /* A whole name with a digit in it is never stemmed and seldom met again, so it would only crowd out the others. */
    bool is_passing = terms->compound && has_digit(terms->word);
    terms->term = is_passing ? compute_term(terms->stemmer, terms->word) : stemmer_term(terms->stemmer, terms->word);
    return true;
}
