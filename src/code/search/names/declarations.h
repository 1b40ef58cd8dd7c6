/* Definitions that no outline has, found by their text: those inside a macro's body, behind a syntax error, or in a
 * language that is not parsed, such as Thrift. */
#ifndef CODE_DECLARATIONS_H
#define CODE_DECLARATIONS_H

#include "code/corpus/node.h"

typedef struct {
    Node file;
    uint32_t first_line;
    uint32_t last_line; /* going by indentation */
} Declaration;

typedef VEC(Declaration) Declarations;

/* The lines outside tests, documents and generated files where `name` follows a word such as "struct" or "model".
 * `within` is a file to keep to, or NO_NODE. */
Declarations declarations_in_text(const Corpora *corpora, Str name, Node within);
/* The last line of the block that opens at `first`: it runs on through deeper lines and the brackets round them. */
uint32_t declarations_block_end(const Source *source, uint32_t first);

#endif
