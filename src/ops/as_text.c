#include "ops/as_text.h"

#include "tokens/count.h"

bool as_text_run(Request *request, Reply *reply, Error *err) {
    request->json = false;
    if (!operation_run(request, reply, err)) return false;
    Str text = str_copy(request->arena, buf_str(&reply->body));
    reply->body.len = 0;
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "text", text);
    json_put_size(&json, "tokens", tokens_count(tokenizer_o200k(), text));
    reply_close_json(&json);
    return true;
}
