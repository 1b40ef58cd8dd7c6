#include "base/hash/hash.h"
#include "data/encodings/sidecar.h"
#include "data/read/document_io.h"
#include "data/select/select.h"
#include "data/verify/verifier.h"
#include "os/fs.h"
#include "tokens/model.h"

enum { TYPICAL_BYTES = 1 << 20 };

typedef struct {
    Verifier *verifier;
    Model model;
    Tier tier;
    Str format; /* that the files were said to have, or empty */
    TokenCounter counter;
    const Json *result;
    Arena scratch; /* for one result */
    Arena source;  /* for its source's bytes, which may go sooner */
} Checker;

static Str text_of(const Checker *checker, const char *key) {
    return verifier_text(checker->verifier, checker->result, key);
}

static bool fault(const Checker *checker, const char *key, const Error *err) {
    verifier_fault(checker->verifier, key, "is not sound: %s", err->message);
    return false;
}

static void expect_count(const Checker *checker, const char *key, size_t count) {
    verifier_expect(checker->verifier, checker->result, key, (int64_t)count, "that is what the file counts");
}

static size_t recount(Checker *checker, const char *key, Str text) {
    size_t count = token_counter_count(&checker->counter, text);
    expect_count(checker, key, count);
    return count;
}

static bool read_hashed(Checker *checker, Arena *arena, const char *path_key, const char *hash_key, Str *bytes) {
    Error err;
    if (!fs_read(arena, text_of(checker, path_key), LIMIT_JSON_BYTES, bytes, &err)) {
        return fault(checker, path_key, &err);
    }
    if (str_equal(hash_sha256(&checker->scratch, *bytes), text_of(checker, hash_key))) return true;
    verifier_fault(checker->verifier, hash_key, "does not match %.*s", STR_ARG(text_of(checker, path_key)));
    return false;
}

/* Another program's sidecar has no label that winnow can read, so the report and the source stand in for one. */
static bool find_label(Checker *checker, Str sidecar, const Document *source, Label *label) {
    Str format = text_of(checker, "selected_format");
    Error err;
    *label = (Label){encoding_find(format), source->dialect};
    if (str_starts(sidecar, S(SIDECAR_MAGIC)) &&
        !sidecar_read_label(text_of(checker, "read_path"), sidecar, label, &err)) {
        return fault(checker, "read_path", &err);
    }
    if (label->encoding && str_is(format, label->encoding->name)) return true;
    verifier_fault(checker->verifier, "selected_format", "is not the sidecar's format");
    return false;
}

static void check_sidecar(Checker *checker, Document *source) {
    Str sidecar;
    Label label;
    Error err;
    bool parsed = select_parse(&checker->scratch, checker->tier, text_of(checker, "source"), source, &err);
    document_drop_text(source, &checker->source);
    if (!read_hashed(checker, &checker->scratch, "read_path", "output_sha256", &sidecar)) return;
    if (!parsed) {
        fault(checker, "source", &err);
    } else if (source->declined) {
        verifier_fault(checker->verifier, "source", "has no lossless format: %.*s", STR_ARG(*vec_last(&source->notes)));
    } else if (find_label(checker, sidecar, source, &label) &&
               !sidecar_compare(text_of(checker, "read_path"), sidecar, &label, source, &err)) {
        fault(checker, "read_path", &err);
    }
    size_t total = recount(checker, "selected_tokens", sidecar);
    expect_count(checker, "payload_tokens", token_counter_count_after_line(&checker->counter, sidecar, total));
    recount(checker, "instruction_tokens", sidecar_instructions(sidecar));
}

static void check_counted(Checker *checker) {
    Verifier *verifier = checker->verifier;
    Str path = text_of(checker, "source");
    Document source;
    Str bytes;
    Error err;
    if (!read_hashed(checker, &checker->source, "source", "sha256", &bytes)) return;
    verifier_expect(verifier, checker->result, "bytes", (int64_t)bytes.len, "that is the source's size");
    if (str_is(text_of(checker, "token_counter_label"), "exact") && !checker->model.exact) {
        verifier_fault(verifier, "token_counter_label", "must be estimated: the tokenizer is not the model's own");
    }
    const Kind *kind = select_kind(checker->tier, checker->format, path, bytes, true);
    if (!kind || !str_is(text_of(checker, "kind"), kind->name)) {
        verifier_fault(verifier, "kind", "is not the source's extension or content");
    } else if (!document_decode(&checker->source, kind, path, bytes, &source, &err)) {
        fault(checker, "source", &err);
    } else {
        recount(checker, "raw_tokens", source.text);
        if (json_is(json_get(checker->result, "selected"), JSON_TRUE)) check_sidecar(checker, &source);
        document_free(&source);
    }
}

/* An error result claims nothing about its source, which may be missing for that very reason. */
static void check_result(Checker *checker) {
    if (json_get(checker->result, "sha256") || json_get(checker->result, "raw_tokens")) {
        check_counted(checker);
    } else if (!str_is(text_of(checker, "decision"), "error") && fs_info(text_of(checker, "source")).kind != FS_FILE) {
        verifier_fault(checker->verifier, "source", "does not exist");
    }
}

static bool find_model(Verifier *verifier, const Json *profile, Model *model) {
    ModelChoice choice = {verifier_text(verifier, profile, "slug"), verifier_text(verifier, profile, "tokenizer_json"),
                          verifier_text(verifier, profile, "encoding")};
    Str counter = verifier_text(verifier, profile, "token_counter");
    Error err;
    verifier->place = S("model_profile");
    if (!choice.tokenizer_json.len && str_is(counter, "tokenizers-json")) {
        choice.tokenizer_json = model_choice_from_environment(choice.model).tokenizer_json;
    }
    if (!model_resolve(verifier->arena, choice, model, &err)) {
        verifier_fault(verifier, "encoding", "cannot be used: %s", err.message);
    } else if (!str_is(counter, model->counter)) {
        verifier_fault(verifier, "token_counter", "must be %s for this model, or nothing can be counted again",
                       model->counter);
    } else if (choice.encoding.len && !str_is(choice.encoding, tokenizer_name(model->tokenizer))) {
        verifier_fault(verifier, "encoding", "must be %s", tokenizer_name(model->tokenizer));
    }
    return !verifier->problems.count;
}

void verify_files(Verifier *verifier, const Json *report) {
    const Json *policy = json_get(report, "policy");
    Checker checker = {.verifier = verifier,
                       .tier = tier_find(verifier_text(verifier, policy, "candidate_tier")),
                       .format = verifier_text(verifier, policy, "format")};
    if (!find_model(verifier, json_get(report, "model_profile"), &checker.model)) return;
    checker.counter = token_counter_new(checker.model.tokenizer, TYPICAL_BYTES);
    const Json *results = json_get(report, "results");
    size_t index = 0;
    JSON_EACH (result, results) {
        verifier->place = str_format(verifier->arena, "results[%zu]", index++);
        checker.result = result;
        check_result(&checker);
        arena_free(&checker.scratch);
        arena_free(&checker.source);
    }
    token_counter_free(&checker.counter);
}
