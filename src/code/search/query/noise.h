/* What a pasted text holds that would only mislead a search. Results live in `arena`. */
#ifndef CODE_QUERY_NOISE_H
#define CODE_QUERY_NOISE_H

#include "base/str.h"

/* Output that was piped from a program may still have its colour codes. */
Str noise_without_colour(Arena *arena, Str text);

/* A copy with spaces for runtimes' boilerplate, web addresses and another machine's directories. With
 * `keeps_addresses`, an address loses only its scheme. */
Str noise_blanked(Arena *arena, Str text, bool keeps_addresses);

#endif
