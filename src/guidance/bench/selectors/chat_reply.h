/* Reads what an OpenAI-compatible chat API answered: a list of ids, or why there is none and whether to ask again. */
#ifndef GUIDANCE_SELECTORS_CHAT_REPLY_H
#define GUIDANCE_SELECTORS_CHAT_REPLY_H

#include "guidance/bench/selector.h"
#include "os/net/http_client.h"

typedef struct {
    Answer answer;
    bool may_pass;          /* the failure is worth another attempt */
    int64_t retry_after_ms; /* -1 when the server did not say */
} Attempt;

/* `response` is HTTP_REPLIED. Servers quote the key in their errors, so `secret`, which is ASCII, is hidden in every
 * text of the result. */
Attempt chat_reply_read(Arena *arena, const HttpResponse *response, Str secret);
/* Fails the answer if its usage shows that the server read only a part of the prompt, which had `sent` tokens by
 * o200k_base. Ollama does that without a word, and the model then chooses from a part of the menu. */
void chat_reply_check_length(Arena *arena, size_t sent, Answer *answer);

#endif
