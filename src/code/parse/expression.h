/* Reads source text into the expressions of steps.h. It works on text, not on syntax nodes, so that one reader serves
 * every grammar, and also the unparsed arguments of macros. Results live in `arena` or in the text. */
#ifndef CODE_EXPRESSION_H
#define CODE_EXPRESSION_H

#include "code/parse/steps.h"

/* Letters, digits, "_", "$" and all that is not ASCII, as a bit for each byte. */
static inline bool is_name_byte(char c) {
    static const uint64_t BITS[] = {0x03FF001000000000, 0x07FFFFFE87FFFFFE, UINT64_MAX, UINT64_MAX};
    return BITS[(uint8_t)c / 64] >> (uint8_t)c % 64 & 1;
}

/* The chain of names and calls that ends `code`: `a->b(1).c<T>` gives "a.b().c", `xs[0].c` gives "?.c". Empty when
 * `code` does not end in a name or a call. `*start` is where the chain begins. */
Str expression_from_code(Arena *arena, Str code, size_t *start);

/* The type that a declaration names: `const a::B<int> &` gives "a:B". Built in for an array, and unknown where the
 * members are not that type's own: a union, or one of the space-separated `wrappers`, which may be NULL. */
Str expression_from_type(Arena *arena, Str type, const char *wrappers);

#endif
