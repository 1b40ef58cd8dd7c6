/* The keys of the guidance routes that are no flat parameters, as the OpenAPI description gives them. */
#ifndef OPS_GUIDANCE_DOCUMENT_KEYS_H
#define OPS_GUIDANCE_DOCUMENT_KEYS_H

#include "ops/operation.h"

extern const DocumentKey BENCH_KEYS[];
extern const DocumentKey PROMPT_KEYS[];
extern const DocumentKey REWORD_KEYS[];
extern const DocumentKey SAVE_ASK_KEYS[];

#endif
