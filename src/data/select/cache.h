/* Keeps sidecars, and remembers what was chosen for a file's contents so that the work is done once.
 *
 * A sidecar is named after its own hash and may lie in any directory. An entry vouches that a sidecar of that hash was
 * verified, so entries lie in winnow's private data directory. Losing either only costs time. */
#ifndef DATA_CACHE_H
#define DATA_CACHE_H

#include "data/select/choose.h"

typedef struct {
    size_t raw_tokens;
    Candidate best;
    Str sidecar_sha256; /* empty when the file itself is best */
    StrList notes;
} CacheEntry;

/* Where the entry for these contents and settings lies. `name` is the source's file name, which its label holds. */
Str cache_entry_path(Arena *arena, Str data_dir, Str name, Str sha256, const Kind *kind, const Tokenizer *tokenizer,
                     Tier tier);
/* False when it is missing, damaged or of another version. */
bool cache_load(Arena *arena, Str path, CacheEntry *out);
/* A failure to store is passed over. */
void cache_store(Str path, const CacheEntry *entry);

/* DIRECTORY/STEM.HEX16.FORMAT.txt */
Str cache_sidecar_path(Arena *arena, Str directory, Str name, Str sha256, const char *format);
/* Whether the file is there with that hash. If so, it is marked as used. */
bool cache_has_sidecar(Str path, Str sha256);
/* Writes the file in one step, unless it is there already. */
bool cache_put_sidecar(Str path, Str sha256, Str bytes, Error *err);

/* Removes the least recently used of winnow's own sidecars until the rest fit in `bytes_max`, and likewise old entries.
 * Paths in `keep` stay, whatever their size. */
void cache_trim(Str data_dir, Str directory, uint64_t bytes_max, const StrList *keep);

#endif
