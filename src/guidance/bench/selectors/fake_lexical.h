/* The one part of fake-lexical that has a published test vector. */
#ifndef GUIDANCE_SELECTORS_FAKE_LEXICAL_H
#define GUIDANCE_SELECTORS_FAKE_LEXICAL_H

#include "base/str.h"

/* From 0 up to 1. Trials count from 0. */
double fake_lexical_jitter(Arena *arena, Str ask, Str id, size_t trial);

#endif
