/* What a file can be found by. Each key leads to the file's postings for it: the symbols that it occurs in, and how. */
#ifndef CODE_KEYS_H
#define CODE_KEYS_H

#include "base/wire.h"
#include "code/parse/outline.h"
#include "terms/terms.h"

/* TERM_BITS wide. Different texts may share a key, rarely, so whoever needs an exact name checks it. */
typedef uint64_t Key;

/* A word of a symbol's name, signature, doc or body. */
static inline Key key_of_word(Term term) { return term; }
/* A word of the file's path. Its posting has `in_name` for the file's own name, and `body` for the directories. */
Key key_of_path_word(Term term);
/* A definition, ignoring ASCII case: by its name when `owner` is empty, else as a member of that type. */
Key key_of_definition(Str owner, Str name);
/* A name that is called, extended or imported; or the last part of an imported module. */
Key key_of_reference(Str name);

/* The part of a module's path that names it: "b" for "a.b", "../a/b.js" and "a::b". */
Str keys_module_name(Str module);

/* The part of a path that names the file: its stem, or its directory for one like `__init__.py` or `index.js`. */
Str keys_file_title(Str path);

typedef struct {
    uint32_t symbol;
    uint8_t body; /* how often, up to 15 */
    uint8_t doc;  /* how often, up to 3 */
    bool in_name;
    bool in_heading; /* in the signature, or the name of the type that it belongs to */
    uint8_t size;    /* the symbol's own terms, on a log scale: see posting_length */
} Posting;

/* Reads one file's postings for one key, in symbol order. `*posting` starts zeroed. */
static inline bool posting_next(Reader *in, Posting *posting) {
    if (!in->rest.len) return false;
    posting->symbol += wire_get32(in);
    if (in->rest.len < 2) return wire_fail(in);
    uint8_t counts = (uint8_t)in->rest.data[0];
    posting->body = counts & 15;
    posting->doc = counts >> 4 & 3;
    posting->in_name = counts >> 6 & 1;
    posting->in_heading = counts >> 7;
    posting->size = (uint8_t)in->rest.data[1];
    in->rest = str_skip(in->rest, 2);
    return true;
}

/* The number of terms that a `size` stands for. */
double posting_length(uint8_t size);

/* Appends, for each of the file's keys, the key and then its postings as a string. Returns the number of terms. */
uint32_t keys_encode(Arena *arena, Stemmer *stemmer, Str path, Str text, const Outline *outline, Buf *out);

#endif
