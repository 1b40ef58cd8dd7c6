/* What a report says about the model: its tokenizer, and the limits that a host's settings or a catalog gives. */
#ifndef DATA_PROFILE_H
#define DATA_PROFILE_H

#include "tokens/model.h"

#define PROFILE_DEFAULT_MODEL "gpt-5.4-mini"

typedef struct {
    Model model;
    Str slug;
    Str provider;
    int64_t context_window; /* 0 when unknown */
    int64_t auto_compact_token_limit;
    Str source; /* where the limits came from */
} Profile;

/* `slug` and `provider` may be empty. `settings` are the paths of TOML files, of which a later overrides an earlier.
 * Fails only as model_resolve does: the limits are for information, so an unreadable file of them is passed over. */
bool profile_resolve(Arena *arena, Str slug, Str provider, const StrList *settings, Profile *out, Error *err);

#endif
