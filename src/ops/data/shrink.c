#include "ops/data/shrink.h"

#include "data/read/document_io.h"
#include "data/select/profile.h"
#include "data/select/shrink.h"

const Param SHRINK_PARAMS[] = {
    {"format", PARAM_TEXT, 0, "FORMAT", .help = "What the input is, if that cannot be told",
     .choices = DOCUMENT_FORMATS},
    {"model", PARAM_TEXT, 0, "NAME", .help = "Whose tokens to count", .fallback = PROFILE_DEFAULT_MODEL},
    {0},
};

bool shrink_may_be_data(const Request *request, Str start) {
    return document_kind(request_text(request, "format"), S(""), start, false) != NULL;
}

bool shrink_answer(const Request *request, Str input, Reply *reply, Error *err) {
    Model model;
    if (!model_resolve(request->arena, model_choice_from_environment(request_text(request, "model")), &model, err)) {
        return false;
    }
    ShrinkOptions options = {.format = request_text(request, "format"), .tokenizer = model.tokenizer};
    Shrunk shrunk;
    Error why_not;
    bool is_data = shrink(request->arena, input, &options, &shrunk, &why_not);
    reply->verbatim = true;
    if (!request->json) {
        buf_add(&reply->body, shrunk.text);
        return true;
    }
    if (!is_data) shrunk.tokens = shrunk.raw_tokens = tokens_count(model.tokenizer, input);
    JsonWriter json = reply_open_json(reply);
    json_put_c(&json, "format", shrunk.encoding ? shrunk.encoding->name : "raw");
    json_put_size(&json, "raw_tokens", shrunk.raw_tokens);
    json_put_size(&json, "tokens", shrunk.tokens);
    if (!is_data) json_put_c(&json, "note", why_not.message);
    json_put_str(&json, "text", shrunk.text);
    reply_close_json(&json);
    return true;
}
