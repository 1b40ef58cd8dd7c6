/* Which tokenizer a model's name stands for, and whether counts made with it are that model's own. */
#ifndef TOKENS_MODEL_H
#define TOKENS_MODEL_H

#include "base/error.h"
#include "tokens/count.h"

/* Each may be empty. */
typedef struct {
    Str model;
    Str tokenizer_json; /* the path of the model's tokenizer.json */
    Str encoding;       /* the embedded tokenizer to estimate with, in place of o200k_base */
} ModelChoice;

typedef struct {
    const Tokenizer *tokenizer;
    bool exact;
    const char *provider;
    const char *family;  /* "tiktoken", or "anthropic-estimate" and the like */
    const char *counter; /* "tiktoken", "tokenizers-json" or "tiktoken-estimate" */
    Str tokenizer_json;  /* absolute; empty for an embedded tokenizer */
} Model;

/* `model`, with the rest from the environment variables above. */
ModelChoice model_choice_from_environment(Str model);

/* Fails on a tokenizer file or an encoding that cannot be used. A tokenizer file is loaded into `arena`. */
bool model_resolve(Arena *arena, ModelChoice choice, Model *out, Error *err);

static inline const char *model_count_label(const Model *model) { return model->exact ? "exact" : "estimated"; }

#endif
