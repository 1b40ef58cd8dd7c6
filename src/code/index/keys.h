/* What a file can be found by. Each key leads to the file's postings for it: the symbols that it occurs in, and how. */
#ifndef CODE_KEYS_H
#define CODE_KEYS_H

#include <limits.h>

#include "base/wire.h"
#include "code/parse/outline.h"
#include "terms/terms.h"

/* TERM_BITS wide. Different texts may share a key, rarely, so whoever needs an exact name checks it. */
typedef uint64_t Key;

/* A word of a symbol's name, signature, doc or body. */
static inline Key key_of_word(Term term) { return term; }
/* A word of the file's path. Its posting has COUNTS_NAME for the file's own name, and a body for the directories. */
Key key_of_path_word(Term term);
/* A definition, ignoring ASCII case: by its name when `owner` is empty, else as a member of that type. */
Key key_of_definition(Str owner, Str name);
/* A name that is called, extended or imported; or the last part of an imported module. */
Key key_of_reference(Str name);
/* A name that is used in any other way. */
Key key_of_use(Str name);

/* How a symbol has a key: the count in its body, up to 15, and in its doc, up to 3, and two flags. */
enum {
    COUNTS_BODY = 0x0F,
    COUNTS_DOC = 0x30,
    COUNTS_DOC_ONE = 0x10,
    COUNTS_NAME = 0x40,
    COUNTS_HEADING = 0x80, /* in the signature, or the name of the type that it belongs to */
};

typedef struct {
    uint32_t symbol;
    uint8_t counts;
} Posting;

/* A posting is one number: the step from the symbol before, then three bits that pick one of these. When they are all
 * set, the eight bits above them are the counts. Nine postings in ten have one of these, so most take one byte. */
enum { COMMON_BITS = 3, UNCOMMON = 7 };
extern const uint8_t COMMON_COUNTS[UNCOMMON + 1];

/* Reads one file's postings for one key, in symbol order. `*posting` starts zeroed. */
static inline bool posting_next(Reader *in, Posting *posting) {
    if (!in->rest.len) return false;
    uint64_t packed = wire_get(in);
    bool common = (packed & UNCOMMON) != UNCOMMON;
    posting->counts = common ? COMMON_COUNTS[packed & UNCOMMON] : (uint8_t)(packed >> COMMON_BITS);
    posting->symbol += (uint32_t)(packed >> (common ? COMMON_BITS : COMMON_BITS + CHAR_BIT));
    return !in->failed;
}

static inline size_t postings_count(Str postings) {
    size_t count = 0;
    for (size_t i = 0; i < postings.len; i++) count += (uint8_t)postings.data[i] < 0x80;
    return count;
}

typedef struct {
    Str keys;       /* for each, the key and then its postings as a string */
    Str sizes;      /* a byte for each symbol but the overlays: its own terms, on a log scale */
    uint32_t terms; /* in all */
} FileKeys;

/* The number of terms that a size stands for. */
double keys_length_of_size(uint8_t size);

/* The result lives in `arena`. */
FileKeys keys_collect(Arena *arena, Stemmer *stemmer, Str path, Str text, const Outline *outline);

#endif
