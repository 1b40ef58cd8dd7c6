/* One promptfoo test as an ask: its prompt is the text, and its skill-used and not-skill-used are the labels. */
#ifndef GUIDANCE_PROMPTFOO_CASE_H
#define GUIDANCE_PROMPTFOO_CASE_H

#include "guidance/bench/imports/import.h"

#define PROMPTFOO_FILE "file://"

/* What a config says for all its tests. */
typedef struct {
    Import *import;
    Str folder;           /* which its file:// paths start from */
    const Yaml *prompts;  /* or NULL */
    const Yaml *defaults; /* or NULL */
} PromptfooConfig;

/* Fails with the reason that the test makes no ask. */
bool promptfoo_case_read(const PromptfooConfig *config, const Yaml *test, Ask *out, Error *err);
/* The path that a reference, with or without "file://", stands for. */
Str promptfoo_path(const PromptfooConfig *config, Str reference);

#endif
