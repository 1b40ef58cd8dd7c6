/* Loads a Hugging Face tokenizer.json of the byte-level BPE kind, as Llama 3, Qwen and GPT-2 have.
 *
 * Counts equal the tokenizers library's, without the tokens that it would add round the text. */
#ifndef TOKENS_FILE_H
#define TOKENS_FILE_H

#include "base/error.h"
#include "tokens/count.h"

/* The tokenizer lives in `arena`, and is named after its file's hash. Any other kind of file, and any setting that
 * would make a count differ, is refused by name. */
bool tokenizer_load(Arena *arena, Str path, const Tokenizer **out, Error *err);

#endif
