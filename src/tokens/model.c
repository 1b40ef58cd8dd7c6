#include "tokens/model.h"

#include "os/env.h"
#include "os/fs.h"
#include "tokens/file.h"

/* OpenAI's models, as tiktoken 0.14 maps them. A name matches whole, or before '-' or ':'. */
static const struct {
    const char *names;
    const Tokenizer *(*tokenizer)(void);
} OPENAI_MODELS[] = {
    {"gpt-5 gpt-4.5 gpt-4.1 gpt-4o chatgpt-4o gpt-oss o1 o3 o4-mini", tokenizer_o200k},
    {"gpt-4 gpt-3.5 gpt-35-turbo davinci-002 babbage-002 text-embedding-ada-002 text-embedding-3", tokenizer_cl100k},
};

typedef struct {
    const char *words; /* any of which is in the name */
    const char *provider;
    const char *family;
    bool is_closed; /* no tokenizer file can be its own */
} Family;

static const Family FAMILIES[] = {
    {"claude anthropic sonnet opus haiku", "anthropic", "anthropic-estimate", true},
    {"gemini", "google", "gemini-estimate", true},
    {"llama qwen mistral deepseek kimi gemma", "unknown", "hf-estimate", false},
    {"", "unknown", "fallback", false},
};

static const Tokenizer *openai_tokenizer(Str name) {
    size_t slash = str_find_last(name, '/');
    if (slash != STR_NONE) name = str_skip(name, slash + 1);
    if (str_starts(name, S("ft:"))) name = str_skip(name, 3);
    for (size_t i = 0; i < COUNT_OF(OPENAI_MODELS); i++) {
        Str rest = str_from(OPENAI_MODELS[i].names);
        for (Str known; str_next(&rest, ' ', &known);) {
            if (!str_starts(name, known)) continue;
            char next = (char)(name.len > known.len ? name.data[known.len] : '-');
            /* Every gpt-5.N shares a tokenizer; gpt-4.N do not. */
            if (next == '-' || next == ':' || (next == '.' && str_is(known, "gpt-5"))) {
                return OPENAI_MODELS[i].tokenizer();
            }
        }
    }
    return NULL;
}

static const Family *family_of(Str name) {
    const Family *family = FAMILIES;
    for (; *family->words; family++) {
        Str rest = str_from(family->words);
        for (Str word; str_next(&rest, ' ', &word);) {
            if (str_contains(name, word)) return family;
        }
    }
    return family;
}

ModelChoice model_choice_from_environment(Str model) {
    return (ModelChoice){model, env_get(ENV_CONTEXT_OPTIMIZER_TOKENIZER_JSON),
                         env_get(ENV_CONTEXT_OPTIMIZER_TIKTOKEN_ENCODING)};
}

bool model_resolve(Arena *arena, ModelChoice choice, Model *out, Error *err) {
    Str name = str_lower(arena, choice.model);
    const Tokenizer *own = openai_tokenizer(name);
    const Family *family = family_of(name);
    *out = own ? (Model){own, true, "openai", "tiktoken", "tiktoken", S("")}
               : (Model){tokenizer_o200k(), false, family->provider, family->family, "tiktoken-estimate", S("")};
    if (choice.tokenizer_json.len) {
        out->exact = !own && !family->is_closed;
        out->counter = "tokenizers-json";
        out->tokenizer_json = fs_absolute(arena, choice.tokenizer_json);
        return tokenizer_load(arena, out->tokenizer_json, &out->tokenizer, err);
    }
    if (own || !choice.encoding.len) return true;
    out->tokenizer = tokenizer_find(choice.encoding);
    return out->tokenizer ||
           error_set(err, ERROR_INPUT, "the encoding '%.*s' is not built in: use o200k_base or cl100k_base",
                     STR_ARG(choice.encoding));
}
